#include "grade/records/score.hpp"

#include <gtest/gtest.h>

#include "course/policy.hpp"
#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// Each GPU's verdicts are given by their first letters, for these checks: that the program
// finishes, two of step 1, which has 6 points, and one of step 2, which has 4.
std::string score(const std::vector<std::string>& gpus, double worth = 10) {
  LabInfo lab = {};
  lab.steps = {{"", 6, {}}, {"", 4, {}}};
  GradedLab graded;
  for (const std::string& letters : gpus) {
    GradedRun run = {};
    for (const int step : {0, 1, 1, 2}) {
      const std::size_t i = run.result.checks.size();
      const auto status = static_cast<Status>(std::string("sptfe").find(letters[i]));
      run.result.checks.push_back({std::to_string(i), step, "", status, "", false});
    }
    graded.runs.push_back(run);
  }
  const LabScore scored = score_lab(lab, worth, graded);
  return points_text(scored.score) + " " + name_of(scored.standing);
}

TEST(Score, SharesAStepsPointsAmongItsChecks) {
  EXPECT_EQ(score({"pppp"}), "10 pass");
  EXPECT_EQ(score({"ppfp"}), "7 partial");
  EXPECT_EQ(score({"pppt"}, 25), "15 partial");
  EXPECT_EQ(score({"ppff"}, 100.0 / 9), "3.33 partial");
  EXPECT_EQ(score({"pfff"}), "0 fail");
  EXPECT_EQ(score({"pptt"}), "0 fail");
}

TEST(Score, IsNothingForAnAnswerThatIsRightOnlyByLuck) {
  LabInfo lab = {};
  lab.steps = {{"", 4, {}}, {"", 1, {}}};
  GradedLab graded;
  graded.runs.resize(1);
  graded.runs[0].result.checks = {{"peak_of_any_stamps", 1, "", Status::kFail, "", false},
                                  {"peak", 1, "", Status::kPass, "", false},
                                  {"the_peak_fits", 1, "", Status::kPass, "", false},
                                  {"speaks", 1, "", Status::kPass, "", false},
                                  {"later_peak", 2, "", Status::kPass, "", false}};
  EXPECT_EQ(score_lab(lab, 5, graded).score, 2);
  graded.runs[0].result.checks[0].status = Status::kPass;
  EXPECT_EQ(score_lab(lab, 5, graded).score, 5);
}

TEST(Score, NeitherGivesNorTakesPointsForASkip) {
  EXPECT_EQ(score({"ppsp"}), "10 pass");
  EXPECT_EQ(score({"pfsp"}), "4 partial");
  EXPECT_EQ(score({"ptts"}), "0 fail");
  EXPECT_EQ(score({"ppfs"}), "5 partial");
  EXPECT_EQ(score({"psss"}), "0 error");
}

TEST(Score, NeedsAPassOnEveryGpuThatCanShowIt) {
  EXPECT_EQ(score({"pppp", "pppf"}), "6 partial");
  EXPECT_EQ(score({"ppps", "pppp"}), "10 pass");
  EXPECT_EQ(score({"ppfp", "pfpp"}), "4 partial");
}

TEST(Score, HasNoneWhileTheMachineHidesAVerdict) {
  EXPECT_EQ(score({"pppe"}), "6 error");
  EXPECT_EQ(score({"pppp", "eeee"}), "0 error");
  EXPECT_EQ(score({"pppe", "pppf"}), "6 partial");
  EXPECT_EQ(score({}), "0 error");
}

TEST(Score, IsNothingForAStarterAndAllForASolution) {
  const Paths paths = read_paths(kBuild);
  int judged = 0;
  for (const LabInfo& lab : read_labs(kCourse)) {
    for (const std::string code : {"starters", "solutions"}) {
      if (is_file(recording(code + "/" + lab.id + "/run.json"))) {
        GradedLab graded;
        graded.runs = {{"real", judge_run(paths, lab, recording(code), "")}};
        EXPECT_EQ(score_lab(lab, 7, graded).score, code == "starters" ? 0 : 7) << lab.id;
        ++judged;
      }
    }
  }
  EXPECT_GE(judged, 8);
}

Policy policy_of(const Scratch& course, const std::string& grading) {
  course.write("course.json", R"({"format": 1, "released": [1], "grading": )" + grading + "}");
  return read_policy(course.path());
}

TEST(Policy, ReadsWeightsAndGpus) {
  const Scratch course;
  course.copy(in_course("labs"), "labs");
  const std::vector<LabInfo> labs = measuring_labs();
  const Policy policy =
      policy_of(course, R"({"gpus": ["h100", "my.json"], "weights": {"2": 2.5}})");
  EXPECT_EQ(policy.gpus, (std::vector<std::string>{"h100", course / "my.json"}));
  EXPECT_EQ(policy.worth(labs[0]), 10);
  EXPECT_EQ(policy.worth(labs[1]), 2.5);

  for (const auto& wrong : std::map<std::string, std::string>{
           {R"({"gpus": ["auto"]})", "grading.gpus[0] must be real"},
           {R"({"gpus": ["a/my.json", "b/my.json"]})", "grading.gpus[1] has the same file name"},
           {R"({"gpus": ["models/mine"]})", "must end in .json"},
           {R"({"weight": {}})", "Did you mean weights?"},
           {R"({"weights": {"99": 1}})", "There is no lab \"99\""},
           {R"({"weights": {"1": -1}})", "must be a number from 0"},
           {R"({"weights": {"1": 1, "01": 2}})", "a second weight"}}) {
    try {
      policy_of(course, wrong.first);
      ADD_FAILURE() << wrong.first;
    } catch (const JsonError& error) {
      EXPECT_SAYS(error.what(), wrong.second);
    }
  }
}

}  // namespace
}  // namespace warplab
