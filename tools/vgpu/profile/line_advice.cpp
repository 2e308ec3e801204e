// Each rule finds the line that suffers most from one fault, and estimates the gain from its cure.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "support/sorting.hpp"
#include "vgpu/check/names.hpp"
#include "vgpu/decode/data_flow.hpp"
#include "vgpu/profile/advice.hpp"
#include "vgpu/profile/divergence.hpp"
#include "vgpu/ptxas/tensor_costs.hpp"
#include "warplab/numbers.hpp"

namespace warplab::vgpu {
namespace {

using Filter = KernelProfile::Filter;

double ratio(U64 part, U64 whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<U64>(whole, 1));
}

// The instructions of one source line that have some fault.
struct Culprit {
  int pc = -1;  // The one that has the most of it.
  double weight = 0;
  Filter has;
};

// The heaviest line first. Code without lines, as in the toolkit's functions, comes last.
std::vector<Culprit> find_culprits(const Evidence& evidence,
                                   const std::function<double(int)>& weight_of) {
  const Program& program = *evidence.kernel.program;
  const auto key_of = [&kernel = evidence.kernel](int pc) {
    return std::make_pair(kernel.place_of(pc).file, kernel.place_of(pc).line);
  };
  std::map<std::pair<int, int>, Culprit> lines;
  for (int pc = 0; pc < static_cast<int>(program.code.size()); ++pc) {
    const double weight = evidence.kernel.counts.instructions[pc].runs != 0 ? weight_of(pc) : 0;
    if (weight > 0) {
      Culprit& line = lines[key_of(pc)];
      line.pc = line.pc < 0 || weight > weight_of(line.pc) ? pc : line.pc;
      line.weight += weight;
      line.has = [=, &program](int other) {
        return key_of(other) == key_of(pc) &&
               (weight_of(other) > 0 || is_timed_as_ldmatrix(program.code[other]));
      };
    }
  }
  std::vector<Culprit> culprits;
  culprits.reserve(lines.size());
  for (const auto& line : lines) {
    culprits.push_back(line.second);
  }
  stable_sort(culprits, [&](const Culprit& a, const Culprit& b) {
    return std::make_pair(key_of(a.pc).second != 0, a.weight) >
           std::make_pair(key_of(b.pc).second != 0, b.weight);
  });
  constexpr std::size_t kMostLines = 2;
  culprits.resize(std::min(culprits.size(), kMostLines));
  return culprits;
}

// Between neighbouring lanes, if it is the same for most.
std::optional<S64> stride_of(const WorstRequest& request) {
  std::map<S64, int> strides;
  for_each_lane(request.lanes & (request.lanes >> 1U), [&](int lane) {
    ++strides[static_cast<S64>(request.addresses[lane + 1] - request.addresses[lane])];
  });
  for (const auto& stride : strides) {
    if (2 * stride.second >= __builtin_popcount(request.lanes)) {
      return std::abs(stride.first);
    }
  }
  return std::nullopt;
}

std::string shared_name(const Program& program, const WorstRequest& request) {
  const SharedVariable* variable =
      shared_variable_at(program, request.addresses[__builtin_ctz(request.lanes)]);
  return variable != nullptr ? "`" + name_of(*variable) + "`" : "shared memory";
}

bool moves_fragment(const Instruction& instruction) {
  return instruction.statement != nullptr &&
         is_one_of(first_word(*instruction.statement), "wmma", "ldmatrix", "stmatrix");
}

std::string lanes_text(const Instruction& instruction, std::optional<S64> stride) {
  if (moves_fragment(instruction)) {
    return "short rows of a fragment";
  }
  return stride ? fmt::format("lanes {} bytes apart", with_commas(*stride)) : "scattered lanes";
}

const char* cure_of_stride(const Instruction& instruction, std::optional<S64> stride) {
  constexpr S64 kLargestStruct = 64;
  if (moves_fragment(instruction)) {
    return "move whole rows of a tile through shared memory, and take the fragments from there";
  }
  if (!stride) {
    return "sort or lay out the data so that neighbouring threads use neighbouring elements";
  }
  if (*stride <= instruction.access_bytes()) {
    return "let each warp start at a multiple of 32 bytes, as rows with a pitch do";
  }
  return *stride <= kLargestStruct
             ? "give each field an array of its own, or neighbouring threads neighbouring "
               "elements, or move a thread's neighbours as one float4"
             : "let threadIdx.x run along a row, or go through a tile of shared memory";
}

class Rules {
 public:
  Rules(const Evidence& evidence, std::vector<Advice>& advice)
      : evidence_(evidence), kernel_(evidence.kernel), advice_(advice) {}

  void add_uncoalesced() {
    const auto is_plain = [&](int pc) {
      return counts(pc).global.count != 0 && !kernel_.instruction(pc).is_texture &&
             kernel_.instruction(pc).kind != Kind::kAtomic;
    };
    const auto excess = [&](int pc) {
      const Requests& global = counts(pc).global;
      return is_plain(pc) && 2 * global.units >= 3 * global.ideal_units ? ratio(global.excess(), 1)
                                                                        : 0;
    };
    for (const Culprit& line : find_culprits(evidence_, excess)) {
      const Requests own = kernel_.counts_of(line.has).global;
      const std::optional<S64> stride = stride_of(kernel_.counts.worst.at(line.pc));
      const double excess_share = ratio(own.excess(), kernel_.counts_of(is_plain).global.units);
      // If neighbouring loads use the rest of each sector, the L1 keeps the excess to itself.
      const double l2_excess = 1 - (kernel_.least_bytes / kernel_.cycles * kernel_.timed_cycles /
                                    std::max(kernel_.l2_bytes, 1.0));
      add("uncoalesced", line,
          doubted(below_memory_roof(evidence_.stall_share(is_plain) * excess_share),
                  std::max(l2_excess, gain_from_idle_l1())),
          fmt::format(
              "uncoalesced {}, with {} that take {:.1f} sectors a request where {:.1f} would do",
              kernel_.instruction(line.pc).kind == Kind::kLoad ? "load" : "store",
              lanes_text(kernel_.instruction(line.pc), stride), ratio(own.units, own.count),
              ratio(own.ideal_units, own.count)),
          cure_of_stride(kernel_.instruction(line.pc), stride), 8);
    }
  }

  void add_bank_conflicts() {
    const auto excess = [&](int pc) {
      return kernel_.instruction(pc).kind != Kind::kAtomic ? ratio(counts(pc).shared.excess(), 1)
                                                           : 0;
    };
    for (const Culprit& line : find_culprits(evidence_, excess)) {
      const Requests own = kernel_.counts_of(line.has).shared;
      const WorstRequest& worst = kernel_.counts.worst.at(line.pc);
      const S64 stride = stride_of(worst).value_or(0);
      constexpr S64 kShortestRowBytes = 64;
      const double share_of_l1 =
          evidence_.bounds.share_of("l1") * ratio(own.excess(), kernel_.counts.total().l1_turns);
      add("bank-conflict", line,
          below_memory_roof(
              std::max(doubted(share_of_l1, gain_from_idle_l1()),
                       evidence_.stall_share(line.has) * ratio(own.excess(), own.units))),
          fmt::format("{:.0f}-way bank conflict on {}",
                      ratio(worst.cost.units, worst.cost.ideal_units),
                      shared_name(*kernel_.program, worst)),
          moves_fragment(kernel_.instruction(line.pc)) ? "pad its rows by 16 bytes"
          : stride >= kShortestRowBytes
              ? "pad its rows by one"
              : "give neighbouring threads neighbouring words, or pad it by one word in 32",
          8);
    }
  }

  // A branch answers for the idle lanes of all that it skips or repeats. Where ptxas has put
  // predicates in its place, the comparison that sets them does.
  void add_divergence() {
    const auto idle_slots = [&](int pc) {
      const double lanes =
          std::min<double>(static_cast<double>(kernel_.shown.block.count()), kWarpSize);
      return kernel_.issued_with_lanes(pc) * (1 - (counts(pc).active_lanes() / lanes));
    };
    const std::map<int, Filter> regions = divergent_regions(kernel_);
    const auto idle_in_region = [&](int cause) {
      const Filter region = regions.count(cause) != 0 ? regions.at(cause) : nullptr;
      return region ? kernel_.sum_of([&](int pc) { return region(pc) ? idle_slots(pc) : 0; }) : 0;
    };
    const std::vector<Culprit> lines = find_culprits(evidence_, idle_in_region);
    if (lines.empty()) {
      return;
    }
    const Filter region = regions.at(lines[0].pc);
    const double idle = idle_in_region(lines[0].pc) / kernel_.sum_of([&](int pc) {
      return region(pc) ? kernel_.issued_with_lanes(pc) : 0;
    });
    const StallCycles inside = kernel_.stalls_of(region);
    const double busy = inside.all() - inside[Stall::kLongScoreboard] - inside[Stall::kLgThrottle] -
                        inside[Stall::kBarrier] - inside[Stall::kDrain];
    const double idle_issue = evidence_.bounds.share_of("issue") * idle_in_region(lines[0].pc) /
                              kernel_.sum_of([&](int pc) { return kernel_.issued(pc); });
    const double busy_share = busy / kernel_.stalls_of().all();
    // Curing it mostly saves more than its own time, such as the test that all warps make.
    const bool is_plain_to_see = idle >= 0.6 && busy_share >= 0.05;
    add("divergence", {lines[0].pc, 0, region},
        below_memory_roof(
            std::max({idle * busy_share, idle_issue, is_plain_to_see ? kLeastGain : 0})),
        fmt::format("divergent branch, under which {:.1f} of 32 lanes are active",
                    kWarpSize * (1 - idle)),
        "regroup the work so that the lanes of a warp take the same path", 6);
  }

  void add_atomics() {
    constexpr double kLeastAtomicsPerAddress = 16;
    const auto contended = [&](int pc) {
      const bool is_contended =
          kernel_.instruction(pc).kind == Kind::kAtomic &&
          (counts(pc).shared.count != 0 ? counts(pc).shared.units >= 4 * counts(pc).shared.count
                                        : atomics_per_address(pc) >= kLeastAtomicsPerAddress);
      return is_contended ? kernel_.stalls[pc].all() : 0;
    };
    for (const Culprit& line : find_culprits(evidence_, contended)) {
      const InstructionCounts& own = counts(line.pc);
      const bool is_shared = own.shared.count != 0;
      const U64 addresses = own.addresses.bytes() / kernel_.instruction(line.pc).access_bytes();
      add("atomics", line, below_memory_roof(evidence_.stall_share(line.has)),
          is_shared ? fmt::format("contended atomics on {}, where {:.0f} lanes take turns",
                                  shared_name(*kernel_.program, kernel_.counts.worst.at(line.pc)),
                                  ratio(own.shared.units, own.shared.count))
                    : fmt::format("contended atomics, {} on {}",
                                  with_commas(static_cast<long long>(own.lanes / kernel_.launches)),
                                  addresses == 1 ? "one address"
                                                 : with_commas(static_cast<long long>(addresses)) +
                                                       " addresses"),
          is_shared ? "add up in registers or by shuffles first"
                    : "add up within the block first, in registers or shared memory, and make one "
                      "atomic for each result",
          7);
    }
  }

  void add_local_memory() {
    const auto is_local = [&](int pc) { return counts(pc).local.count != 0; };
    const std::vector<Culprit> lines =
        find_culprits(evidence_, [&](int pc) { return ratio(counts(pc).local.units, 1); });
    if (!lines.empty()) {
      const U64 warps =
          kernel_.launches * kernel_.shown.grid.count() * kernel_.shown.occupancy.warps_per_block;
      add("local-memory", {lines[0].pc, 0, is_local},
          below_memory_roof(evidence_.stall_share(is_local)),
          "an array in local memory, which each thread accesses " +
              counted(std::llround(std::ceil(ratio(kernel_.counts.total().local.count, warps))),
                      "time"),
          // A barrier with no shared memory suggests a tile that was meant to be shared.
          kernel_.counts.total().shared.count == 0 && kernel_.counts_of(is_barrier()).runs != 0
              ? "each thread has a copy of its own, so declare it __shared__ if it is the block's"
              : "registers cannot be indexed, so unroll its loops until every index is a constant, "
                "or keep it in shared memory",
          7);
    }
  }

  // Doubles that were meant stay doubles for a while. These are made of floats and rounded back.
  void add_double_precision() {
    const auto converts = [&](int pc, int from_bits, int to_bits) {
      const Instruction& code = kernel_.instruction(pc);
      return code.cost.unit == Unit::kConvert && code.mode.source.is_float() &&
             code.mode.type.is_float() && code.mode.source.bits == from_bits &&
             code.mode.type.bits == to_bits;
    };
    const auto is_double = [&](int pc) {
      return kernel_.instruction(pc).cost.unit == Unit::kDouble || converts(pc, 32, 64) ||
             converts(pc, 64, 32);
    };
    const U64 widened = kernel_.counts_of([&](int pc) { return converts(pc, 32, 64); }).runs;
    const U64 rounded = kernel_.counts_of([&](int pc) { return converts(pc, 64, 32); }).runs;
    const std::vector<Culprit> lines = find_culprits(
        evidence_, [&](int pc) { return is_double(pc) ? kernel_.stalls[pc].all() : 0; });
    if (!lines.empty() && widened != 0 && 8 * rounded >= widened) {
      add("double-precision", {lines[0].pc, 0, is_double},
          below_memory_roof(evidence_.stall_share(is_double)),
          "floats are computed in double precision and rounded back",
          "write constants as 0.5f and not 0.5, and call expf, sinf and the like", 4);
    }
  }

  // With one or two, warps wait there only for loads that they would wait for anyway.
  void add_barriers() {
    const Filter is_barrier = this->is_barrier();
    const U64 barriers = kernel_.counts_of(is_barrier).runs;
    const double per_warp = ratio(barriers, kernel_.launches * kernel_.shown.grid.count() *
                                                kernel_.shown.occupancy.warps_per_block);
    constexpr double kLeastShare = 0.25;
    const double share = evidence_.stall_share(is_barrier);
    const std::vector<Culprit> lines = find_culprits(
        evidence_, [&](int pc) { return is_barrier(pc) ? kernel_.stalls[pc].all() : 0; });
    if (!lines.empty() && per_warp > 2 && share >= kLeastShare) {
      add("barriers", {lines[0].pc, 0, is_barrier}, below_memory_roof(share / 2),
          fmt::format("each warp waits at {:.0f} barriers", per_warp),
          "do more between two barriers, use smaller blocks, or exchange within a warp by shuffles",
          4);
    }
  }

 private:
  const InstructionCounts& counts(int pc) const { return kernel_.counts.instructions[pc]; }

  Filter is_barrier() const {
    return [this](int pc) { return kernel_.instruction(pc).kind == Kind::kBarrier; };
  }

  double atomics_per_address(int pc) const {
    return ratio(counts(pc).lanes / kernel_.launches * kernel_.instruction(pc).access_bytes(),
                 counts(pc).addresses.bytes());
  }

  // No cure of these makes a kernel faster than its bytes allow.
  double below_memory_roof(double gain) const {
    return std::min(gain, 1 - evidence_.bounds.moving_share);
  }

  // Until the next busiest resource bounds the kernel.
  double gain_from_idle_l1() const {
    const Bounds& bounds = evidence_.bounds;
    return 1 - (bounds.highest_but("l1") / std::max(bounds.share_of("l1"), 1e-9));
  }

  // A fault whose cure may gain only `most` is still named, but after the others.
  static double doubted(double gain, double most) {
    return std::min(gain, std::max(most, kLeastGain));
  }

  void add(const char* id, const Culprit& culprit, double gain, const std::string& what,
           const std::string& cure, int lab) {
    advice_.push_back(
        {id, evidence_.line_of(culprit.pc), gain,
         fmt::format("{}, ~{} of stalls", what, per_cent(evidence_.stall_share(culprit.has))), cure,
         lab});
  }

  const Evidence& evidence_;
  const KernelProfile& kernel_;
  std::vector<Advice>& advice_;
};

}  // namespace

void add_line_advice(const Evidence& evidence, std::vector<Advice>& advice) {
  Rules rules(evidence, advice);
  rules.add_uncoalesced();
  rules.add_bank_conflicts();
  rules.add_divergence();
  rules.add_atomics();
  rules.add_local_memory();
  rules.add_double_precision();
  rules.add_barriers();
}

}  // namespace warplab::vgpu
