#include "vgpu/profile/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "support/sorting.hpp"
#include "warplab/numbers.hpp"

namespace warplab::vgpu {
namespace {

constexpr double kLeastGainOfExperiment =
    0.5;  // What it does around its timed part is not worth curing.
constexpr std::size_t kMostAdvice = 4;

constexpr double kCopiesThatDwarf = 4;

Advice done(const Evidence& evidence) {
  const Bounds& bounds = evidence.bounds;
  const char* start = "this kernel is done: it is at its roofline";
  if (!bounds.is_at_memory_roof() || bounds.compute_roof_share > bounds.memory_roof_share) {
    return {"done", evidence.costliest_line(), 0,
            fmt::format("{}, and computes at ~{} of the peak", start,
                        per_cent(bounds.compute_roof_share)),
            "only less arithmetic can gain much"};
  }
  return {"done", evidence.costliest_line(), 0,
          bounds.memory_roof_share > 1
              ? fmt::format(
                    "{}, and with its data in the L2 it is faster than the DRAM would allow", start)
              : fmt::format("{}, and moves the bytes that it needs at ~{} of the DRAM's bandwidth",
                            start, per_cent(bounds.memory_roof_share)),
          "only moving fewer bytes can gain much"};
}

}  // namespace

std::string Advice::text() const {
  return fmt::format("{}; {}{}", evidence, cure, lab == 0 ? "" : fmt::format(" (lab {:02})", lab));
}

SourceLine Evidence::line_of(int pc) const {
  return vgpu::line_of(*kernel.program, kernel.place_of(pc));
}

SourceLine Evidence::costliest_line() const {
  std::map<std::pair<int, int>, double> cycles;
  for (int pc = 0; pc < static_cast<int>(kernel.stalls.size()); ++pc) {
    const SourcePlace place = kernel.place_of(pc);
    cycles[{place.file, place.line}] += place.line != 0 ? kernel.stalls[pc].all() : 0;
  }
  const auto most =
      std::max_element(cycles.begin(), cycles.end(),
                       [](const auto& a, const auto& b) { return a.second < b.second; });
  return vgpu::line_of(*kernel.program, {most->first.first, most->first.second});
}

double Evidence::stall_share(const KernelProfile::Filter& filter) const {
  return kernel.stalls_of(filter).stalled() / std::max(kernel.stalls_of().stalled(), 1e-9);
}

std::vector<Advice> advise(const Evidence& evidence) {
  std::vector<Advice> advice;
  add_line_advice(evidence, advice);
  if (!evidence.is_experiment) {
    add_launch_advice(evidence, advice);
  }
  stable_sort(advice, [](const Advice& a, const Advice& b) { return a.gain > b.gain; });
  const double least_gain = evidence.is_experiment ? kLeastGainOfExperiment : kLeastGain;
  advice.erase(std::find_if(advice.begin(), advice.end(),
                            [&](const Advice& small) { return small.gain < least_gain; }),
               advice.end());
  advice.resize(std::min(advice.size(), kMostAdvice));

  // A kernel near its roofline may still have a fault that is worth curing.
  constexpr double kGainBeyondRoofline = 0.2;
  if ((evidence.bounds.is_at_memory_roof() || evidence.bounds.is_at_compute_roof()) &&
      (advice.empty() || advice.front().gain <= kGainBeyondRoofline)) {
    return {done(evidence)};
  }
  return advice;
}

std::optional<Advice> advise_on_copies(const Model& model, const ProgramProfile& program) {
  double kernel_cycles = 0;
  for (const KernelProfile& kernel : program.kernels) {
    kernel_cycles += kernel.cycles + (static_cast<double>(kernel.launches) *
                                      model.launch_microseconds * model.clock_khz / 1e3);
  }
  const HostCopies& copies = program.copies;
  const auto copy_cycles = static_cast<double>(copies.cycles);
  if (!copies.longest || copy_cycles < kCopiesThatDwarf * kernel_cycles) {
    return std::nullopt;
  }
  return Advice{
      "copies",
      copies.longest->resolve(),
      copy_cycles / (copy_cycles + kernel_cycles),
      fmt::format("the program's copies between host and device ({} bytes) take ~{:.0f} times "
                  "as long as all its kernels",
                  with_commas(static_cast<long long>(copies.bytes)), copy_cycles / kernel_cycles),
      "keep the data on the device for more work, or copy less of it, from pinned memory",
      9};
}

}  // namespace warplab::vgpu
