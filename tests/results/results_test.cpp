#include "grade/results/results.hpp"

#include <gtest/gtest.h>

#include "course/pristine.hpp"
#include "course/workspace.hpp"
#include "grade/records/graded.hpp"
#include "grade/results/matches.hpp"
#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// A class whose runs are the H100's recordings of lab 02.
class Results : public testing::Test, public Scratch {
 protected:
  void add(const std::string& key, const std::string& code, const std::string& recorded) {
    GradedLab graded = {{lab.id, "", false, {}}, {}, "", "fingerprint", ""};
    graded.runs = {{"real:1", judge_run(paths, lab, recording(recorded), "")}};
    write("students/" + key + "/" + lab_file(lab, lab.sources[0]), code);
    add({key, key, "", false}, graded);
  }

  void add(const Student& student, const GradedLab& graded) {
    save_graded(student_folder(path(), student), graded);
    results.students.push_back({student, {}, {{lab.id, {}}}, {}});
  }

  std::string file(const std::string& name) const { return read_text(*this / name); }

  Paths paths = read_paths(kBuild);
  LabInfo lab = measuring_labs().at(1);
  std::string starter = read_text(pristine_folder(paths.course, lab.id) + "/" + lab.sources[0]);
  std::string solution = read_text(in_course("solutions/" + lab.id + "/" + lab.sources[0]));
  ClassResults results = {path(), {lab}, {}, {{}, {{lab.id, 20}}, {}}, "", "", {lab}, {}, {}, ""};
};

TEST_F(Results, HaveARowAndASuiteForEveryOutcome) {
  add("full", "a", "solutions");
  add("idle", starter, "starters");
  add("slip", "1", "mistakes/warp-size-is-32");
  add({"none", "none", "5", true}, {{lab.id, "There is no file.", true, {}}, {}, "", "", ""});
  add({"link", "link", "", false}, {{lab.id, "It is a link.", false, {}}, {}, "", "", ""});
  add({"gone", "gone", "", false}, {{lab.id, "", false, {}}, {}, "The GPU is gone.", "", ""});
  results.gradebook = write("gradebook.csv", "Student,Lab\nslip,\ngone,4\n");
  results.column = "Lab";
  const ClassSummary summary = write_results(paths, results);

  EXPECT_EQ(file("grades.csv"),
            "student,score,max_score,status,id,late," + lab.id + R"(,feedback,notes
full,20,20,pass,,,20,feedback/full.html,
idle,0,20,fail,,,0,feedback/idle.html,
slip,18,20,partial,,,18,feedback/slip.html,
none,0,20,missing,5,late,0,feedback/none.html,Lab 02: There is no file.
link,0,20,refused,,,0,feedback/link.html,Lab 02: It is a link.
gone,,20,error,,,,feedback/gone.html,Lab 02: The GPU is gone.
)");
  EXPECT_EQ(summary.scores.at({"gone", lab.id}), "error");
  EXPECT_SAYS(summary.text, "Not graded: - gone,");
  EXPECT_SAYS(file("feedback/slip.html"), "only once the rest of step 3 passes");
  EXPECT_EQ(summary.json["most_failed"].at(0)["failed"].integer(), 1);
  EXPECT_SAYS(file("summary.html"), "<b>1 failed</b>, 1 did not get there");
  EXPECT_SAYS(file("junit.xml"),
              "name=\"gone." + lab.id + R"(" tests="1" failures="0" errors="1")");
  EXPECT_SAYS(file("junit.xml"),
              "name=\"none." + lab.id + R"(" tests="1" failures="1" errors="0")");
  EXPECT_EQ(file("gradebook.csv"), "Student,Lab\nslip,\ngone,4\n");
  EXPECT_EQ(file("gradebook-filled.csv"), "Student,Lab\nslip,18\ngone,4\n");
  EXPECT_SAYS(summary.text, "not found in the gradebook: - full - idle");
}

TEST_F(Results, NoteWhyAProgramDidNotFinish) {
  const auto notes = [&](const std::string& message) {
    GradedLab graded = {{lab.id, "", false, {"A note."}}, {{}}, "", "", ""};
    graded.runs[0].result.checks = {{"program_finishes", 0, "", Status::kFail, message, false}};
    results.students.clear();
    add({"a", "a", "", false}, graded);
    write_results(paths, results);
    return split(file("grades.csv"), '\n').at(1);
  };
  EXPECT_SAYS(notes("The code does not compile:\na.cu(1): warning: w\n  | // error: no\n"
                    "a.cu(2): error: e\na.cu(3): error: f"),
              ",Lab 02: The code does not compile: a.cu(2): error: e A note.");
  EXPECT_SAYS(notes("The code does not compile:\nNothing defines f."),
              ",Lab 02: The code does not compile: Nothing defines f. A note.");
  EXPECT_SAYS(notes("The program crashed.\nA cause."), ",Lab 02: The program crashed. A note.");
}

TEST_F(Results, SumAllOfAStudentsLabsAndOnlyTheColumnsInTheGradebook) {
  const LabInfo first = measuring_labs().at(0);
  add("both", solution, "solutions");
  add("second", solution, "solutions");
  save_graded(*this / "students/both",
              {{first.id, "", false, {}},
               {{"real", judge_run(paths, first, recording("solutions"), "")}},
               "",
               "",
               ""});
  results.students[0].labs[first.id].late = true;
  results.labs = {first, lab};
  results.column_labs = {first};
  results.gradebook = write("book.csv", "Student,Lab\nboth,1\nsecond,2\n");
  results.column = "Lab";
  const ClassSummary summary = write_results(paths, results);
  EXPECT_SAYS(file("grades.csv"), "both,30,30,pass,,late,10,20,");
  EXPECT_SAYS(file("grades.csv"), "second,20,20,pass,,,,20,");
  EXPECT_EQ(file("gradebook.csv"), "Student,Lab\nboth,10\nsecond,2\n");
  EXPECT_SAYS(summary.text, "replaced in the gradebook: - both: 1 -> 10");
}

TEST_F(Results, TellAStudentHowToRepeatTheRun) {
  add("a", solution, "solutions");
  write("students/a/" + lab_file(lab, "answers.md"), "I expected 64 < x.");
  write_results(paths, results);
  const std::string page = file("feedback/a.html");
  for (const char* part :
       {"20 of 20 points", "./warplab check 2 --gpu real --seed 1<", "NVIDIA H100",
        "Driver for CUDA 13.0", "<svg", "I expected 64 &#60; x."}) {
    EXPECT_TRUE(contains(page, part)) << part;
  }
  EXPECT_FALSE(contains(page, "same apart from"));
}

TEST_F(Results, NameEveryMysteryGpuOfARun) {
  add("a", solution, "solutions");
  GradedLab graded = load_graded(*this / "students/a", lab).value_or(GradedLab{});
  graded.runs.at(0).result.mystery_gpus = {"mystery:4", "mystery:5"};
  save_graded(*this / "students/a", graded);
  write_results(paths, results);
  EXPECT_SAYS(file("feedback/a.html"), "also checked on mystery:5");
}

TEST_F(Results, KeepAStudentsTextAsText) {
  const std::string text = "=<img src=x>&\"\x1B[2J\xFF\xEF\xBF\xBF";
  add({"a", text, "", false}, {{lab.id, text, false, {text}}, {}, "", "", ""});
  write("students/a/" + lab_file(lab, "answers.md"), text);
  EXPECT_FALSE(contains(write_results(paths, results).text, "\x1B"));
  for (const char* name : {"feedback/a.html", "summary.html", "junit.xml"}) {
    EXPECT_SAYS(file(name), "=&#60;img src=x&#62;&#38;&#34;?[2J");
    EXPECT_FALSE(contains(file(name), "<img")) << name;
  }
  EXPECT_FALSE(contains(file("junit.xml"), "\xEF\xBF\xBF"));
  EXPECT_SAYS(file("grades.csv"), "notes \"'=<img");
}

TEST_F(Results, FlagCopiesAndLeaveTheirScores) {
  add("idle1", starter, "starters");
  add("idle2", "// My name\n" + starter, "starters");
  add("copy", "/* mine */ " + solution, "solutions");
  add("twin1", "int f(int a) { return a + 1; }", "solutions");
  add("twin2", "int g(int b)\n{\n  return b+1;  // one more\n}", "solutions");
  add("alone", "int f(int a) { return a + 2; }", "solutions");
  const Json summary = write_results(paths, results).json;
  std::map<bool, std::string> groups;
  for (const Json& match : summary["matches"].items()) {
    groups[match["reference"].boolean()] += match["students"].compact();
  }
  EXPECT_EQ(groups[true], R"(["copy"])");
  EXPECT_EQ(groups[false], R"(["twin1","twin2"])");
  EXPECT_SAYS(file("matches.csv"), ",twin2,no,2");
  EXPECT_SAYS(file("grades.csv"), "copy,20,20,pass");
}

TEST(Shape, KnowsCommentsFromStringsAndDivision) {
  EXPECT_EQ(shape_of(R"(a / b /* c */ "// \"d" '"' 1'0.5F // e)"),
            R"(name / name "// \"d" '"' 1'0.5F )");
  EXPECT_EQ(shape_of("if (x) /* open"), "if name ");
}

}  // namespace
}  // namespace warplab
