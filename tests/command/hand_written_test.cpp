// The JSON files that people write: each unknown key is named, and all problems at once.
#include "command/course_copy.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using HandWritten = CourseCopy;

void expect_refusal(const Reply& reply, const std::vector<std::string>& problems) {
  EXPECT_EQ(reply.status, 2);
  for (const std::string& problem : problems) {
    EXPECT_SAYS(reply.err, problem);
  }
}

TEST(NearMiss, IsASlipOfTheFingersAndNotAnotherWord) {
  const std::vector<std::string> keys = {"released", "sources", "needs", "also_hand_in", "n"};
  for (const char* word : {"Released", "release", "relaesed", "re-leased", "released "}) {
    EXPECT_EQ(near_miss(word, keys), "released") << word;
  }
  EXPECT_EQ(near_miss("alsoHandedIn", keys), "also_hand_in");
  for (const char* word : {"comment", "resources", "notes", "release_date", "m", ""}) {
    EXPECT_EQ(near_miss(word, keys), "") << word;
  }
}

TEST_F(HandWritten, AKeyOfOnesOwnIsOneWarningAndNeverInTheJson) {
  set_key("course.json", "comment", R"("autumn")");
  set_key("course.json", "_released", "[1]");
  set_key("course.json", "grading", R"({"note": 1})");
  set_key(second + "lab.json", "limit", "1");
  const Reply reply = warplab({"check", "--json"});
  EXPECT_EQ(reply.status, 0) << reply.err;
  EXPECT_EQ(reply.json()["labs"].items().size(), 2U);
  EXPECT_FALSE(contains(reply.out, "ignored"));
  EXPECT_SAYS(reply.err,
              "comment is not a known key, and is ignored. The keys here are format, "
              "released, grading.");
  EXPECT_SAYS(reply.err, "grading.note is not a known key, and is ignored");
  EXPECT_SAYS(reply.err,
              "limit is not a known key, and is ignored. Did you mean time_limit_seconds?");
  const std::string said = warplab({"watch", "--gpu", "none"}).err;  // It reads course.json twice.
  EXPECT_SAYS(said, "comment");
  EXPECT_EQ(said.find("comment"), said.rfind("comment"));
}

TEST_F(HandWritten, CourseJsonHasAllItsProblemsReported) {
  write("course/course.json", R"({"Format": 1, "Released": [1], "released": [7, 2.5],
    "grading": {"gpu": [], "gpus": ["auto", 3], "weights": {"1": "5", "2": -1, "9": 1}}})");
  const Reply reply = warplab({"list"});
  expect_refusal(reply,
                 {"Format is not a known key. Did you mean format?",
                  "Released is not a known key. Did you mean released?", "released[0] is wrong",
                  "released[1] is not text", "Did you mean gpus?", "gpus[0] must be real",
                  "gpus[1] is not text", "weights.1 is not a number", "weights.2 must be a number",
                  "weights.9 is wrong", "Next: write or correct that file"});
  EXPECT_FALSE(contains(unwrapped(reply.err), "has no \"format\""));
  write("course/course.json", R"({"format": 2, "other": 1})");
  expect_refusal(warplab({"list"}), {"has format 2"});
  write("course/course.json", "[]");
  expect_refusal(warplab({"list"}), {"course.json is not an object"});
}

TEST_F(HandWritten, LabJsonHasAllItsProblemsReported) {
  write("course/" + second + "lab.json", R"({"format": 1, "title": 2, "sources": [],
    "given": ["/main.cu"], "also_handin": [], "time_limit_seconds": 0, "mystery_gpus": 1000,
    "hours": 2, "myths": [{"Said": "", "truth": ""}],
    "steps": [{"title": "", "point": 1, "hints": [1]}, {"points": -1, "hints": "none"}, 3]})");
  expect_refusal(
      warplab({"check", "2"}),
      {"title is not text", "sources is empty", "given[0] is not the name of a file",
       "Did you mean also_hand_in?", "time_limit_seconds is not between 1 and",
       "mystery_gpus is not between", "hours is not an array", "Did you mean said?",
       "steps[0].point is not a known key. Did you mean points?", "steps[0].hints[0] is not text",
       "steps[1] has no \"title\"", "steps[1].points is not between 0 and",
       "steps[1].hints is not an array", "steps[2] is not an object"});
}

TEST_F(HandWritten, APlanIsComparedWithTheLabsOwn) {
  write("plan.json", R"({"format": 1, "Attempts": 1, "shapes": [[1, "2", 3]], "why": "",
    "census": {"thread": 1, "hold_cycles": []}})");
  expect_refusal(warplab({"run", "2", "--plan", "plan.json"}),
                 {"Did you mean attempts?", "shapes[0][1] is not a number", "Did you mean threads?",
                  "census.hold_cycles is not a number", "why is not a known key, and is ignored",
                  "has no \"blocks_per_shape\""});

  set_key(second + "plan.json", "when_simulated", R"({"attemps": 1})");
  set_key(second + "plan.json", "when_simulate", "{}");
  expect_refusal(warplab({"check", "2"}),
                 {"Did you mean when_simulated?", "Did you mean attempts?"});
}

TEST_F(HandWritten, AModelHasAllItsProblemsReported) {
  write("mine.json", R"({"format": 1, "based_on": "gtx-970", "Figures": [], "figures": [
    {"source": "s", "values": {"SM_count": 2, "clock_khz": 1, "integrated": 0, "host_gb_per_s": ""}},
    {"value": {}}]})");
  expect_refusal(warplab({"check", "1", "--gpu", "mine.json"}),
                 {"Did you mean figures?", "Did you mean sm_count?", "clock_khz is not between",
                  "integrated is not true or false", "host_gb_per_s is not a number",
                  "figures[1] has neither", "Did you mean values?"});

  write("mine.json", R"({"format": 1, "based_on": "gtx-970", "comment": "",
    "figures": [{"source": "s", "values": {"banks": 16}}]})");
  const Reply reply = warplab({"check", "1", "--gpu", "mine.json", "--json"});
  EXPECT_EQ(reply.json()["labs"].items().size(), 1U);
  EXPECT_SAYS(reply.err,
              "banks is not a figure of a model, and is ignored. Did you mean shared_banks?");
  EXPECT_SAYS(reply.err, "comment is not a known key");
  EXPECT_EQ(reply.err.find("comment"), reply.err.rfind("comment"));
  EXPECT_EQ(warplab({"gpus"}).err, "");
}

TEST(SavedPlans, AreFollowedWithoutAWarning) {
  const Bench bench;
  for (const std::string& lab : list_folder(recording("solutions"))) {
    if (is_file(recording("solutions/" + lab + "/plan.json"))) {
      bench.set_lab(lab, "");
      const Reply reply =
          bench.warplab({"run", lab, "--plan", recording("solutions/" + lab + "/plan.json")});
      EXPECT_EQ(reply.status, 0) << reply.err;
      EXPECT_FALSE(contains(reply.err, "not a known key")) << reply.err;
    }
  }
}

}  // namespace
}  // namespace warplab
