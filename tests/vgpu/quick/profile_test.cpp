#include <gtest/gtest.h>

#include "helpers/bench.hpp"
#include "helpers/profiles.hpp"

namespace warplab {
namespace {

class Profile : public testing::Test {
 public:
  Profile() { bench.use_real_programs(); }

  Bench bench;
};

TEST_F(Profile, CountsWhatCanBeWorkedOutByHand) {
  const std::string file = in_course("tests/vgpu/profile/transposes.cu");
  const Reply reply = bench.warplab({"profile", file, "--json", "--out", "a b", "--", "--out"});
  ASSERT_EQ(reply.status, 0) << reply.err;
  EXPECT_SAYS(reply.err, "cudaSuccess --out");
  EXPECT_TRUE(reply.json()["device"]["virtual"].boolean());
  const std::vector<Json> launches = reply.json()["launches"].items();
  ASSERT_EQ(launches.size(), 4U);
  constexpr int kWarps = 1024 * 1024 / 32;

  const Json& naive = launches[0];
  EXPECT_EQ(naive["kernel"].text(), "naive(float const*, float*)");
  EXPECT_EQ(naive["global_load_requests"].integer(), kWarps);
  EXPECT_EQ(naive["global_load_sectors"].integer(), 4 * kWarps);
  EXPECT_EQ(naive["global_store_sectors"].integer(), 32 * kWarps);
  EXPECT_EQ(naive["advice"].at(0)["id"].text(), "uncoalesced");
  EXPECT_EQ(naive["advice"].at(0)["line"].integer(), line_with(file, "// Down a column"));

  EXPECT_EQ(launches[1]["shared_wavefronts"].integer(), 33 * kWarps);
  EXPECT_EQ(launches[1]["shared_wavefronts_ideal"].integer(), 2 * kWarps);
  EXPECT_EQ(launches[1]["advice"].at(0)["line"].integer(), line_with(file, "// Down the tile"));
  EXPECT_SAYS(launches[1]["advice"].at(0)["text"].text(), "32-way bank conflict on `tile`");
  EXPECT_EQ(launches[2]["shared_wavefronts"].integer(), 2 * kWarps);
  EXPECT_EQ(advice_ids(launches[2]), std::vector<std::string>{"done"});

  EXPECT_EQ(launches[3]["count"].integer(), 3);
  EXPECT_EQ(launches[3]["global_load_requests"].integer(), 2 * kWarps);
  for (const Json& launch : launches) {
    double shares = 0;
    int sectors = 0;
    for (const std::string& reason : launch["stalls"].keys()) {
      shares += launch["stalls"][reason].number();
    }
    for (const Json& line : launch["lines"].items()) {
      sectors += line["global_store_sectors"].integer();
    }
    EXPECT_NEAR(shares, 1, 1e-4);
    EXPECT_EQ(sectors, launch["global_store_sectors"].integer());
    EXPECT_FALSE(launch.has("detail"));
  }
  const std::string page = read_raw(bench / "a b/profile.html");
  EXPECT_LT(page.size(), 5000000U);
  EXPECT_FALSE(contains(page, "<img"));
}

TEST_F(Profile, RefusesWhatItCannotShow) {
  bench.write("taken", "mine");
  bench.write("my.cu", "");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"profile", "absent.cu"}, "absent.cu"},
      {{"profile", "acess-patterns"}, "Did you mean 08-access-patterns"},
      {{"profile", "10"}, "would give away"},
      {{"profile", "my.cu", "--gpu", "mystery:3"}, "would give away"},
      {{"profile", "my.cu", "--plan", "plan.json"}, "--plan is for a lab"},
      {{"profile", "8", "-O3"}, "takes no -O3"},
      {{"profile", "my.cu", "--out", "taken"}, "taken is a file"}};
  for (const auto& refused : cases) {
    const Reply reply = bench.warplab(refused.first);
    EXPECT_EQ(reply.status, 2) << refused.second;
    EXPECT_SAYS(reply.err, refused.second);
  }
  EXPECT_EQ(read_text(bench / "taken"), "mine");
}

TEST_F(Profile, ShowsOnlyTheStudentsKernelsOfALab) {
  bench.set_built_lab("08-access-patterns", "solution-08-access-patterns");
  const Reply reply = bench.warplab({"profile", "8", "--gpu", "jetson-nano"});
  ASSERT_EQ(reply.status, 0) << reply.err;
  EXPECT_SAYS(reply.out, "transpose_tiles(Matrix, Matrix)");
  EXPECT_SAYS(reply.out, "Costliest lines of access_patterns.cu");
  EXPECT_SAYS(reply.out, "ncu --clock-control none");
  EXPECT_FALSE(contains(reply.out, "copy"));
  EXPECT_FALSE(contains(reply.out, "small grid"));
  for (const std::string& line : split(reply.out, '\n')) {
    EXPECT_TRUE(line.size() <= kTerminalColumns || contains(line, "/")) << line;
  }
}

TEST_F(Profile, TakesALabsFileForItsLabUnlessItDefinesMain) {
  const std::string file = "labs/10-mystery-gpu/mystery_gpu.cu";
  const auto complaint = [&](const std::string& source) {
    bench.write(file, source);
    return bench.warplab({"profile", file, "--plan", "plan.json"}).err;
  };
  EXPECT_SAYS(complaint("// There is no int main() here.\n"), "would give away");
  EXPECT_SAYS(complaint("int main (void) {}\n"), "--plan is for a lab");
}

TEST_F(Profile, TakesTheModelOfThisMachinesGpu) {
  bench.set_built_lab("06-divergence", "solution-06-divergence");
  const std::string plan = in_course("labs/06-divergence/short-plan.json");
  const auto profile = [&] { return bench.warplab({"profile", "6", "--plan", plan, "--json"}); };
  bench.copy(recording("solutions/04-warp-issue"), "runs/04-warp-issue");
  Json run = read_document(bench / "runs/04-warp-issue/run.json");
  remove_file(bench / "build/bin/warplab-probe");
  bench.set_probe(Json::object({{"device", run["device"]}}));
  EXPECT_EQ(profile().json()["device"]["name"].text(), "NVIDIA H100 80GB HBM3 (simulated)");

  run.set("device", run["device"].set("name", "Other/GPU"));
  bench.set_probe(Json::object({{"device", run["device"]}}));
  EXPECT_SAYS(profile().err, "There is no model of your Other/GPU");

  bench.write("runs/04-warp-issue/run.json", run.compact());
  ASSERT_EQ(bench.warplab({"report", "runs", "--save-model", "mine.json"}).status, 0);
  EXPECT_EQ(profile().json()["device"]["name"].text(), "Other/GPU (simulated)");
}

}  // namespace
}  // namespace warplab
