#include "vgpu/profile/kernel_profile.hpp"

#include <cmath>
#include <queue>

namespace warplab::vgpu {
namespace {

constexpr double kMostDifferenceOfLikeLaunches = 0.05;

std::array<double, 3> work_per_launch(const KernelProfile& profile) {
  const InstructionCounts total = profile.counts.total();
  const auto launches = static_cast<double>(profile.launches);
  return {static_cast<double>(total.runs) / launches,
          static_cast<double>(total.global.units) / launches,
          static_cast<double>(total.shared.units) / launches};
}

}  // namespace

bool KernelProfile::is_like(const KernelProfile& other) const {
  if (shown.grid.size != other.shown.grid.size || shown.block.size != other.shown.block.size ||
      shown.shared_bytes != other.shown.shared_bytes) {
    return false;
  }
  const std::array<double, 3> own = work_per_launch(*this);
  const std::array<double, 3> others = work_per_launch(other);
  return std::equal(own.begin(), own.end(), others.begin(), [](double a, double b) {
    return std::fabs(a - b) <= kMostDifferenceOfLikeLaunches * a;
  });
}

// Of like launches the last is shown, since the first finds the caches cold.
void KernelProfile::merge(KernelProfile other) {
  if (!other.shown.trace.issues.empty() && (!is_mixed || other.shown.cycles > shown.cycles)) {
    shown = std::move(other.shown);
  }
  launches += other.launches;
  other.counts.touched.clear();
  counts.add(other.counts);
  cycles += other.cycles;
  least_bytes += other.least_bytes;
  dram_bytes += other.dram_bytes;
  timed_cycles += other.timed_cycles;
  l2_bytes += other.l2_bytes;
  occupancy_cycles += other.occupancy_cycles;
  for (std::size_t pc = 0; pc < stalls.size(); ++pc) {
    stalls[pc].add(other.stalls[pc]);
  }
}

InstructionCounts KernelProfile::counts_of(const Filter& filter) const {
  InstructionCounts sum;
  for (int pc = 0; pc < static_cast<int>(counts.instructions.size()); ++pc) {
    if (!filter || filter(pc)) {
      sum += counts.instructions[pc];
    }
  }
  return sum;
}

StallCycles KernelProfile::stalls_of(const Filter& filter) const {
  StallCycles sum;
  for (int pc = 0; pc < static_cast<int>(stalls.size()); ++pc) {
    if (!filter || filter(pc)) {
      sum.add(stalls[pc]);
    }
  }
  return sum;
}

double KernelProfile::sum_of(FunctionRef<double(int pc)> value) const {
  double sum = 0;
  for (int pc = 0; pc < static_cast<int>(counts.instructions.size()); ++pc) {
    sum += counts.instructions[pc].runs != 0 ? value(pc) : 0;
  }
  return sum;
}

double KernelProfile::issued(int pc) const {
  const Cost cost = instruction(pc).cost;
  return static_cast<double>(counts.instructions[pc].runs) *
         (cost.unit == Unit::kFree ? 0 : std::max(cost.issue_slots - cost.idle_slots, 1));
}

double KernelProfile::issued_with_lanes(int pc) const {
  const InstructionCounts& own = counts.instructions[pc];
  return issued(pc) * static_cast<double>(own.runs - own.empty_runs) /
         static_cast<double>(std::max<U64>(own.runs, 1));
}

std::vector<BlockRun> block_runs(const Model& model, const ShownLaunch& launch) {
  if (launch.block_work.empty()) {
    std::vector<BlockRun> runs = launch.blocks;
    for (BlockRun& run : runs) {
      run = {run.sm, run.block, run.start - launch.start, run.end - launch.start};
    }
    return runs;
  }
  using Place = std::pair<S64, int>;  // When it is free, and its number.
  std::priority_queue<Place, std::vector<Place>, std::greater<>> places;
  for (int place = 0; place < model.sm_count * launch.occupancy.blocks(); ++place) {
    places.emplace(0, place);
  }
  std::vector<BlockRun> runs;
  runs.reserve(launch.block_work.size());
  S64 end = 1;
  for (const U64 work : launch.block_work) {
    const Place place = places.top();
    places.pop();
    runs.push_back({static_cast<U32>(model.sm_ids[place.second % model.sm_count]), runs.size(),
                    place.first, place.first + static_cast<S64>(work)});
    places.emplace(runs.back().end, place.second);
    end = std::max(end, runs.back().end);
  }
  const double scale = static_cast<double>(launch.cycles) / static_cast<double>(end);
  for (BlockRun& run : runs) {
    run.start = std::llround(static_cast<double>(run.start) * scale);
    run.end = std::llround(static_cast<double>(run.end) * scale);
  }
  return runs;
}

}  // namespace warplab::vgpu
