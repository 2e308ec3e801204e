#include "vgpu/check/origins.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace warplab::vgpu {
namespace {

constexpr std::size_t kMaxOrigins = 127;  // Each takes two of a byte's states.

constexpr const char* kVariableCure =
    "A variable starts with whatever its register held. Give it a value where it is declared, as "
    "in float sum = 0;";

const char* cure_for(const MemoryAccess& access, int lane) {
  if (access.allocation[lane] != nullptr) {
    return "cudaMalloc does not clear memory. Fill it first, with cudaMemcpy, cudaMemset or a "
           "kernel, and check that the size in bytes covers all that is read.";
  }
  return (access.shared & lane_bit(lane)) != 0
             ? "Shared memory is not cleared. Write every element that is read, then call "
               "__syncthreads()."
             : "Give the array a value before it is read. If other threads are to fill it, "
               "declare it __shared__.";
}

}  // namespace

ByteState Origins::add(const Origin& origin) {
  auto known = std::find_if(origins_.begin(), origins_.end(), [&](const Origin& other) {
    return other.where == origin.where && other.cure == origin.cure &&
           (!origin.memory || other.memory->text == origin.memory->text);
  });
  if (known == origins_.end()) {
    if (origins_.size() == kMaxOrigins) {
      findings_.add_limit(
          "The program reads undefined values in over 127 places. The rest were not followed");
      return kDefined;
    }
    known = origins_.insert(known, origin);
  }
  return static_cast<ByteState>(2 * (known - origins_.begin() + 1));
}

ByteState Origins::of_read(const Warp& warp, const MemoryAccess& access, int lane) {
  const Allocation* allocation = access.allocation[lane];
  const U64 memory = allocation != nullptr ? allocation->address : (access.shared >> lane) & 1U;
  Recent& recent = recent_[warp.pc() % recent_.size()];
  if (recent.instruction != &warp.next() || recent.launch != warp.launch().id ||
      recent.memory != memory) {
    recent = {warp.launch().id, &warp.next(), memory,
              add({line_of(warp), warp.launch().kernel_name(), names_.of(warp, access, lane),
                   cure_for(access, lane), nullptr})};
  }
  return recent.state;
}

ByteState Origins::of_variable(const Warp& warp) {
  Recent& recent = recent_[warp.pc() % recent_.size()];
  constexpr U64 kRegister = 2;  // Neither an address nor another space.
  if (recent.instruction != &warp.next() || recent.launch != warp.launch().id ||
      recent.memory != kRegister) {
    // The libraries leave many variables unset, and would use up the origins.
    const bool is_library =
        warp.launch().program->module->toolkit_files.count(warp.source_place().file) != 0;
    recent = {warp.launch().id, &warp.next(), kRegister,
              is_library
                  ? kDefined
                  : add({line_of(warp), warp.launch().kernel_name(),
                         MemoryName{"a local variable", 0, std::nullopt}, kVariableCure, nullptr})};
  }
  return recent.state;
}

bool Origins::is_variable(ByteState state) const {
  return origins_[index_of(state)].cure == kVariableCure;
}

ByteState Origins::of_shuffle(const Warp& warp, const Instruction& shuffle) {
  Recent& recent = recent_[warp.pc() % recent_.size()];
  if (recent.instruction != &shuffle || recent.launch != warp.launch().id) {
    constexpr const char* kCure =
        "Such a value is undefined. Let all the lanes that are read take part, with a neutral "
        "value if they have no data, or use the result only if its source lane is in the mask.";
    const SourceLine where =
        &shuffle == &warp.next() ? line_of(warp) : line_of(*warp.launch().program, shuffle.place);
    recent = {warp.launch().id, &shuffle, 0,
              add({where, warp.launch().kernel_name(), std::nullopt, kCure, nullptr})};
  }
  return recent.state;
}

void Origins::report(ByteState state, const char* use, const Warp& warp, Lanes lanes) {
  const auto mention = [&] {
    return Mention{fmt::format("{} {}", use, thread_name(warp, __builtin_ctz(lanes))),
                   line_of(warp)};
  };
  report(state, mention, __builtin_popcount(lanes));
}

void Origins::report(ByteState state, FunctionRef<Mention()> use, int times) {
  if (state == kDefined) {
    return;
  }
  Origin& origin = origins_[index_of(state)];
  if (origin.finding != nullptr) {
    origin.finding->count += times;
    return;
  }
  origin.finding = &findings_.add(fmt::format("undefined {}", index_of(state)), [&] {
    if (!origin.memory) {
      return Finding{"shuffle",
                     false,
                     "A shuffle's value is used, but its source lane is outside the mask or has "
                     "exited, in kernel " +
                         origin.kernel,
                     {{"Shuffled", origin.where}, use()},
                     origin.cure};
    }
    Finding finding = {"uninitialized",
                       false,
                       fmt::format("Use of uninitialized memory, which nothing wrote, in {}, in "
                                   "kernel {}",
                                   origin.memory->text, origin.kernel),
                       {{"Read", origin.where}, use()},
                       origin.cure};
    origin.memory->mention_allocation(finding);
    return finding;
  });
  origin.finding->count += times - 1;
}

}  // namespace warplab::vgpu
