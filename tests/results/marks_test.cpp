// marks.csv, and the history of scores.
#include <fmt/core.h>

#include "grade/records/graded.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"
#include "warplab/encoding.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

class MarksFile : public GradedClass {
 protected:
  MarksFile() {
    set_policy(R"("answers": {"2": 4})");
    hand_in("ann/");
    hand_in("007/");
    take_in();
  }
};

TEST_F(MarksFile, GetsARowForEachStudentAndLab) {
  EXPECT_SAYS(grade(), "count 0 until marks.csv has their points: 007, ann");
  EXPECT_EQ(file("out/marks.csv"),
            fmt::format("student,name,lab,answers,adjustment,override,extension,submitted,comment\n"
                        "007,007,{0},,,,,,\nann,ann,{0},,,,,,\n",
                        kLabId));
  EXPECT_SAYS(file("out/grades.csv"), "ann,20,24,pass");
}

TEST_F(MarksFile, ReadsAlikeHoweverASpreadsheetSavedIt) {
  const std::string plain =
      "student,lab,answers,adjustment,override\nann,2,2.5,-1.25,\n007,2,,,7.5\n";
  for (const std::string& saved : std::vector<std::string>{
           plain,
           "\xEF\xBB\xBFStudent;Lab;Answers;Adjustment;Override\r\nann;02;2,5;-1,25;\r\n7;2;;;7,5",
           "sep=,\nnote,override,adjustment,answers,lab,student\n,,,,,\nx,\"7,5\",,,2,"
           "007\n\"a\nb\",,\u22121.25, 2.50 ,2,Ann\n",
           convert("\xEF\xBB\xBF" + replace_all(plain, ",", "\t"), "UTF-8", "UTF-16LE").text}) {
    write("out/marks.csv", saved);
    const std::string said = grade();
    EXPECT_EQ(scores().at("ann"), "21.25 pass") << saved << said;
    EXPECT_EQ(scores().at("007"), "7.5 partial") << saved;
    EXPECT_EQ(file("out/marks.csv"), saved);
  }
}

TEST_F(MarksFile, KeepsEveryByteAndAddsRowsInItsOwnStyle) {
  const std::string saved =
      "\xEF\xBB\xBFmine;lab;student;override\r\n=A1;2;ann;3,5\r\n;2;gone;1\r\n;2;007;";
  write("out/marks.csv", saved);
  hand_in("=bob/");
  take_in();
  EXPECT_SAYS(grade(), "cell C3 (student): \"gone\" has no result for this lab");
  EXPECT_EQ(file("out/marks.csv"), fmt::format("{}\r\n;{};_bob;\r\n", saved, kLabId));
  options.intake.removed = {"ann"};
  grade();
  EXPECT_TRUE(starts_with(file("out/marks.csv"), saved));
}

TEST_F(MarksFile, NamesACellThatCannotBeReadAndWritesNothing) {
  grade();
  const std::string before = file("out/grades.csv");
  const std::string header = "student,lab,answers,override,extension,submitted\n007,2,,1,,\n";
  for (const auto& row : std::vector<std::pair<std::string, std::string>>{
           {header + "ann,2,good", "cell C3 (answers): \"good\" is not a number"},
           {header + "ann,2,5", "is not from 0 to 4"},
           {header + "ann,2,,-1", "cell D3 (override)"},
           {header + "ann,2,,nan", "is not a number"},
           {header + "ann,2,,1.000", "thousands separator"},
           {header + "ann,2,,,two days", "neither a number of days"},
           {header + "ann,2,,,46302", "is not from 0 to 366"},
           {header + "ann,2,,,,10/7/2026 11:15", "the day or the month first"},
           {header + "ann,99,1", "cell B3 (lab): \"99\" is not a lab"},
           {header + "007,2,1", "also has marks for this lab in row 2"},
           {header + "ann,2,,,,,5", "cell G3 is past the last column"},
           {header + "ann,2,\"1", "never closed"},
           {header + "ann\xE9,2,1", "CSV UTF-8"},
           {"\xE9tudiant,lab\nann,2", "CSV UTF-8"},
           {"student,lab,overide\nann,2,1", "Did you mean override?"},
           {"student,override\nann,1", "has no column \"lab\""}}) {
    write("out/marks.csv", row.first);
    EXPECT_SAYS(grade(), row.second);
    EXPECT_EQ(file("out/grades.csv"), before);
    EXPECT_EQ(file("out/marks.csv"), row.first);
  }
  set_policy("");
  write("out/marks.csv", header + "ann,2,1");
  EXPECT_SAYS(grade(), "nothing until course.json sets");
}

TEST_F(MarksFile, SettlesAnErrorOnlyByAnOverride) {
  save_graded(*this / "out/students/ann",
              {{kLabId, "", false, {}}, {}, "The GPU is gone.", "", ""});
  options.gradebook = write("book.csv", "Student,Lab\nann,\n");
  options.column = "Lab";
  write("out/marks.csv", "student,lab,adjustment\nann,2,3\n");
  grade();
  EXPECT_EQ(scores().at("ann"), " error");
  write("out/marks.csv", "student,lab,override,comment\nann,2,12,<b>Seen</b> in person\n");
  grade();
  EXPECT_EQ(scores().at("ann"), "12 partial");
  EXPECT_EQ(file("out/gradebook.csv"), "Student,Lab\nann,12\n");
  EXPECT_SAYS(file("out/feedback/ann.html"), "&#60;b&#62;Seen");
}

TEST_F(MarksFile, GivesPointsToARefusedLabAsToAMissingOne) {
  options.gradebook = write("book.csv", "Student,Lab\nann,0\n");
  options.column = "Lab";
  for (const bool is_absent : {true, false}) {
    save_graded(*this / "out/students/ann",
                {{kLabId, "No source.", is_absent, {}}, {}, "", "", ""});
    write("out/marks.csv", "student,lab,answers,adjustment\nann,2,2,3\n");
    grade();
    EXPECT_EQ(scores().at("ann"), "5 partial");
    EXPECT_SAYS(file("out/grades.csv"), "No source.");
    EXPECT_EQ(file("out/gradebook.csv"), "Student,Lab\nann,5\n");
  }
}

TEST_F(MarksFile, IsFlaggedAfterAResubmissionUntilItsRowChanges) {
  write("out/marks.csv", "student,lab,answers,comment\nann,2,4,\n");
  EXPECT_FALSE(contains(unwrapped(grade()), "handed in again"));
  hand_in("ann/", "newer");
  take_in();
  grade();
  EXPECT_SAYS(grade(), "once you have looked: ann");
  write("out/marks.csv", "student,lab,answers,comment\nann,2,4,Still good\n");
  EXPECT_FALSE(contains(unwrapped(grade()), "handed in again"));
}

TEST_F(MarksFile, HasLikelySlipsListed) {
  write("out/marks.csv", "student,lab,adjustment,points\nann,2,50,3\n");
  const std::string said = grade();
  EXPECT_SAYS(said, "\"50\" is more than the lab is worth");
  EXPECT_SAYS(said, "cell D1 (points) is not read");
}

TEST_F(MarksFile, IsNamedWhenGradesAreEditedInstead) {
  grade();
  const std::string edited = replace_all(file("out/grades.csv"), "ann,20", "ann,19");
  write("out/grades.csv", edited);
  EXPECT_SAYS(grade(), "To change a score, use marks.csv");
  EXPECT_EQ(file("out/grades-edited-1.csv"), edited);
  EXPECT_FALSE(contains(grade(), "grades-edited"));
}

TEST_F(GradedClass, KeepsEachEarlierScoreWithItsReasons) {
  hand_in("ann/", "first");
  take_in("mistakes/warp-size-is-32");
  grade();
  hand_in("ann/", "second");
  take_in();
  grade();
  write("out/marks.csv", "student,lab,adjustment\nann,2,-3\n");
  options.reason = "=Appeal";
  grade();
  grade();
  const std::vector<std::string> lines = split(file("out/history.csv"), '\n');
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_SAYS(lines[1], "18,20,partial,The first score.,\"Step 3, fail on real");
  EXPECT_SAYS(lines[2], "20,20,pass,A new submission.");
  EXPECT_SAYS(
      lines[3],
      "17,20,pass,The marks or the policy changed. =Appeal,Checks: 20 of 20. | Adjustment: -3.");
  EXPECT_SAYS(file("out/feedback/ann.html"), "<b>18 of 20</b>. The first score.");
}

TEST_F(GradedClass, FromTheFirstReleaseTakesMarksAndStartsAHistory) {
  ASSERT_TRUE(shell("mkdir out && tar xzf " +
                    shell_word(in_course("tests/released/1/grading.tar.gz")) + " -C out")
                  .succeeded());
  write("out/marks.csv", "");
  EXPECT_SAYS(grade(), "has no header");
  remove_file(*this / "out/marks.csv");
  grade();
  write("out/marks.csv", file("out/marks.csv") + "studentb-102,,2,,,5,,,\n");
  EXPECT_SAYS(grade(), "studentb-102, 02-count-sms-and-warps: 0 -> 5");
  EXPECT_EQ(scores().at("studenta"), "20 pass");
  EXPECT_SAYS(file("out/history.csv"), "0,20,fail,The first score.");
}

TEST_F(GradedClass, RefusesToRegradeWhatItLacks) {
  hand_in("annabel/");
  take_in();
  options.intake.student = "anabel";
  EXPECT_SAYS(grade(), "requires SUBMISSIONS or --regrade");
  options.regrade = true;
  EXPECT_SAYS(grade(), "Did you mean annabel?");
  options.intake.student = "";
  options.labs = {"3"};
  EXPECT_SAYS(grade(), "nothing to regrade");
}

}  // namespace
}  // namespace warplab
