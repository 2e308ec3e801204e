// What the page draws. A long table is one string of numbers with commas, whose columns the page
// names: as JSON values they would cost more than the simulation.
#include <algorithm>
#include <set>

#include "support/sorting.hpp"
#include "vgpu/profile/profile_json.hpp"

namespace warplab::vgpu {
namespace {

constexpr std::size_t kMostDrawnBlocks = 10000;

void push_all(std::string& table, std::initializer_list<S64> values) {
  for (const S64 value : values) {
    table += table.empty() ? "" : ",";
    table += std::to_string(value);
  }
}

// Of a large grid, only the first SMs.
Json blocks_json(const Model& model, const ShownLaunch& launch) {
  std::vector<BlockRun> runs = block_runs(model, launch);
  stable_sort(runs, [](const BlockRun& a, const BlockRun& b) {
    return std::tie(a.sm, a.start, a.block) < std::tie(b.sm, b.start, b.block);
  });
  if (runs.size() > kMostDrawnBlocks) {
    const auto cut = std::find_if(runs.begin(), runs.end(), [&](const BlockRun& run) {
      return run.sm == runs[kMostDrawnBlocks].sm;
    });
    runs.resize(cut == runs.begin() ? kMostDrawnBlocks : cut - runs.begin());
  }
  std::string rows;
  for (const BlockRun& run : runs) {
    push_all(rows, {run.sm, static_cast<S64>(run.block), run.start, run.end});
  }
  return rows;
}

Json trace_json(const KernelProfile& kernel) {
  const CycleTrace& trace = kernel.shown.trace;
  const S64 origin = kernel.shown.trace_start;
  std::string warps;
  for (const CycleTrace::Resident& warp : trace.warps) {
    push_all(warps, {warp.slot, static_cast<S64>(warp.block), warp.index, warp.start - origin});
  }
  std::string issues;
  std::set<int> pcs;
  S64 end = 0;
  for (const CycleTrace::Issue& issue : trace.issues) {
    push_all(issues, {issue.warp, issue.pc, issue.lanes, issue.cycle - origin, issue.cycles});
    pcs.insert(issue.pc);
    for (const CycleTrace::Wait& wait : issue.waits) {
      push_all(issues, {static_cast<S64>(wait.reason), wait.pc, wait.cycles});
      pcs.insert(wait.pc);
    }
    end = std::max(end, issue.cycle + issue.cycles);
  }
  Json code = Json::object();
  for (const int pc : pcs) {
    const SourceLine line = line_of(*kernel.program, kernel.place_of(pc));
    const Statement* statement = kernel.instruction(pc).statement;
    code.set(std::to_string(pc),
             Json::array({line.file, line.line, statement != nullptr ? statement->opcode : "mov"}));
  }
  return Json::object({{"sm", trace.sm},
                       {"end", std::min(end, trace.end) - origin},
                       {"is_cut_short", trace.end < end},
                       {"warps", warps},
                       {"issues", issues},
                       {"code", code}});
}

}  // namespace

Json request_json(const WorstRequest& request) {
  U64 base = ~U64{0};
  for_each_lane(request.lanes, [&](int lane) {
    base = std::min(base, request.addresses[lane] / kLineBytes * kLineBytes);
  });
  Json offsets = Json::array();
  for (int lane = 0; lane < kWarpSize; ++lane) {
    const U64 offset = request.addresses[lane] - (request.space == Space::kGlobal ? base : 0);
    offsets.push((request.lanes & lane_bit(lane)) != 0 ? Json(offset) : Json());
  }
  return Json::object({{"space", request.space == Space::kGlobal   ? "global"
                                 : request.space == Space::kShared ? "shared"
                                                                   : "local"},
                       {"block", request.block},
                       {"warp", request.warp},
                       {"bytes", request.bytes},
                       {"units", request.cost.units},
                       {"ideal", request.cost.ideal_units},
                       {"offsets", offsets}});
}

Json launch_detail_json(const Model& model, const KernelProfile& kernel) {
  return Json::object({{"cycles", kernel.shown.cycles},
                       {"is_sampled", !kernel.shown.block_work.empty()},
                       {"blocks", blocks_json(model, kernel.shown)},
                       {"trace", trace_json(kernel)}});
}

Json program_detail_json(const Model& model, const ProgramProfile& program) {
  std::map<const Program*, int> numbers;
  Json names = Json::array();
  for (const KernelProfile& kernel : program.kernels) {
    if (numbers.emplace(kernel.program, numbers.size()).second) {
      names.push(kernel.name);
    }
  }
  Json tasks = Json::array();
  for (const TaskRun& run : program.tasks) {
    tasks.push(
        Json::array({run.kind, run.stream, run.start, run.end,
                     run.program != nullptr ? Json(numbers.at(run.program)) : Json(run.bytes)}));
  }
  Json stalls = Json::array();
  for (const StallName& stall : kStallNames) {
    stalls.push(Json::array({stall.id, stall.meaning}));
  }
  const Architecture& sm = *model.architecture;
  const double gflops_per_lane = 2.0 * model.sm_count * model.clock_khz / 1e6;
  return Json::object({{"clock_khz", model.clock_khz},
                       {"sm_count", model.sm_count},
                       {"schedulers", sm.warp_schedulers},
                       {"shared_banks", model.shared_banks},
                       {"dram_gb_per_s", model.dram_gb_per_s},
                       {"fp32_gflops", rounded(gflops_per_lane * sm.fp32_lanes)},
                       {"fp64_gflops", rounded(gflops_per_lane * sm.fp64_lanes)},
                       {"stalls", stalls},
                       {"kernel_names", names},
                       {"tasks", tasks},
                       {"tasks_left_out", program.tasks_left_out}});
}

}  // namespace warplab::vgpu
