// What is known of one launch, or of several that were merged.
#pragma once

#include <functional>

#include "hardware/occupancy.hpp"
#include "support/function_ref.hpp"
#include "vgpu/check/source.hpp"
#include "vgpu/profile/counts.hpp"
#include "vgpu/profile/stalls.hpp"

namespace warplab::vgpu {

// The one launch of a profile that its pictures and its advice on the grid are about.
struct ShownLaunch {
  Extent grid;
  Extent block;
  U32 shared_bytes = 0;  // Static and dynamic.
  Occupancy occupancy = {};
  S64 start = 0;
  S64 cycles = 0;
  CycleTrace trace;              // Empty if it took the time of an earlier launch.
  std::vector<BlockRun> blocks;  // If all ran in detail. Otherwise each one's work is known.
  std::vector<U64> block_work;
  S64 trace_start = 0;
  CallSite site;
};

// But for `shown`, the figures are sums over the launches.
struct KernelProfile {
  using Filter = std::function<bool(int pc)>;

  const Program* program = nullptr;
  const std::vector<SourcePlace>* places = nullptr;  // From find_places().
  std::string name;
  U64 launches = 0;
  bool is_mixed = false;  // Its launches differ in shape or in work.
  ShownLaunch shown;

  Counts counts;
  double cycles = 0;
  double least_bytes = 0;  // What it has to move, each byte once.
  double dram_bytes = 0;

  // Of the launches that were timed, which took `timed_cycles`.
  double timed_cycles = 0;
  double l2_bytes = 0;
  double occupancy_cycles = 0;      // Achieved occupancy times cycles.
  std::vector<StallCycles> stalls;  // By instruction. They add up to `timed_cycles`.

  bool is_like(const KernelProfile& other) const;
  void merge(KernelProfile other);

  double achieved_occupancy() const { return occupancy_cycles / std::max(timed_cycles, 1.0); }
  const Instruction& instruction(int pc) const { return program->code[pc]; }

  SourcePlace place_of(int pc) const { return (*places)[pc]; }

  // These sum over the instructions that `filter` takes, or over all.
  InstructionCounts counts_of(const Filter& filter = nullptr) const;
  StallCycles stalls_of(const Filter& filter = nullptr) const;
  double sum_of(FunctionRef<double(int pc)> value) const;

  // An estimate of the machine instructions that warps issue for one instruction.
  double issued(int pc) const;

  // The same, without the runs in which every lane was predicated off.
  double issued_with_lanes(int pc) const;
};

// Where each block of the shown launch runs, counted from its start. Of a sampled launch that is
// an estimate: blocks take time in proportion to their work, and each goes to the first free place.
std::vector<BlockRun> block_runs(const Model& model, const ShownLaunch& launch);

}  // namespace warplab::vgpu
