// However a lab ends, it gets a verdict and the other labs still run.
#include <gtest/gtest.h>

#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr const char* kLab = "02-count-sms-and-warps";

struct Ending {
  const char* name;
  const char* script;  // Runs after a good record has been put at $4.
  const char* status;
  const char* says;
};

std::ostream& operator<<(std::ostream& stream, const Ending& ending) {
  return stream << ending.name;
}

class BadEnding : public testing::TestWithParam<Ending> {};

TEST_P(BadEnding, IsAVerdict) {
  const Ending& ending = GetParam();
  const Bench bench;
  bench.set_lab(kLab, replay(std::string("solutions/") + kLab) + "\n" + ending.script);
  const Reply reply = bench.warplab({"check", "2", "3", "--json", "--time-limit", "3"});
  EXPECT_EQ(reply.status, std::string(ending.status) == "fail" ? 1 : 3);
  EXPECT_SAYS(reply.check("program_finishes")["message"].text(), ending.says);
  for (const Json& check : reply.json()["labs"].at(0)["checks"].items()) {
    EXPECT_EQ(check["status"].text(), ending.status);
  }
  EXPECT_EQ(reply.json()["labs"].at(1)["status"].text(), "pass");
  EXPECT_FALSE(reply.json()["measured"].has("sms"));
}

INSTANTIATE_TEST_SUITE_P(
    Lab, BadEnding,
    testing::Values(
        Ending{"crash", "kill -SEGV $$", "fail", "crashed with signal 11"},
        Ending{"hang", "sleep 600", "fail", "still running after 3 s"},
        Ending{"flood", "yes", "fail", "printed more than 1024 KiB"},
        Ending{"status", "exit 5", "fail", "with status 5"},
        Ending{"no-record", R"(rm "$4"; echo PASS)", "fail", "wrote no record.json"},
        Ending{"cut-off-record", R"(truncate -s 999 "$4")", "fail", "is not valid JSON"},
        Ending{"empty-record", R"(: > "$4")", "fail", "is not valid JSON"},
        Ending{"huge-record", R"(truncate -s 17M "$4")", "fail", "limit of 16 MiB"},
        Ending{"pipe-for-a-record", R"(rm "$4"; mkfifo "$4")", "fail", "wrote no record.json"},
        Ending{"stale-record", R"(sed -i 's/"seed":1/"seed":2/' "$4")", "fail", "another plan"},
        Ending{"full-memory",
               R"(echo '{"format":1,"seed":1,"complete":false,"step":1,"error":"cudaMalloc",)"
               R"("cuda_error":"cudaErrorMemoryAllocation"}' > "$4"; exit 1)",
               "error", "The GPU's memory is full"}));

TEST(Endings, ACompileErrorIsQuotedAndTheOldProgramIsNotRun) {
  const Bench bench;
  bench.script("cmake",
               R"(case "$*" in *lab-02*) echo 'x.cu(3): error: expected a ";"'; exit 1; esac)");
  const Reply reply = bench.warplab({"check", "2", "3"});
  EXPECT_EQ(reply.status, 1);
  EXPECT_SAYS(reply.out, R"(The code does not compile: x.cu(3): error: expected a ";")");
  EXPECT_SAYS(reply.out, "PASS 03-block-scheduling");
}

TEST(Endings, AMissingSourceSaysHowToGetItBack) {
  const Bench bench;
  remove_file(bench / "workspace/labs/01-device-query/device_query.cu");
  EXPECT_SAYS(bench.warplab({"check", "1"}).out, "start again with ./warplab reset 1");
}

TEST(Endings, AnEarlierRunsRecordIsNeverJudged) {
  const Bench bench;
  ASSERT_EQ(bench.warplab({"check", "2", "--seed", "1"}).status, 0);
  bench.set_lab(kLab, "exit 0");
  EXPECT_EQ(bench.warplab({"check", "2", "--seed", "1"}).status, 1);
}

TEST(Endings, AGpuThatDiesIsNotTheStudentsFault) {
  const Bench bench;
  bench.set_lab(kLab, "echo 'exit 1' > build/bin/warplab-probe; exit 1");
  const Reply reply = bench.warplab({"check", "2", "--json"});
  EXPECT_EQ(reply.status, 3);
  EXPECT_EQ(reply.check("program_finishes")["status"].text(), "error");
}

TEST(Endings, AFailedAllocationIsTheStudentsIfTheGpuHasRoom) {
  const Bench bench;
  const std::string name = std::string("mistakes/fault-allocates-a-terabyte/") + kLab;
  // The recording's own record is of the next run, which left the step out.
  Json crashed = read_document(recording(name + "/run.json"))["crashes"].at(0)["record"];
  bench.write("crashed.json", crashed.set("format", 1).set("seed", 1).compact());
  bench.set_lab(kLab, replay(name) + R"(; cp ")" + (bench / "crashed.json") + R"(" "$4"; exit 1)");
  const auto verdict_with = [&](long long free_mib) {
    const Json run = read_document(recording("solutions/01-device-query/run.json"));
    bench.set_probe(Json::object({{"driver_version", 13000},
                                  {"device", run["device"]},
                                  {"free_bytes", free_mib * 1024 * 1024}}));
    return bench.warplab({"check", "2", "--json"}).check("program_finishes");
  };
  EXPECT_EQ(verdict_with(4000)["status"].text(), "fail");
  EXPECT_SAYS(verdict_with(4000)["message"].text(), "4,000 MiB free");
  EXPECT_EQ(verdict_with(20)["status"].text(), "error");
}

TEST(Endings, ABusyGpuIsAnErrorAndNeverAFailure) {
  const Bench bench;
  for (const char* lab : {kLab, "03-block-scheduling", "04-warp-issue"}) {
    bench.set_lab(lab, replay(std::string("solutions/") + lab) +
                           R"(; sed -i 's/"steady":true/"steady":false/g' "$4")");
    const Reply reply = bench.warplab({"check", lab, "--json"});
    EXPECT_EQ(reply.status, 3);
    EXPECT_SAYS(reply.out, "too busy to measure");
    EXPECT_FALSE(contains(reply.out, "\"fail\""));
    EXPECT_TRUE(reply.json()["measured"].keys().empty());
  }
}

TEST(Endings, WhatALabPrintsStaysText) {
  const Bench bench;
  bench.set_lab(kLab, R"(printf '<img src=x>\033[2J\377\n')");
  const Reply reply = bench.warplab({"check", "2", "--out", "runs"});
  EXPECT_SAYS(reply.out, "<img src=x>?[2J?");
  EXPECT_SAYS(read_text(bench / "runs/report.html"), "&#60;img src=x&#62;");
}

}  // namespace
}  // namespace warplab
