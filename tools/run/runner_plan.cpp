// The plan that a Runner gives a lab's program.
#include <fmt/core.h>

#include "course/workspace.hpp"
#include "run/kernel_run.hpp"
#include "run/runner.hpp"
#include "support/errors.hpp"

namespace warplab {

Json Runner::plan_for(const LabInfo& lab) const {
  const std::string own = paths.course + "/" + lab_file(lab, plan_name(lab));
  const Outcome outcome = run_process(
      make_command({paths.program("judge-" + lab.id), "--plan", own, std::to_string(seed)}));
  if (!outcome.succeeded()) {
    throw UsageError(fmt::format("Cannot plan {}: {}", lab.id, outcome.output));
  }
  return fit_to_gpu(lab, Json::parse(outcome.output, "the plan"), true);
}

Json Runner::fit_to_gpu(const LabInfo& lab, Json plan, bool may_shrink) const {
  if (is_kernel_lab(lab)) {
    plan = fit_kernel_plan(plan, paths, gpu, may_shrink);
  }
  const auto replace_keys = [&](const char* condition) {
    const Json values = plan.has(condition) ? plan[condition] : Json::object();
    for (const std::string& key : values.keys()) {
      plan.set(key, values[key]);
    }
  };
  if (may_shrink && gpu.is_virtual()) {
    replace_keys("when_simulated");
  }
  if (may_shrink && gpu.is_steady) {
    replace_keys("when_steady");
  }
  if (gpu.is_checked) {
    plan.set("prints_steps", true);
  }
  return plan.set("device", gpu.ordinal);
}

}  // namespace warplab
