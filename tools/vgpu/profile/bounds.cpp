#include "vgpu/profile/bounds.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/sorting.hpp"
#include "vgpu/timing/tensor_timing.hpp"

namespace warplab::vgpu {
namespace {

// Below this, warps mostly wait for latencies, and not for the resource.
constexpr double kShareThatBounds = 0.6;

// A plain copy of floats reaches about this share of an H100's bandwidth.
constexpr double kShareAtRoofline = 0.65;

// A kernel whose data is in the L2 has a higher roof, of which a launch's start and end take more.
constexpr double kShareAtRooflineOfL2 = 0.4;

const MatrixProduct* product_of(const Program& program, const Instruction& instruction) {
  return instruction.kind == Kind::kMatrix &&
                 instruction.variant<MatrixStep>() == MatrixStep::kProduct
             ? &program.products[instruction.target]
             : nullptr;
}

// As Nsight Compute counts them: sums, products, and two for an FMA.
int flops_per_lane(const Instruction& instruction) {
  if (!instruction.only_computes() || instruction.operation == nullptr ||
      !instruction.mode.type.is_float()) {
    return 0;
  }
  const std::string_view name = instruction.operation->name;
  const int flops = is_one_of(name, "fma", "mad")          ? 2
                    : is_one_of(name, "add", "sub", "mul") ? 1
                                                           : 0;
  return instruction.mode.type.is_pair ? 2 * flops : flops;
}

std::vector<Utilization> utilizations_of(const Model& model, const KernelProfile& kernel) {
  const Architecture& sm = *model.architecture;
  const double sm_cycles = kernel.cycles * model.sm_count;
  const auto runs = [&](int pc) {
    return static_cast<double>(kernel.counts.instructions[pc].runs);
  };
  const auto unit = [&](Unit which, int lanes) {
    const double uses = kernel.sum_of([&](int pc) {
      const Cost cost = kernel.instruction(pc).cost;
      return cost.unit == which ? runs(pc) * cost.unit_uses : 0;
    });
    return uses * kWarpSize / std::max(lanes, 1) / sm_cycles;
  };
  const double tensor_cycles = kernel.sum_of([&](int pc) {
    const MatrixProduct* product = product_of(*kernel.program, kernel.instruction(pc));
    return product != nullptr ? runs(pc) * product_cycles(model, *product).interval : 0;
  });
  const double issued = kernel.sum_of([&](int pc) {
    return kernel.issued(pc) + (runs(pc) * kernel.instruction(pc).cost.idle_slots);
  });
  const double special = unit(Unit::kSpecialFunction, model.sfu_lanes);
  const double converting = unit(Unit::kConvert, model.conversion_lanes);
  const double blocks = static_cast<double>(kernel.shown.grid.count()) / model.sm_count;
  const double l2_peak = kernel.timed_cycles * model.l2_bytes_per_cycle;
  return {{"dram", "DRAM bandwidth",
           kernel.dram_bytes * model.clock_khz / (model.dram_gb_per_s * 1e6) / kernel.cycles},
          {"l2", "L2 bandwidth", l2_peak > 0 ? kernel.l2_bytes / l2_peak : 0},
          {"l1", "shared memory and the L1",
           (static_cast<double>(kernel.counts.total().l1_turns) * kWarpSize /
            model.load_store_lanes / sm_cycles) +
               unit(Unit::kShuffle, model.load_store_lanes)},
          {"fp32", "the FP32 lanes", unit(Unit::kFloat, sm.fp32_lanes)},
          {"fp64", "the FP64 lanes", unit(Unit::kDouble, sm.fp64_lanes)},
          {"integer", "the integer lanes",
           std::max(unit(Unit::kInteger, model.int_lanes),
                    unit(Unit::kMultiply, model.multiply_lanes))},
          {"special", "special functions and conversions",
           model.conversion_lanes == model.sfu_lanes ? special + converting
                                                     : std::max(special, converting)},
          {"tensor", "the tensor cores", tensor_cycles / sm.warp_schedulers / sm_cycles},
          {"issue", "instruction issue",
           issued * model.issue_interval_cycles / (model.dual_issue ? 2 : 1) / sm.warp_schedulers /
               sm_cycles},
          {"blocks", "the rate of starting blocks",
           std::max(blocks - kernel.shown.occupancy.blocks(), 0.0) * model.block_interval_cycles /
               static_cast<double>(kernel.shown.cycles)}};
}

const char* limit_of(const Occupancy& occupancy) {
  const int blocks = occupancy.blocks();
  return blocks == occupancy.by_warps       ? "warps"
         : blocks == occupancy.by_blocks    ? "blocks"
         : blocks == occupancy.by_registers ? "registers"
                                            : "shared";
}

}  // namespace

double flops_of(const KernelProfile& kernel, int pc) {
  const InstructionCounts& counts = kernel.counts.instructions[pc];
  if (const MatrixProduct* product = product_of(*kernel.program, kernel.instruction(pc))) {
    return 2.0 * product->c.rows * product->shape.n * product->shape.k *
           static_cast<double>(counts.runs);
  }
  return static_cast<double>(counts.lanes) * flops_per_lane(kernel.instruction(pc));
}

std::string per_cent(double share) { return fmt::format("{:.0f}%", 100 * share); }

double Bounds::share_of(const std::string& resource) const {
  return std::find_if(utilizations.begin(), utilizations.end(),
                      [&](const Utilization& use) { return use.id == resource; })
      ->share;
}

bool Bounds::is_at_memory_roof() const {
  return memory_roof_share >= kShareAtRoofline && moving_share >= kShareAtRooflineOfL2;
}

bool Bounds::is_at_compute_roof() const { return compute_roof_share >= kShareAtRoofline; }

double Bounds::highest_but(const std::string& resource) const {
  return utilizations.at(utilizations.front().id == resource ? 1 : 0).share;
}

Bounds find_bounds(const Model& model, const KernelProfile& kernel) {
  Bounds bounds;
  bounds.utilizations = utilizations_of(model, kernel);
  stable_sort(bounds.utilizations,
              [](const Utilization& a, const Utilization& b) { return a.share > b.share; });
  for (Utilization& use : bounds.utilizations) {
    use.share = std::min(use.share, 1.0);
  }
  bounds.flops = kernel.sum_of([&](int pc) { return flops_of(kernel, pc); });
  bounds.waves = static_cast<double>(kernel.shown.grid.count()) / model.sm_count /
                 kernel.shown.occupancy.blocks();
  bounds.occupancy_limit = limit_of(kernel.shown.occupancy);
  bounds.memory_roof_share =
      kernel.least_bytes * model.clock_khz / (model.dram_gb_per_s * 1e6) / kernel.cycles;
  bounds.moving_share = bounds.memory_roof_share;
  if (model.l2_usable_kib != 0 && kernel.dram_bytes < kernel.least_bytes) {
    bounds.moving_share =
        std::max(bounds.memory_roof_share * kernel.dram_bytes / kernel.least_bytes,
                 kernel.least_bytes / model.l2_bytes_per_cycle / kernel.cycles);
  }
  const double active = kernel.counts.total().active_lanes() / kWarpSize;
  bounds.compute_roof_share = active * std::max({bounds.share_of("fp32"), bounds.share_of("fp64"),
                                                 bounds.share_of("tensor")});

  const Utilization& highest = bounds.utilizations.front();
  const StallCycles stalls = kernel.stalls_of();
  const Stall longest = stalls.longest();
  if (highest.share >= kShareThatBounds) {
    bounds.id = highest.id;
    bounds.text = fmt::format("{}, at ~{} of the peak", highest.name, per_cent(highest.share));
  } else if (stalls[Stall::kNotSelected] + stalls[Stall::kMathPipeThrottle] > stalls.all() / 2) {
    bounds.id = "imbalance";
    bounds.text = "imbalance: warps queue to issue on some SMs, while others are idle";
  } else {
    bounds.id = "latency";
    bounds.text = fmt::format("latency: warps are mostly {}",
                              kStallNames[static_cast<std::size_t>(longest)].meaning);
  }
  return bounds;
}

}  // namespace warplab::vgpu
