#include "run/kernel_run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "hardware/architecture.hpp"
#include "run/lab_needs.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"
#include "warplab/kernel_record.hpp"

namespace warplab {

Json fit_kernel_plan(Json plan, const Paths& paths, const Gpu& gpu, bool may_shrink) {
  const Json device = gpu.probe["device"];
  plan.set("sm_count", device["sm_count"])
      .set("usable_capability",
           std::min(capability_number(device["major"].integer(), device["minor"].integer()),
                    highest_target(paths)));
  if (may_shrink && gpu.is_virtual()) {
    plan.set("times_small", true);
  }
  if (gpu.is_checked || gpu.is_profiled) {
    plan.set("purpose", gpu.is_checked ? "count" : "profile");
  }
  return gpu.is_steady ? plan.set("rounds", 1) : plan;
}

std::string sizes_of_calls(const Json& plan) {
  const KernelPlan read(plan, 0);
  std::vector<std::string> sizes;
  std::vector<std::string> named;
  for (const Entry& entry : read.entries) {
    for (const Case& call : read.calls_of(entry)) {
      if (const std::string text = call.text(read.sm_count); !text.empty()) {
        sizes.push_back(text);
        named.push_back(fmt::format("{} is called with {}.\n", entry.name, text));
      }
    }
  }
  const bool are_alike = sizes.size() > 1 && sizes.size() == read.entries.size() &&
                         std::equal(sizes.begin() + 1, sizes.end(), sizes.begin());
  return are_alike ? fmt::format("Each function is called with {}.\n", sizes[0]) : join(named, "");
}

Json compare_outputs(const Paths& paths, const LabInfo& lab, const std::string& folder) {
  Command command = make_command({paths.program("judge-" + lab.id), "--compare", folder});
  command.time_limit_seconds = 600;
  const Outcome outcome = run_process(command);
  remove_file(folder + "/" + kOutputsFile);
  if (!outcome.succeeded()) {
    throw UsageError(fmt::format("Cannot compare the outputs of {}: {}", lab.id,
                                 outcome.output.empty()
                                     ? lab.reference + " crashed, or did not end."
                                     : head(outcome.output, 4, 300)));
  }
  // The reference may have printed something first.
  return Json::parse(split(outcome.output, '\n').back(), "the comparison");
}

}  // namespace warplab
