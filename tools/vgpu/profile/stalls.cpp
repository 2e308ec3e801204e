#include "vgpu/profile/stalls.hpp"

#include <algorithm>
#include <numeric>

#include "support/sorting.hpp"
#include "vgpu/ptxas/tensor_costs.hpp"

namespace warplab::vgpu {
namespace {

constexpr std::size_t kMostTracedIssues = 12000;
constexpr std::size_t kMostBlockRuns = 200000;

bool leaves_sm(const MemoryAccess& access) { return (access.global | access.local) != 0; }

// It goes through the MIO queue, as an access to shared memory does.
bool is_queued(const Instruction& instruction) {
  return is_one_of(instruction.cost.unit, Unit::kShuffle, Unit::kSpecialFunction, Unit::kConvert) ||
         is_timed_as_ldmatrix(instruction);
}

// Why the warp cannot go on straight after `instruction`, which is no access to memory.
Stall reason_of_hold(const Instruction& instruction, bool has_jumped) {
  switch (instruction.kind) {
    case Kind::kBarrier:
      return Stall::kBarrier;
    case Kind::kFence:
      return Stall::kMembar;
    case Kind::kSleep:
      return Stall::kSleeping;
    case Kind::kAsync:
      return Stall::kLongScoreboard;
    default:
      break;
  }
  if (instruction.cost.unit == Unit::kControl || instruction.cost.holds_warp) {
    return has_jumped && !instruction.cost.is_short_skip ? Stall::kBranchResolving : Stall::kWait;
  }
  return is_queued(instruction) ? Stall::kMioThrottle : Stall::kMathPipeThrottle;
}

// The model holds a warp until its access has been taken. A GPU has a queue before that, so only a
// warp with several accesses in flight is throttled, and another goes on to wait for the result.
Stall reason_of_memory_hold(const Warp& warp, const Instruction& instruction,
                            const MemoryAccess& access, int in_flight) {
  if (!leaves_sm(access)) {
    return in_flight > 1 && !instruction.cost.holds_warp ? Stall::kMioThrottle
                                                         : Stall::kShortScoreboard;
  }
  if (instruction.kind == Kind::kStore && warp.next().kind == Kind::kExit) {
    return Stall::kDrain;
  }
  constexpr int kMostInQueue = 6;
  if (in_flight <= kMostInQueue) {
    return Stall::kLongScoreboard;
  }
  return instruction.is_texture ? Stall::kTexThrottle : Stall::kLgThrottle;
}

// Why a reader of its result has to wait.
Stall reason_of_result(const Instruction& instruction, const MemoryAccess& access) {
  if (instruction.accesses_memory()) {
    return leaves_sm(access) ? Stall::kLongScoreboard : Stall::kShortScoreboard;
  }
  const bool is_one_step = instruction.cost.issue_slots < 8;
  return is_one_step && is_queued(instruction) ? Stall::kShortScoreboard : Stall::kWait;
}

S64 start_of_waits(const CycleTrace::Issue& issue) {
  return issue.cycle - issue.waits[0].cycles - issue.waits[1].cycles - issue.waits[2].cycles;
}

}  // namespace

double StallCycles::all() const { return std::accumulate(by_reason.begin(), by_reason.end(), 0.0); }

Stall StallCycles::longest() const {
  return static_cast<Stall>(
      std::max_element(by_reason.begin() + static_cast<int>(Stall::kWait), by_reason.end()) -
      by_reason.begin());
}

void StallCycles::add(const StallCycles& other, double weight) {
  for (std::size_t reason = 0; reason < by_reason.size(); ++reason) {
    by_reason[reason] += other.by_reason[reason] * weight;
  }
}

// Schedulers run ahead of each other, so the end is set back to where all have been.
void CycleTrace::add(const Issue& issue) {
  if (start_of_waits(issue) >= end) {
    return;
  }
  issues.push_back(issue);
  if (issues.size() == kMostTracedIssues && end == std::numeric_limits<S64>::max()) {
    stable_sort(issues, [](const Issue& a, const Issue& b) { return a.cycle < b.cycle; });
    end = issues[kMostTracedIssues * 3 / 4].cycle;
    issues.erase(std::remove_if(issues.begin(), issues.end(),
                                [&](const Issue& late) { return start_of_waits(late) >= end; }),
                 issues.end());
  }
}

StallTracker::StallTracker(const Model& model, Timings& timings, bool is_traced)
    : model_(model),
      timings_(timings),
      is_traced_(is_traced),
      warps_(model.architecture->max_warps) {}

void StallTracker::on_warp_start(const Warp& warp, S64 cycle) {
  block_start_ = warp.index() == 0 ? cycle : block_start_;
  ++warps_started_;
  if (live_++ == 0) {
    active_since_ = now_ = std::max(now_, cycle);
  }
  WarpState& state = warps_[warp.slot()];
  state.block_start = block_start_;
  state.accounted = state.resumes = cycle;
  state.in_flight = 0;
  state.producers.assign(warp.launch().program->most_rows, {});
  CycleTrace& trace = timings_.trace;
  if (is_traced_ && cycle < trace.end) {
    trace.sm = warp.block().sm->id;
    state.traced_as = static_cast<U32>(trace.warps.size());
    trace.warps.push_back({warp.slot(), warp.block().number, warp.index(), cycle});
  }
}

std::pair<S64, StallTracker::Cause> StallTracker::last_input(
    const Warp& warp, const std::vector<S64>& scoreboard) const {
  const Instruction& instruction = warp.next();
  std::pair<S64, Cause> last = {0, {Stall::kWait, warp.pc()}};
  const auto consider = [&](Value input, S64 late_cycles) {
    if (input.is_register && scoreboard[input.row] + late_cycles > last.first) {
      last = {scoreboard[input.row] + late_cycles, warps_[warp.slot()].producers[input.row]};
    }
  };
  for (std::size_t i = 0; i < instruction.inputs.size(); ++i) {
    consider(instruction.inputs[i], instruction.inputs[i].late_cycles);
  }
  consider(instruction.predicate, model_.predicate_lead_cycles());
  return last;
}

void StallTracker::set_producer(const Instruction& instruction, WarpState& state,
                                Cause cause) const {
  for (std::size_t i = 0; i < instruction.outputs.size(); ++i) {
    state.producers[instruction.outputs[i].row] = cause;
  }
}

void StallTracker::on_free_step(const Warp& warp, const std::vector<S64>& scoreboard) {
  set_producer(warp.next(), warps_[warp.slot()], last_input(warp, scoreboard).second);
}

void StallTracker::before_issue(const Warp& warp, const std::vector<S64>& scoreboard,
                                S64 stores_sent, S64 cycle) {
  WarpState& state = warps_[warp.slot()];
  const Instruction& instruction = warp.next();
  const auto account = [&](Cause cause, S64 until) {
    const S64 cycles = std::max<S64>(until - state.accounted, 0);
    state.accounted += cycles;
    timings_.by_instruction[cause.pc][cause.reason] += static_cast<double>(cycles);
    return CycleTrace::Wait{cause.reason, cause.pc, cycles};
  };
  const std::pair<S64, Cause> input =
      instruction.kind == Kind::kExit && stores_sent > state.resumes
          ? std::make_pair(stores_sent, Cause{Stall::kDrain, state.last_store})
          : last_input(warp, scoreboard);
  const S64 issue_cycles = S64{instruction.cost.issue_slots} * model_.issue_interval_cycles;
  const CycleTrace::Issue issue = {state.traced_as,
                                   warp.pc(),
                                   is_one_of(instruction.kind, Kind::kBranch, Kind::kExit)
                                       ? warp.active()
                                       : warp.predicated_on(),
                                   cycle,
                                   issue_cycles,
                                   {account(state.held_by, std::min(state.resumes, cycle)),
                                    account(input.second, std::min(input.first, cycle)),
                                    account({Stall::kNotSelected, warp.pc()}, cycle)}};
  account({Stall::kSelected, warp.pc()}, cycle + issue_cycles);
  state.held_by.pc = warp.pc();
  if (input.second.reason != Stall::kWait || instruction.kind == Kind::kBarrier) {
    state.in_flight = 0;
  }
  now_ = std::max(now_, state.accounted);
  if (is_traced_) {
    timings_.trace.add(issue);
  }
}

void StallTracker::after_issue(const Warp& warp, const MemoryAccess& access, MovedBytes moved,
                               S64 resumes) {
  WarpState& state = warps_[warp.slot()];
  const int pc = state.held_by.pc;
  const Instruction& instruction = warp.launch().program->code[pc];
  state.held_by.reason = instruction.accesses_memory()
                             ? reason_of_memory_hold(warp, instruction, access, ++state.in_flight)
                             : reason_of_hold(instruction, warp.pc() != pc + 1);
  state.resumes = resumes;
  set_producer(instruction, state, {reason_of_result(instruction, access), pc});
  if (is_one_of(instruction.kind, Kind::kStore, Kind::kAtomic) && leaves_sm(access)) {
    state.last_store = pc;
  }
  timings_.moved.l2 += moved.l2;
  timings_.moved.dram += moved.dram;
  if (warp.state() != Warp::State::kExited) {
    return;
  }
  active_cycles_ += --live_ == 0 ? now_ - active_since_ : 0;
  if (warp.block().warps.empty() && timings_.blocks.size() < kMostBlockRuns) {
    timings_.blocks.push_back(
        {warp.block().sm->id, warp.block().number, state.block_start, state.accounted});
  }
}

void StallTracker::on_barrier_passed(const Warp& warp, S64 resumes) {
  warps_[warp.slot()].held_by.reason = Stall::kBarrier;
  warps_[warp.slot()].resumes = resumes;
}

}  // namespace warplab::vgpu
