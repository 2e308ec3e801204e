// Right code does not fail on cards that misbehave, or whose figures differ from any we know.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "course/labs.hpp"
#include "helpers/bench.hpp"
#include "run/virtual_gpu.hpp"
#include "support/random.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::vector<std::string> test_models(const std::string& kind) {
  std::vector<std::string> paths;
  const std::string folder = in_course("tests/vgpu/models/" + kind);
  for (const std::string& file : list_folder(folder)) {
    paths.push_back(fmt::format("{}/{}", folder, file));
  }
  return paths;
}

// The model at `path`, with each latency and bandwidth changed by up to 30% either way.
Json varied_model(const std::string& path, Random& random) {
  const Model model = find_virtual_gpu(read_paths(kBuild), path).model;
  const auto vary = [&](double value) { return value * random.between(70, 130) / 100; };
  Json values = Json::object();
  for (const auto& figure : {std::make_pair("alu_latency_cycles", model.alu_latency_cycles),
                             std::make_pair("fp64_latency_cycles", model.fp64_latency_cycles),
                             std::make_pair("sfu_latency_cycles", model.sfu_latency_cycles),
                             std::make_pair("branch_cycles", model.branch_cycles),
                             std::make_pair("block_start_cycles", model.block_start_cycles),
                             std::make_pair("shared_latency_cycles", model.shared_latency_cycles),
                             std::make_pair("l1_latency_cycles", model.l1_latency_cycles),
                             std::make_pair("texture_latency_cycles", model.texture_latency_cycles),
                             std::make_pair("l2_latency_cycles", model.l2_latency_cycles),
                             std::make_pair("dram_latency_cycles", model.dram_latency_cycles),
                             std::make_pair("l2_bytes_per_cycle", model.l2_bytes_per_cycle)}) {
    values.set(figure.first, std::lround(vary(figure.second)));
  }
  values.set("dram_gb_per_s", vary(model.dram_gb_per_s));
  values.set("host_gb_per_s", vary(model.host_gb_per_s));
  values.set("launch_microseconds", vary(model.launch_microseconds));
  Json document = read_document(path);
  return document.set("figures", document["figures"].push(
                                     Json::object({{"borrowed", "varied"}, {"values", values}})));
}

struct SurveyTally {
  int runs = 0;
  int passed = 0;
  int with_skips = 0;
};

// The solutions run as a student's code, which a timing check can fail. A lab of mystery GPUs
// ignores the model, and is left out.
void check_solutions_on(const Bench& bench, const std::string& model, int seed, bool is_survey,
                        SurveyTally& tally) {
  std::vector<std::string> words = {"check", "--json", "--no-checker",      "--gpu",
                                    model,   "--seed", std::to_string(seed)};
  for (const LabInfo& lab : read_labs(kCourse)) {
    // Kernel labs take long on these models, so outside a survey they take turns.
    const bool has_turn = is_survey || !is_kernel_lab(lab) || lab.number == 11 + (seed % 7);
    if (is_ordinary(lab) && has_turn) {
      bench.set_built_lab(lab.id, "solution-" + lab.id);
      words.push_back(lab.id);
    }
  }
  const Reply reply = bench.warplab(words);
  bool has_skips = false;
  for (const Json& lab : reply.json()["labs"].items()) {
    for (const Json& check : lab["checks"].items()) {
      const std::string status = check["status"].text();
      if (ends_with(check["id"].text(), "_counters") && status == "skip") {
        continue;  // They come from the checker, which has a GPU of its own.
      }
      has_skips |= status == "skip";
      EXPECT_TRUE(status == "pass" || status == "skip" || status == "error") << check.compact();
      if (status != "pass") {
        std::cout << fmt::format("run {} on {}: {} {}\n", seed,
                                 reply.json()["device"]["name"].text(), check["id"].text(), status);
      }
    }
  }
  ++tally.runs;
  tally.passed += reply.status == 0 ? 1 : 0;
  tally.with_skips += has_skips ? 1 : 0;
}

// Runs alternate between the two kinds of model. By its seed, a run may have varied figures, and
// may have only a handout's controls. docs/measurements.md has the result of 200 runs.
TEST(UnseenCards, NeverFailTheSolutions) {
  const char* wanted = std::getenv("WARPLAB_SURVEY_RUNS");
  const int runs = wanted != nullptr ? std::stoi(wanted) : 12;
  const char* start = std::getenv("WARPLAB_SURVEY_FIRST");
  const int first = start != nullptr ? std::stoi(start) : 0;
  const std::vector<std::vector<std::string>> kinds = {test_models("misbehaving"),
                                                       test_models("published")};
  SurveyTally tally;
  for (int run = first; run < first + runs; ++run) {
    const std::vector<std::string>& models = kinds[run % 2];
    const std::size_t turn = run / 2;
    std::string model = models[turn % models.size()];
    SCOPED_TRACE(fmt::format("run {} on {}", run, model));
    const Bench bench;
    bench.use_real_programs();
    Random random(run);
    if (random.between(0, 1) == 0) {
      model = bench.write("varied.json", varied_model(model, random).compact());
    }
    if (random.between(0, 1) == 0) {
      bench.leave_out_solutions();
    }
    check_solutions_on(bench, model, run, wanted != nullptr, tally);
  }
  std::cout << fmt::format("{} of {} runs passed, {} with a skipped check\n", tally.passed,
                           tally.runs, tally.with_skips);
  EXPECT_GE(tally.passed, 0.95 * tally.runs);
}

// A point of the sweep that is much shorter than the ceilings' kernels would time mostly its
// launch.
TEST(UnseenCards, WithSlowLaunchesKeepTheSweepNearItsRoof) {
  for (const char* model : {"published/jetson-nano.json", "misbehaving/batched.json"}) {
    const Bench bench;
    bench.use_real_programs();
    bench.leave_out_solutions();
    bench.set_built_lab("11-roofline", "solution-11-roofline");
    const Reply reply = bench.warplab({"check", "11", "--json", "--no-checker", "--seed", "24",
                                       "--gpu", in_course("tests/vgpu/models/") + model});
    EXPECT_EQ(reply.check("ridge_is_where_the_ceilings_meet")["status"].text(), "pass") << model;
  }
}

}  // namespace
}  // namespace warplab
