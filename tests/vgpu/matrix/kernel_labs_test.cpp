// The kernel labs on GPUs and toolkits that are too old, their tuned kernels, and their ladders.
#include <gtest/gtest.h>

#include "course/labs.hpp"
#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

class KernelLabs : public testing::Test, public Bench {
 protected:
  KernelLabs() { use_real_programs(); }
};

TEST_F(KernelLabs, OneThatTheGpuIsTooOldForRunsOnAnotherAndSaysSo) {
  const Reply reply = warplab({"tour", "17", "--gpu", "jetson-nano"});
  EXPECT_EQ(reply.status, 0) << reply.out;
  EXPECT_SAYS(reply.err, "17-tensor-cores needs compute capability 7.0");
  EXPECT_SAYS(reply.out, "A100-SXM4-80GB (simulated)");
}

TEST_F(KernelLabs, AStepThatTheGpuIsTooOldForIsSkippedWithItsReason) {
  const Reply reply = warplab({"tour", "17", "--gpu", "tesla-t4", "--json"});
  EXPECT_EQ(reply.status, 0) << reply.out;
  EXPECT_EQ(reply.check("multiply_tiles_results")["status"].text(), "pass");
  EXPECT_EQ(reply.check("multiply_async_results")["status"].text(), "skip");
  EXPECT_SAYS(reply.check("multiply_async_results")["message"].text(),
              "Step 3 needs compute capability 8.0, and this GPU has 7.5");
}

TEST_F(KernelLabs, AProfileNamesItsSizesAndTheRowsOfAFragment) {
  set_built_lab("17-tensor-cores", "solution-17-tensor-cores");
  const Reply reply = warplab({"profile", "17", "--gpu", "a100", "--json"});
  EXPECT_SAYS(reply.err, "Each function is called with k = 128, m = 13,824, n = 128.");
  EXPECT_SAYS(reply.json()["launches"].at(0)["advice"].compact(), "short rows of a fragment");
}

TEST_F(KernelLabs, OneThatTheToolkitIsTooOldForIsSkippedAndTheOthersRun) {
  set_paths("nvcc_targets", "50 53");
  const Reply reply = warplab({"tour", "12", "17", "--gpu", "jetson-nano"});
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
  EXPECT_SAYS(reply.out, "PASS 12-reduction");
  EXPECT_SAYS(reply.out, "17-tensor-cores needs compute capability 7.0, which CUDA");
}

TEST_F(KernelLabs, TheTunedKernelsAreRightAndHaveNoFindings) {
  const Reply reply =
      warplab({"sim", "--strict", "--gpu", "h100", in_course("tests/vgpu/tuned/tuned.cu")});
  EXPECT_EQ(reply.status, 0) << reply.out << reply.err;
}

// The time of each entry's first timed case.
std::map<std::string, double> times_in(const std::string& folder) {
  std::map<std::string, double> times;
  const Json parts = read_document(folder + "/record.json")["parts"];
  for (const std::string& entry : parts.keys()) {
    const std::vector<Json> timed = parts[entry]["data"]["times"].items();
    if (!timed.empty()) {
      times[entry] = timed[0]["ms"].number();
    }
  }
  return times;
}

TEST_F(KernelLabs, AStepThatIsFasterOnTheH100IsFasterOnItsModel) {
  constexpr double kNoise = 1.1;
  int pairs = 0;
  for (const LabInfo& lab : read_labs(kCourse)) {
    if (!is_kernel_lab(lab) || !lab.is_built_in) {
      continue;
    }
    ASSERT_EQ(warplab({"tour", lab.id, "--gpu", "h100", "--seed", "1", "--out", "runs"}).status, 0);
    const auto real = times_in(recording("solutions/" + lab.id));
    const auto simulated = times_in(*this / ("runs/" + lab.id));
    for (const auto& fast : real) {
      for (const auto& slow : real) {
        // Its real case has 16 times the work of its small one, and the others' have twice.
        const bool is_comparable = fast.first != "find_peak" && slow.first != "find_peak";
        if (is_comparable && kNoise * fast.second < slow.second) {
          ++pairs;
          EXPECT_LT(simulated.at(fast.first), simulated.at(slow.first))
              << fast.first << " and " << slow.first;
        }
      }
    }
  }
  EXPECT_GE(pairs, 40);
}

}  // namespace
}  // namespace warplab
