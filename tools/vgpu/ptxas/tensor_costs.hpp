// What ptxas makes of matrix instructions, asynchronous copies and mbarriers.
#pragma once

#include "vgpu/decode/instruction.hpp"

namespace warplab::vgpu {

inline bool is_matrix_or_async(const Instruction& instruction) {
  return is_one_of(instruction.kind, Kind::kMatrix, Kind::kAsync) || instruction.is_async;
}

// Whether it has the time of an ldmatrix. The loads that follow have its accesses, and are free.
inline bool is_timed_as_ldmatrix(const Instruction& instruction) {
  return instruction.cost.unit == Unit::kTensor &&
         instruction.variant<MatrixStep>() != MatrixStep::kProduct;
}

// The times of Unit::kTensor and Unit::kCopy depend on the model, and are in timing/.
inline Cost matrix_or_async_cost(const Instruction& instruction) {
  if (instruction.kind != Kind::kMatrix) {
    // A copy is one machine instruction, for which its load stands.
    const bool is_part_of_copy =
        instruction.kind == Kind::kStore ||
        (instruction.kind == Kind::kAsync && instruction.variant<Async>() == Async::kShortSource);
    return {is_part_of_copy ? Unit::kFree : Unit::kCopy};
  }
  const auto step = instruction.variant<MatrixStep>();
  Cost cost = {step == MatrixStep::kTranspose ? Unit::kShuffle : Unit::kTensor};
  cost.unit = instruction.is_implied ? Unit::kFree : cost.unit;
  cost.can_move = is_one_of(step, MatrixStep::kProduct, MatrixStep::kTranspose);
  return cost;
}

}  // namespace warplab::vgpu
