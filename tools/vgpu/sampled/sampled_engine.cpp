#include "vgpu/sampled/sampled_engine.hpp"

#include <algorithm>
#include <utility>

#include "support/sorting.hpp"
#include "vgpu/sampled/independence.hpp"
#include "vgpu/sampled/sample.hpp"
#include "vgpu/untimed/block_runner.hpp"

namespace warplab::vgpu {
namespace {

constexpr std::size_t kMostTargets = 32;
constexpr U64 kLeastWorkOfWarp = 8;

// A copy of a grid whose blocks leave no trace, and that the device's observers do not see.
struct Replay {
  Replay(const Grid& original, ScratchPool& pool, const Snapshots& earlier) {
    grid.launch = original.launch;
    grid.occupancy = original.occupancy;
    grid.launch.work = 0;
    grid.launch.overrides = {&observers, &printed, nullptr};
    observers.add(std::make_unique<DryRun>(pool, earlier));
  }

  Observers observers;
  std::string printed;
  Grid grid;
};

}  // namespace

SampledEngine::SampledEngine(const Model& model, const EngineOptions& options)
    : TimedEngine(model, options), sm_(make_sm_state(model.sm_ids.front(), 0)), traffic_(model) {}

void SampledEngine::add(Grid& grid) {
  new_grids_.push_back(&grid);
  has_seen_priority_ |= grid.priority != 0;
}

void SampledEngine::finish_a_grid() {
  stable_sort(new_grids_, [](const Grid* a, const Grid* b) { return a->start < b->start; });
  for (Grid* grid : new_grids_) {
    if (should_sample(*grid)) {
      sampled_grids_.push_back(grid);
    } else {
      TimedEngine::add(*grid);
    }
  }
  new_grids_.clear();
  if (sampled_grids_.empty()) {
    return TimedEngine::finish_a_grid();
  }
  Grid& grid = *sampled_grids_.front();
  sampled_grids_.pop_front();
  run_sampled(grid);
}

bool SampledEngine::should_sample(const Grid& grid) {
  // A sampled launch has the GPU to itself. Beside others that is about right only if it fills the
  // GPU, and none may push in.
  const bool is_alone = new_grids_.size() == 1 && sampled_grids_.empty() && is_idle();
  const bool fills_gpu =
      grid.launch.grid.count() >= U64{1} * model().sm_count * grid.occupancy.blocks();
  const bool may_have_gpu = is_alone || (fills_gpu && !has_seen_priority_);
  if (!model().is_steady() || !may_have_gpu || !has_independent_blocks(*grid.launch.program)) {
    return false;
  }
  U64& done = detailed_work_[grid.launch.program];
  U64 estimate = 0;
  if (done >= options().detailed_work ||
      has_work_over(grid, options().detailed_work - done, estimate)) {
    return true;
  }
  done += estimate;
  return false;
}

// Judged by a dry run of the block in the middle.
bool SampledEngine::has_work_over(const Grid& grid, U64 limit, U64& estimate) {
  const U64 blocks = grid.launch.grid.count();
  if (blocks > limit / (kLeastWorkOfWarp * grid.occupancy.warps_per_block)) {
    return true;
  }
  const Snapshots none;
  Replay replay(grid, pools_.copies, none);
  BlockRunner runner(replay.grid.launch, sm_, {}, [&] {
    if (replay.grid.launch.work * blocks > limit) {
      throw Doubt();
    }
  });
  try {
    runner.run(blocks / 2);
  } catch (const Doubt&) {        // NOLINT(bugprone-empty-catch): it has done enough to tell.
  } catch (const KernelFault&) {  // NOLINT(bugprone-empty-catch): the real run will report it.
  }
  estimate = replay.grid.launch.work * blocks;
  return estimate > limit;
}

void SampledEngine::run_sampled(Grid& grid) {
  std::unique_ptr<Ledger> ledger;
  traffic_.start(grid.launch);
  Census census = execute(grid, ledger);
  const S64 start = std::max(grid.start, free_from_);
  const SampledTime time = time_of(grid, census, *ledger);
  grid.end = free_from_ = start + time.cycles;
  if (grid.watcher != nullptr) {
    grid.watcher->on_sampled(census.block_work, census.traffic.dram_bytes(), start, time);
  }
  grid.dispatched = grid.finished = grid.launch.grid.count();
  traffic_ = std::move(census.traffic);
}

// Tries the fastest plan first.
Census SampledEngine::execute(Grid& grid, std::unique_ptr<Ledger>& ledger) {
  Launch& launch = grid.launch;
  Screening* screening = launch.device->screening;
  Screening::Need need = launch.device->observers.watch_instructions_or_accesses()
                             ? Screening::Need::kChecks
                             : Screening::Need::kNothing;
  need = screening != nullptr ? screening->need_of(launch) : need;
  const Screening* screens = need == Screening::Need::kScreens ? screening : nullptr;
  for (U32 threads = options().host_threads; need != Screening::Need::kChecks; threads = 1) {
    try {
      Census census = execute(launch, {threads, screens, false, grid.watcher}, ledger);
      if (screening != nullptr) {
        ledger->for_each_written([&](const Allocation& allocation, U64 offset, U64 bytes) {
          screening->on_written(allocation, offset, bytes);
        });
      }
      return census;
    } catch (const NeedsOneThread&) {
      need = threads == 1 ? Screening::Need::kChecks : need;
    } catch (const Doubt&) {
      need = screens != nullptr ? Screening::Need::kChecks : need;
    }
  }
  return execute(launch, {1, nullptr, true, grid.watcher}, ledger);
}

// Which allocations a launch writes shows only as it runs.
Census SampledEngine::execute(Launch& launch, Attempt::Plan plan, std::unique_ptr<Ledger>& ledger) {
  for (Ledger::Targets targets; targets.size() <= kMostTargets;) {
    ledger.reset();  // The next one takes its memory from the pools.
    ledger = std::make_unique<Ledger>(pools_, plan.is_final() ? nullptr : &targets);
    try {
      return Attempt(launch, plan, *ledger, traffic_, sm_, options()).run();
    } catch (const NewTarget& target) {
      targets[target.allocation] = target.cell_bytes;
    }
  }
  throw Doubt();
}

SampledTime SampledEngine::time_of(const Grid& grid, const Census& census, const Ledger& ledger) {
  const std::optional<S64> known = known_times_.find(grid.launch, census);
  if (known && (grid.watcher == nullptr || !grid.watcher->needs_replay())) {
    ++reused_timings_;
    return {*known};
  }
  Replay replay(grid, pools_.copies, ledger.snapshots());
  replay.grid.watcher = grid.watcher;
  SampledTime time = time_by_sample(model(), sm_, replay.grid, census);
  if (known) {
    time.cycles = *known;  // A profiler changes no time.
  } else {
    known_times_.add(grid.launch, census, time.cycles);
  }
  return time;
}

}  // namespace warplab::vgpu
