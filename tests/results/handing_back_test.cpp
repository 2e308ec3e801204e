// The zip of feedback, the page of written answers, and copies.
#include <fmt/core.h>

#include "grade/intake/archive.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

class HandingBack : public GradedClass {
 protected:
  // The blank form, with `text` after `prompt`.
  std::string form_with(const std::string& prompt, const std::string& text) const {
    return replace_all(form, prompt, prompt + text);
  }

  std::string form = read_text(in_course(fmt::format("labs/{}/answers.md", kLabId)));
};

TEST_F(HandingBack, ToCanvasUsesTheNameAndKindOfEachUpload) {
  if (!can_read_archives()) {
    GTEST_SKIP() << "This build has no libarchive.";
  }
  hand_in("roejohn_102_9002_");
  write("class/roejohn_102_9004_report.pdf", "");
  write("class/poepat_103_text.html", "");
  write("class/doejane_LATE_101_9003_notes.txt", "");
  ArchiveWriter upload(*this / "class/doejane_LATE_101_9001_submission-1.zip");
  upload.add(kLabSource, "code");
  upload.finish();
  hand_in("paper/");
  take_in("mistakes/warp-size-is-32");
  EXPECT_SAYS(grade(), "Not in feedback.zip: - paper");
  const auto files = unpacked(file("out/feedback.zip"));
  ASSERT_EQ(files.size(), 2U);
  EXPECT_SAYS(unpacked(files.at("doejane_LATE_101_9001_submission-1.zip")).at("feedback.html"),
              "<h1>doejane</h1>");
  EXPECT_SAYS(files.at(std::string("roejohn_102_9002_") + kLabSource),
              "Lab 02: 18 of 20 points. Step 3, fail");
}

TEST_F(HandingBack, ToMoodleUsesTheIdOfThatAssignment) {
  if (!can_read_archives()) {
    GTEST_SKIP() << "This build has no libarchive.";
  }
  hand_in("Émile_Zola_202_assignsubmission_file_");
  hand_in("Group A_2_assignsubmission_file/");
  take_in();
  options.intake.student = "202";
  write(std::string("fixed/") + kLabSource, "fixed");
  take_in("solutions", "fixed");
  options.intake.student = "";
  grade();
  const auto files = unpacked(file("out/feedback.zip"));
  ASSERT_EQ(files.size(), 2U);
  EXPECT_SAYS(files.at("Émile Zola_202_assignsubmission_file_/feedback.html"), "<pre>fixed</pre>");
  EXPECT_SAYS(files.at("Group A_2_assignsubmission_file_/feedback.html"), "20 of 20");
}

TEST_F(HandingBack, SaysWhenTheZipMixesAssignments) {
  if (!can_read_archives()) {
    GTEST_SKIP() << "This build has no libarchive.";
  }
  const auto is_mixed = [&] { return contains(unwrapped(grade()), "handed in separately"); };
  take_in_lab_one({"Jane Doe_101_assignsubmission_file/", "John Roe_102_assignsubmission_file/"});
  hand_in("Jane Doe_201_assignsubmission_file/");
  hand_in("John Roe_202_assignsubmission_file/");
  take_in();
  EXPECT_FALSE(is_mixed());
  options.labs = {};
  EXPECT_TRUE(is_mixed());

  shell("rm -r lab-one");
  take_in_lab_one({"Jane Doe_201_assignsubmission_file/"});
  EXPECT_FALSE(is_mixed());
}

TEST_F(HandingBack, FillsInNoWorksheetOfAnotherAssignment) {
  take_in_lab_one({"Jane Doe_101_assignsubmission_file/", "John Roe_102_assignsubmission_file/"});
  hand_in("Jane Doe_201_assignsubmission_file/");
  hand_in("John Roe_202_assignsubmission_file/");
  take_in();
  const std::string header = "Identifier,Full name,Grade\n";
  options.column = "Grade";
  options.gradebook = write("sheet.csv", header + "Participant 101,Jane Doe,7\n");
  EXPECT_SAYS(grade(), "the assignment in which 01-");
  EXPECT_EQ(file("out/gradebook.csv"), file("sheet.csv"));

  options.labs = {"1"};
  EXPECT_SAYS(grade(), "with 1 score filled in");
  options.labs = {"2"};
  options.gradebook = write("sheet.csv", header + "Participant 201,Jane Doe,\n");
  grade();
  EXPECT_EQ(file("out/gradebook.csv"), header + "Participant 201,Jane Doe,20\n");
}

TEST_F(HandingBack, ShowsAnswersByQuestionAndMarksTheUntouched) {
  for (const char* student : {"ann/", "bob/", "cy/", "di/"}) {
    hand_in(student);
  }
  write("class/ann/answers.md",
        form_with("\n5.", " By <script>counting</script>:\n1. a list of my own"));
  write("class/bob/answers.md", replace_all(form_with("mask in each:", " all ones"), "\n", "\r\n"));
  write("class/cy/answers.md", replace_all(form, "two or three\n", "two\nor three "));
  take_in();
  grade();
  const std::string page = file("out/answers.html");
  EXPECT_SAYS(page, "<b>No answers.md:</b> di");
  EXPECT_SAYS(page,
              "mask in each: </pre> <div class=\"answer\"><b>bob</b><pre>all ones </pre></div> "
              "<p class=\"note\"><b>Untouched:</b> ann, cy</p>");
  EXPECT_SAYS(page,
              "count the SMs without it? </pre> <div class=\"answer\"><b>ann</b><pre>By "
              "&#60;script&#62;counting&#60;/script&#62;: 1. a list of my own </pre>");
  EXPECT_FALSE(contains(page, "<b>cy</b>"));
}

TEST_F(HandingBack, FlagsEqualAnswersUnlessTheyAreShortOrBlank) {
  const std::string prose = "A warp is a group of lanes that share one instruction stream.";
  const std::map<std::string, std::string> answers = {
      {"ann", form_with("100 threads.", "\n" + prose)},
      {"bob",
       form_with("100 threads.", "\n\n" + replace_all(prose, " a ", "\nA ")) + "Mine alone."},
      {"cy", form_with("Warp size:", " 32 lanes")},
      {"di", form_with("Warp size:", " 32 lanes")},
      {"ed", replace_all(form, "Hand this in",
                         "An older form had quite another sentence here, of many words")},
      {"fay", replace_all(form, "Hand this in",
                          "An older form had quite another sentence here, of many words")}};
  for (const auto& student : answers) {
    hand_in(student.first + "/");
    write("class/" + student.first + "/answers.md", student.second);
  }
  take_in();
  grade();
  EXPECT_EQ(file("out/matches.csv"),
            fmt::format("lab,group,student,matches_reference,group_size,what\n"
                        "{0},1,ann,no,2,answers\n{0},1,bob,no,2,answers\n",
                        kLabId));
}

TEST_F(HandingBack, FindsADisguisedReferenceAndLaysSourcesOutAsCpp) {
  const std::string solution =
      read_text(in_course(fmt::format("solutions/{}/{}", kLabId, kLabSource)));
  hand_in("semicolon/", solution + ";");
  hand_in("include/", replace_all(solution, "#include", "// #include"));
  hand_in("braces/", "# pragma once\n" + replace_all(solution, ";\n}", ";\n{}}"));
  hand_in("own/", "__global__ void k() {}\nvoid f() { k<<<1, 2>>>(); }");
  take_in();
  EXPECT_SAYS(grade(), "dolos run");
  for (const char* row : {"braces,yes,3", "include,yes,3", "semicolon,yes,3"}) {
    EXPECT_SAYS(file("out/matches.csv"), row);
  }
  const std::string folder = fmt::format("out/similarity/{}/", kLabId);
  EXPECT_EQ(file(folder + "submissions/own.cpp"), " void k() {}\nvoid f() { k ( 1, 2 ) (); }");
  EXPECT_SAYS(file(folder + "starter.cpp"), "todo");
  EXPECT_TRUE(is_file(*this / folder + "submissions/+reference.cpp"));
}

}  // namespace
}  // namespace warplab
