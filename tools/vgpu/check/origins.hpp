// Where undefined values come from, and the findings that their uses make.
#pragma once

#include "support/function_ref.hpp"
#include "vgpu/check/names.hpp"
#include "vgpu/check/undefined_registers.hpp"

namespace warplab::vgpu {

class Origins {
 public:
  Origins(const MemoryNames& names, Findings& findings) : names_(names), findings_(findings) {}

  // For this lane's read of unwritten memory, and for a shuffle that reads a lane outside its mask.
  // kDefined if there are too many origins.
  ByteState of_read(const Warp& warp, const MemoryAccess& access, int lane);
  ByteState of_shuffle(const Warp& warp, const Instruction& shuffle);
  ByteState of_variable(const Warp& warp);  // For a register that was never written.

  bool is_variable(ByteState state) const;
  bool is_shuffle(ByteState state) const { return !origins_[index_of(state)].memory; }
  bool is_reported(ByteState state) const {
    return state > kUnwritten && origins_[index_of(state)].finding != nullptr;
  }

  // `use` is such as "Decides a branch in". The first of `lanes` is named.
  void report(ByteState state, const char* use, const Warp& warp, Lanes lanes);
  void report(ByteState state, FunctionRef<Mention()> use, int times);

 private:
  struct Origin {
    SourceLine where;
    std::string kernel;
    std::optional<MemoryName> memory;
    const char* cure;
    Finding* finding;
  };

  static std::size_t index_of(ByteState state) { return (state / 2) - 1; }
  ByteState add(const Origin& origin);

  const MemoryNames& names_;
  Findings& findings_;
  std::vector<Origin> origins_;

  // Whole warps read unwritten memory in right programs too, so this must be quick.
  struct Recent {
    U64 launch;
    const Instruction* instruction;
    U64 memory;
    ByteState state;
  };
  std::array<Recent, 64> recent_ = {};
};

}  // namespace warplab::vgpu
