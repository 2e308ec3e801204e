#include "vgpu/timing/tensor_timing.hpp"

#include "hardware/peaks.hpp"
#include "vgpu/ptxas/tensor_costs.hpp"
#include "vgpu/timing/access_patterns.hpp"

namespace warplab::vgpu {
namespace {

// The largest machine instruction is m16n8k16 on halves. Its latency is 24 cycles on an H100, and
// that of m16n8k8 is 16. Published microbenchmarks find about the same on the other cards.
constexpr double kFmasOfLargestMma = 16 * 8 * 16;
constexpr double kMmaStartCycles = 8;
constexpr double kLargestMmaCycles = 16;
constexpr double kLeastMmaInterval = 4;
constexpr double kDoubleMmaLatency = 25;

constexpr int kTensorSlotsPerCycle = 16;
constexpr int kCyclesPerWavefront = 2;

}  // namespace

ProductCycles product_cycles(const Model& model, const MatrixProduct& product) {
  const TensorRates rates = tensor_rates(model.capability());
  const double cores = model.architecture->warp_schedulers;
  const double fmas = product.c.rows * product.shape.n * product.shape.k;
  if (product.a.type.bits == 64) {
    const double interval = fmas * cores / std::max(rates.of_doubles, 1.0);
    return {interval, std::max(interval, kDoubleMmaLatency)};
  }
  // A wider product takes independent instructions, and a deeper one dependent instructions.
  const double side_by_side = std::max(product.c.rows * product.shape.n / (16 * 8), 1);
  const double in_a_chain =
      product.shape.k / product.fused_terms;  // NOLINT(bugprone-integer-division)
  const double each = fmas * product.a.type.bits / 16 / (side_by_side * in_a_chain);
  const bool into_floats = product.d.type.is_float() && product.d.type.bits == 32;
  const double interval =
      std::max(each * cores / (into_floats ? rates.into_floats : rates.into_halves_or_integers),
               kLeastMmaInterval);
  const double total = interval * side_by_side * in_a_chain;
  const double latency = kMmaStartCycles + (kLargestMmaCycles * each / kFmasOfLargestMma);
  return {total, std::max(latency * in_a_chain, total)};
}

TensorTiming::TensorTiming(const Model& model)
    : model_(model),
      cores_(model.architecture->warp_schedulers, Pipe(1.0 / kTensorSlotsPerCycle)) {}

LoadStoreUnit::Times TensorTiming::execute(Warp& warp, MemoryAccess& access,
                                           LoadStoreUnit& load_store, S64 cycle) {
  const Instruction& instruction = warp.next();
  const bool is_skipped = instruction.is_predicated() &&
                          (warp.peek(instruction.predicate) != 0) == instruction.predicate_negated;
  warp.step(access);
  // Lanes that come early only wait for the others.
  if (is_skipped || warp.is_diverged()) {
    return {cycle, cycle};
  }
  if (is_timed_as_ldmatrix(instruction)) {
    return load_matrices(warp, instruction, load_store, cycle);
  }
  const ProductCycles cycles =
      product_cycles(model_, warp.launch().program->products[instruction.target]);
  const S64 start = cores_[warp.slot() % cores_.size()].reserve(
      cycle, std::llround(cycles.interval * kTensorSlotsPerCycle));
  return {start, start + std::llround(cycles.latency)};
}

// Each 8 x 8 matrix is a wavefront of its own, or several if its rows share banks. The loads that
// follow are free, and get their times from the addresses.
LoadStoreUnit::Times TensorTiming::load_matrices(const Warp& warp, const Instruction& instruction,
                                                 LoadStoreUnit& load_store, S64 cycle) {
  LaneAddresses words = {};
  int wavefronts = 0;
  for (std::size_t i = 0; i < instruction.outputs.size(); ++i) {
    for (int lane = 0; lane < kWarpSize; ++lane) {
      words[lane] = warp.read(instruction.outputs[i], lane);
    }
    wavefronts += bank_conflict_ways(words, kAllLanes, model_.shared_banks, false);
  }
  const S64 start = load_store.reserve_crossbar(cycle);
  for (int i = 1; i < wavefronts; ++i) {
    load_store.reserve_crossbar(cycle);
  }
  return {start,
          start + model_.shared_latency_cycles + (S64{kCyclesPerWavefront} * (wavefronts - 1))};
}

}  // namespace warplab::vgpu
