// Which of the virtual GPU's findings fail a lab, and what they cost.
#include "run/findings.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "grade/records/score.hpp"
#include "helpers/bench.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

LabInfo lab_of_two_steps() {
  LabInfo lab = {};
  lab.sources = {"mine.cu"};
  lab.steps = {{"", 6, {}}, {"", 4, {}}};
  return lab;
}

// As the library reports it, with a mention of line 7 of each file.
Json reported_race(const std::vector<std::string>& files, bool is_note = false) {
  Json mentions = Json::array();
  std::string text = "Error: A race.\n";
  for (const std::string& file : files) {
    const std::string path = "/sandbox/" + file;
    mentions.push(
        Json::object({{"what", "Written"}, {"file", path}, {"line", 7}, {"place", path + ":7"}}));
    text += fmt::format("  Written at {}:7\n", path);
  }
  return Json::object({{"kind", "race"},
                       {"is_note", is_note},
                       {"headline", "A race"},
                       {"mentions", mentions},
                       {"text", text}});
}

Json blamed(const Json& finding, const std::string& output = "") {
  return students_findings(lab_of_two_steps(), Json::object({{"findings", Json::array({finding})}}),
                           output);
}

TEST(LabFindings, CountOnlyIfTheyAreErrorsWithALineOfTheStudents) {
  EXPECT_TRUE(blamed(reported_race({"main.cu", "not_mine.cu"})).items().empty());
  EXPECT_TRUE(blamed(reported_race({})).items().empty());
  EXPECT_TRUE(blamed(reported_race({"mine.cu"}, true)).items().empty());
  EXPECT_EQ(blamed(reported_race({"main.cu", "mine.cu"})).at(0)["text"].text(),
            "Error: A race.\n  Written at main.cu:7\n  Written at mine.cu:7\n");
}

TEST(LabFindings, DoNotQuoteTheHarness) {
  const std::string file = "/course/common/src/kernel_lab/arguments.cpp";
  const std::string lines = "  Allocated at " + file + ":9\n    | cudaMalloc(&data, bytes);\n";
  Json finding = reported_race({"mine.cu"});
  Json mentions = finding["mentions"];
  mentions.push(Json::object(
      {{"what", "Allocated"}, {"file", file}, {"place", file + ":9"}, {"text", lines}}));
  finding.set("mentions", mentions).set("text", finding["text"].text() + lines + "  A cure.\n");
  EXPECT_EQ(blamed(finding).at(0)["text"].text(),
            "Error: A race.\n  Written at mine.cu:7\n  That is an array which the lab passes in.\n "
            " A cure.\n");
}

TEST(LabFindings, BelongToTheStepThatWasRunning) {
  const Json finding = reported_race({"mine.cu"});
  const auto step_between = [&](const std::string& before, const std::string& after) {
    return blamed(finding, before + finding["text"].text() + after).at(0)["step"].integer();
  };
  EXPECT_EQ(step_between("-- Running step 1\n", "-- Running step 2\n"), 1);
  EXPECT_EQ(step_between("-- Running step 1\n" + reported_race({"main.cu"})["text"].text() +
                             "-- Running step 2\n",
                         "-- Running step 1\n"),
            2);
  EXPECT_EQ(step_between("-- Running step 9\n", ""), 1);
}

Json verdict_for_steps(const std::vector<int>& steps) {
  Json findings = Json::array();
  for (const int step : steps) {
    findings.push(Json::object({{"kind", "race"}, {"step", step}, {"text", "A race.\n"}}));
  }
  return Json::object({{"findings", findings}});
}

std::string score_with_checker(const Json& verdict) {
  GradedLab graded;
  graded.runs.resize(1);
  graded.runs[0].result.checks = {{"program_finishes", 0, "", Status::kPass, "", false},
                                  {"first", 1, "", Status::kPass, "", false},
                                  {"second", 2, "", Status::kPass, "", false}};
  add_checker_checks(verdict, graded.runs[0].result.checks);
  const LabScore scored = score_lab(lab_of_two_steps(), 10, graded);
  return points_text(scored.score) + " " + name_of(scored.standing);
}

TEST(LabFindings, CostThePointsOfTheirSteps) {
  EXPECT_EQ(score_with_checker(verdict_for_steps({})), "10 pass");
  EXPECT_EQ(score_with_checker(unfinished_verdict("No library.")), "10 pass");
  EXPECT_EQ(score_with_checker(verdict_for_steps({2, 2})), "6 partial");
  EXPECT_EQ(score_with_checker(verdict_for_steps({2, 1})), "0 fail");
}

TEST(LabFindings, StayWithASavedRun) {
  const Bench bench;
  const std::string run =
      bench.copy(recording("solutions/02-count-sms-and-warps"), "runs/02-count-sms-and-warps") +
      "/run.json";
  write_text(run, read_document(run).set("checker", verdict_for_steps({3})).compact());
  const Reply reply = bench.warplab({"report", "runs", "--json"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_EQ(reply.check("checker")["step"].integer(), 3);
  EXPECT_SAYS(read_text(bench / "runs/report.html"), "<pre>A race.");
  EXPECT_SAYS(bench.warplab({"report", "runs"}).out, "In step 3: A race.");
}

}  // namespace
}  // namespace warplab
