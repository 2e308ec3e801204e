// Models from the H100's recorded tour.
#include <gtest/gtest.h>

#include "hardware/model.hpp"
#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

Model saved_model(const Bench& bench) {
  return read_model(bench / "mine.json", in_course("tools/vgpu/models"));
}

TEST(SaveModel, TakesWhatTheLabsMeasuredAndSaysWhatIsBorrowed) {
  const Bench bench;
  const Reply reply = bench.warplab({"tour", "4", "7", "8", "--save-model", "mine.json", "--json"});
  ASSERT_EQ(reply.status, 0) << reply.err;
  EXPECT_SAYS(reply.err, "borrowed from h100");
  const Json measured = reply.json()["measured"];
  const Model model = saved_model(bench);
  EXPECT_EQ(model.name, "NVIDIA H100 80GB HBM3");
  EXPECT_EQ(model.sm_count, 132);
  EXPECT_NEAR(model.l2_latency_cycles, measured["l2_latency_cycles"].number(), 0.5);
  EXPECT_NEAR(model.dram_latency_cycles, measured["dram_latency_cycles"].number(), 0.5);
  // The model and the JSON each round to whole GB/s.
  EXPECT_NEAR(model.dram_gb_per_s, measured["copy_gb_per_s"].number() / 0.89, 0.5 + (0.5 / 0.89));
}

TEST(SaveModel, ScalesWhatNoLabMeasuredFromTheNearestModel) {
  const Bench bench;
  bench.copy(recording("solutions/01-device-query"), "runs/01-device-query");
  Json run = read_document(bench / "runs/01-device-query/run.json");
  Json device = run["device"];
  device.set("name", "Half a T4").set("major", 7).set("minor", 5).set("sm_count", 20);
  bench.write("runs/01-device-query/run.json", run.set("device", device).compact());
  const Reply reply = bench.warplab({"report", "runs", "--save-model", "mine.json"});
  EXPECT_SAYS(reply.err, "The labs measured 0 of its figures");
  EXPECT_EQ(read_document(bench / "mine.json")["based_on"].text(), "tesla-t4");
  const Model base = read_model(in_course("tools/vgpu/models/tesla-t4.json"), "");
  EXPECT_EQ(saved_model(bench).l2_bytes_per_cycle, base.l2_bytes_per_cycle / 2);
}

TEST(SaveModel, LosesNoFile) {
  const Bench bench;
  bench.write("notes.txt", "mine");
  const Reply refused = bench.warplab({"tour", "1", "--save-model", "notes.txt"});
  EXPECT_EQ(refused.status, 2);
  EXPECT_SAYS(refused.err, "notes.txt exists and is not a model");
  EXPECT_EQ(read_text(bench / "notes.txt"), "mine");

  const std::string edited = R"({"format": 1, "based_on": "gtx-970", "figures": []})";
  bench.write("mine.json", edited);
  EXPECT_EQ(bench.warplab({"tour", "1", "--save-model", "mine.json"}).status, 0);
  EXPECT_EQ(read_text(bench / "mine.json.old"), edited);
  EXPECT_EQ(saved_model(bench).sm_count, 132);
}

TEST(SaveModel, RefusesSeveralGpus) {
  const Reply reply = Bench().warplab({"tour", "--gpu", "real,h100", "--save-model", "mine.json"});
  EXPECT_EQ(reply.status, 2);
  EXPECT_SAYS(reply.err, "describes one GPU");
}

}  // namespace
}  // namespace warplab
