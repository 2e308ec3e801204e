// The profile's advice and counters, against what an H100 did with the same kernels.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "helpers/bench.hpp"
#include "helpers/profiles.hpp"
#include "helpers/timings.hpp"
#include "support/process.hpp"

namespace warplab {
namespace {

// The cases of one program of tests/vgpu/kernels, which is compiled once.
class KernelCases {
 public:
  explicit KernelCases(const std::string& source) {
    bench_.use_real_programs();
    const Reply built =
        bench_.warplab({"exec", "--gpu", "h100", "--", "nvcc", "-O3", "-g", "-arch=sm_90", "-o",
                        "kernels", in_course("tests/vgpu/kernels/main.cu"), source});
    EXPECT_EQ(built.status, 0) << built.err;
  }

  Json profile(const std::string& name) const {
    const Reply reply =
        bench_.warplab({"exec", "--gpu", "h100", "--no-check", "--", "./kernels", name},
                       {"WARPLAB_VGPU_PROFILE=profile.json"});
    EXPECT_EQ(reply.status, 0) << reply.err;
    return read_document(bench_ / "profile.json")["launches"].at(0);
  }

 private:
  Bench bench_;
};

TEST(Profiles, EachAdviceIsGivenForItsFaultAndNotForTheCureWhichIsFasterOnAnH100) {
  const std::string file = in_course("tests/vgpu/kernels/advice/pairs.cu");
  const KernelCases cases(file);
  const Timings microseconds = read_timings(read_text(recording("kernels/advice.csv")));
  ASSERT_EQ(microseconds.size(), 26U);
  for (const auto& fault : microseconds) {
    if (!ends_with(fault.first, "/fault")) {
      continue;
    }
    SCOPED_TRACE(fault.first);
    const std::string id = split(fault.first, '/').at(0);
    const std::string cure = replace_all(fault.first, "/fault", "/cure");
    EXPECT_LT(microseconds.at(cure), 0.85 * fault.second);

    const Json first = cases.profile(fault.first)["advice"].at(0);
    EXPECT_EQ(first["id"].text(), id);
    // A statement that takes two lines has its mark on the second, and a branch is above its body.
    if (const int marked = line_with(file, "  // " + id); marked != 0) {
      EXPECT_NEAR(first["line"].integer(), marked - 0.5, 0.5);
    }
    const std::vector<std::string> left = advice_ids(cases.profile(cure));
    EXPECT_EQ(std::count(left.begin(), left.end(), id), 0);
  }
}

// benchmarks/kernel_counters.py compares all of them, and the estimates too.
TEST(Profiles, CountsAreThoseOfNsightCompute) {
  const std::map<std::string, std::string> metrics = {
      {"global_load_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum"},
      {"global_load_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
      {"global_store_requests", "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"},
      {"global_store_sectors", "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
      {"shared_wavefronts", "memory_l1_wavefronts_shared"},
      {"shared_wavefronts_ideal", "memory_l1_wavefronts_shared_ideal"}};
  const auto fields_of = [](const std::string& row) {
    return split(replace_all(row.substr(1, row.size() - 2), "\",\"", "\t"), '\t');
  };
  // Below the names and the units, its rows are in the order of the times, which have two comments.
  const std::vector<std::string> rows = split(read_text(recording("counters/fitted.csv")), '\n');
  const std::vector<std::string> times = split(read_text(recording("kernels/fitted.csv")), '\n');
  const std::vector<std::string> columns = fields_of(rows.at(0));
  const KernelCases cases(in_course("tests/vgpu/kernels/fitted/streaming.cu"));
  for (const std::string name : {"copy_stride_2", "gather_in_l2", "structs_of_three",
                                 "transpose_naive", "transpose_conflicts", "transpose_padded"}) {
    const auto time = std::find_if(times.begin(), times.end(), [&](const std::string& row) {
      return starts_with(row, name + ",");
    });
    const std::vector<std::string> card = fields_of(rows.at(time - times.begin()));
    const Json launch = cases.profile(name);
    for (const auto& metric : metrics) {
      const auto column =
          std::find(columns.begin(), columns.end(), metric.second) - columns.begin();
      EXPECT_EQ(std::to_string(launch[metric.first].wide_integer()),
                replace_all(card.at(column), ",", ""))
          << name << " " << metric.first;
    }
  }
}

TEST(Profiles, AKernelThatFaultsAndAProgramWithoutKernelsAreSaidToBeSo) {
  const Bench bench;
  bench.use_real_programs();
  bench.write("odd.cu", R"(
    __global__ void store(int* at) { *at = 1; }
    int main(int argc, char**) {
      if (argc > 1) store<<<1, argc == 3 ? 2048 : 1>>>(nullptr);
      return cudaDeviceSynchronize() == cudaSuccess ? 0 : 7;
    })");
  EXPECT_SAYS(bench.warplab({"profile", "odd.cu"}).out, "No kernel ran to its end.");
  const Reply reply = bench.warplab({"profile", "odd.cu", "--", "fault"});
  EXPECT_EQ(reply.status, 7);
  EXPECT_SAYS(reply.err, "A kernel stopped at a fault");
  EXPECT_SAYS(bench.warplab({"profile", "odd.cu", "--", "too", "large"}).err,
              "CUDA refused 1 call or launch");
}

TEST(Profiles, TheConflictsOfAFragmentAreStallsForSharedMemory) {
  const Bench bench;
  bench.use_real_programs();
  bench.write("fragments.cu", R"(
    #include <mma.h>
    using namespace nvcuda::wmma;
    __global__ void multiply(float* out) {
      __shared__ alignas(32) half tile[256][64];
      fragment<matrix_a, 16, 16, 16, half, row_major> a;
      fragment<matrix_b, 16, 16, 16, half, row_major> b;
      fragment<accumulator, 16, 16, 16, float> c;
      fill_fragment(b, 1);
      fill_fragment(c, 0);
      for (int i = 0; i < 256; ++i) {
        load_matrix_sync(a, tile[i % 16 * 16], 64);
        mma_sync(c, a, b, c);
      }
      store_matrix_sync(out, c, 16, mem_row_major);
    }
    int main() {
      float* out;
      cudaMalloc(&out, 1024);
      multiply<<<132, 512>>>(out);
    })");
  const std::string text =
      unwrapped(bench.warplab({"profile", "fragments.cu", "--gpu", "h100"}).out);
  const std::string advice = "8-way bank conflict on `tile`, ~";
  ASSERT_TRUE(contains(text, advice)) << text;
  EXPECT_GE(std::stoi(text.substr(text.find(advice) + advice.size())), 50) << text;
  EXPECT_SAYS(text, "% mio_throttle");
}

TEST(Profiles, OneShortWarpOccupiesOneSlot) {
  const Bench bench;
  bench.use_real_programs();
  bench.write("tiny.cu", "__global__ void nothing() {}\nint main() { nothing<<<1, 1>>>(); }");
  const Json profile = bench.warplab({"profile", "tiny.cu", "--gpu", "h100", "--json"}).json();
  EXPECT_NEAR(profile["launches"].at(0)["achieved_occupancy"].number(), 1.0 / 64, 0.002);
}

TEST(Profiles, FindsFaultsBehindPredicatesAndInFunctionsOfTheToolkit) {
  const Bench bench;
  bench.use_real_programs();
  bench.write("hidden.cu", R"(
    __global__ void reduce(const float* in, float* out) {
      __shared__ float sums[256];
      const unsigned t = threadIdx.x;
      sums[t] = in[blockIdx.x * 256 + t];
      for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        if (t % (2 * step) == 0)
          sums[t] += sums[t + step];
      }
      if (t == 0) out[blockIdx.x] = sums[0];
    }
    __global__ void square(float* values) {
      const int i = blockIdx.x * blockDim.x + threadIdx.x;
      values[i] = pow(values[i] + i, 2.0);
    }
    int main() {
      float* values;
      cudaMalloc(&values, 8 << 20);
      cudaMemset(values, 0, 8 << 20);
      reduce<<<4096, 256>>>(values, values + (1 << 20));
      square<<<1024, 256>>>(values);
      square<<<1, 32>>>(values);
    })");
  const std::string file = bench / "hidden.cu";
  for (const char* gpu : {"gtx-970", "h100"}) {
    const Json launches =
        bench.warplab({"profile", file, "--gpu", gpu, "--json"}).json()["launches"];
    const Json divergence = launches.at(0)["advice"].at(0);
    EXPECT_EQ(divergence["id"].text(), "divergence") << gpu;
    EXPECT_EQ(divergence["line"].integer(), line_with(file, "t % (2 * step)")) << gpu;
    EXPECT_EQ(launches.at(1)["advice"].at(0)["line"].integer(), line_with(file, "pow(")) << gpu;
    EXPECT_SAYS(launches.at(2)["advice"].compact(),
                "launched at hidden.cu:" + std::to_string(line_with(file, "<<<1, 32")));
  }
}

Json check_transposition(const std::string& program, const char* gpu, const char* id) {
  const Bench bench;
  bench.use_real_programs();
  bench.set_built_lab("08-access-patterns", program);
  return bench.warplab({"check", "8", "--gpu", gpu, "--json", "--no-checker"}).check(id);
}

TEST(Profiles, AnUnpaddedTileIsNamedWhetherItPassesOrNot) {
  for (const auto& gpu : {std::make_pair("rtx-4090", "fail"), std::make_pair("gtx-970", "pass")}) {
    const Json check = check_transposition("unpadded-tile", gpu.first, "transposition_is_fast");
    EXPECT_EQ(check["status"].text(), gpu.second);
    EXPECT_SAYS(check["message"].text(), ": 32-way bank conflict on `tile`");
    EXPECT_SAYS(check["message"].text(), "\naccess_patterns.cu:");
    EXPECT_FALSE(contains(check["message"].text(), "Neighbouring lanes"));
  }
}

TEST(Profiles, ATileOfEachThreadIsNamed) {
  const Json check =
      check_transposition("mistake-tile-of-each-thread", "gtx-970", "transposition_is_exact");
  EXPECT_SAYS(check["message"].text(), "declare it __shared__");
  EXPECT_FALSE(contains(check["message"].text(), "__syncthreads"));
}

}  // namespace
}  // namespace warplab
