// What this lab adds to the shared judge: the sweep follows the two ceilings that the student
// found.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware/peaks.hpp"
#include "judge/kernel/entry_run.hpp"
#include "judge/kernel/figures.hpp"
#include "judge/timing.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// Near the ridge, memory and arithmetic do not overlap perfectly. With none, a kernel gets half.
// Times include the launch, so each point has step 2's bytes or step 3's FMAs, at least.
constexpr double kLeastShareOfRoof = 0.5;

struct Ceilings {
  double gb_per_s;
  double gflop_per_s;

  double ridge() const { return gflop_per_s / gb_per_s; }
  double roof(const TimedCase& timed) const {
    return std::min(gflop_per_s, gb_per_s * timed.flops / timed.bytes);
  }
};

std::vector<TimedCase> right_times(const Evidence& run, const std::string& name) {
  const EntryRun entry(run, name);
  entry.require_right();
  return entry.times();
}

Ceilings own_ceilings(const Evidence& run) {
  return {right_times(run, "find_bandwidth").at(0).gb_per_s(),
          right_times(run, "find_peak").at(0).gflop_per_s()};
}

TIMING_INVARIANT(ridge_is_where_the_ceilings_meet, 4,
                 "the sweep follows the ceilings of steps 2 and 3") {
  const std::vector<TimedCase> sweep = right_times(run, "sweep");
  const Ceilings ceilings = own_ceilings(run);
  if (run.has_debug_kernels()) {
    skip("The kernels were compiled with -G, so their speed means nothing.");
  }
  for (const TimedCase& timed : sweep) {
    const double share = timed.gflop_per_s() / ceilings.roof(timed);
    const double intensity = timed.flops / timed.bytes;
    const bool is_near = share >= kLeastShareOfRoof * (run.is_control() ? 1.1 : 1);
    timed.require_undisturbed(is_near);
    ASSERT_TRUE(is_near) << Finding{
        fmt::format("Timed sweep at {:g} operations per byte, where your ceilings allow {} GFLOP/s",
                    intensity, with_commas(std::llround(ceilings.roof(timed)))),
        fmt::format("at least {:.0f}% of that", 100 * kLeastShareOfRoof),
        fmt::format("{:.0f}%", 100 * share),
        intensity < ceilings.ridge()
            ? "That is left of the ridge, so the kernel should move its bytes as step 2's does."
            : "That is right of the ridge, so the kernel should issue its FMAs as step 3's does."};
  }
}

std::string on_paper(double value) { return value > 0 ? with_commas(std::llround(value)) : ""; }

void describe_ceilings(const Evidence& run, Description& description) {
  const Ceilings ceilings = own_ceilings(run);
  const Device& gpu = run.device();
  const bool has_paper = peak_gb_per_s(gpu) > 0 && peak_fp32_gflops(gpu) > 0;
  description.facts = {
      {"Peak FP32 GFLOP/s", "fp32_gflops", on_paper(peak_fp32_gflops(gpu)), ceilings.gflop_per_s, 0,
       "find_peak_results"},
      {"Ridge, operations per byte", "ridge_flops_per_byte",
       has_paper ? fmt::format("{:.1f}", peak_fp32_gflops(gpu) / peak_gb_per_s(gpu)) : "",
       ceilings.ridge(), 1, "find_peak_results"}};

  Table table = {{{"FMAs", "operations per byte", "bound by", "predicted GFLOP/s", "measured"}}};
  for (const TimedCase& timed : right_times(run, "sweep")) {
    const double intensity = timed.flops / timed.bytes;
    table.rows.push_back({fmt::format("{:g}", timed.sizes.fixed.at("fmas")),
                          fmt::format("{:g}", intensity),
                          intensity < ceilings.ridge() ? "memory" : "arithmetic",
                          on_paper(ceilings.roof(timed)), on_paper(timed.gflop_per_s())});
  }
  description.figures.push_back(
      {"ridge", "The sweep beside your two ceilings",
       fmt::format("{} GB/s and {} GFLOP/s meet at {:.1f} operations per byte.{}",
                   on_paper(ceilings.gb_per_s), on_paper(ceilings.gflop_per_s), ceilings.ridge(),
                   gpu.integrated ? " This GPU shares its memory with the CPU. So step 5's copies "
                                    "cross no bus, and managed memory needs none."
                                  : ""),
       draw(table)});
}

const bool has_description = add_description(describe_ceilings);

}  // namespace
}  // namespace warplab
