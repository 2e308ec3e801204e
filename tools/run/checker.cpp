#include "run/checker.hpp"

#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "judge/runs.hpp"
#include "run/crashes.hpp"
#include "run/findings.hpp"
#include "run/kernel_run.hpp"
#include "run/virtual_gpu.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "vgpu/settings.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// Millions of units of work. A checked launch is slow, and none of a small plan comes near this.
constexpr int kCheckerWatchdog = 20;

constexpr const char* kStoppedByWatchdog = "A watchdog stopped a kernel.";

// Throws if there is no library or no model. Counters need an engine that imitates ptxas.
Gpu open_checker_gpu(const Paths& paths, const LabInfo& lab, std::optional<int> watchdog) {
  Gpu gpu = open_without_probe(paths, find_virtual_gpu(paths, checker_model_file(paths)), 0,
                               watchdog.value_or(kCheckerWatchdog));
  if (!is_file(fmt::format("{}/lib/{}", paths.build, vgpu::kLibrary))) {
    throw MachineError("The virtual GPU is not built.");
  }
  gpu.environment.insert(
      gpu.environment.end(),
      {fmt::format("{}={}", vgpu::kEngineVariable, is_kernel_lab(lab) ? "sampled" : "untimed"),
       fmt::format("{}={}", vgpu::kCountersVariable, is_kernel_lab(lab) ? "1" : ""),
       fmt::format("{}=on", vgpu::kChecksVariable), student_files_setting(lab.sources)});
  gpu.is_checked = true;
  return gpu;
}

// The library's reason is the last thing that it says.
std::string why_unfinished(const Outcome& outcome) {
  if (outcome.kind == Outcome::Kind::kTimeLimit) {
    return fmt::format("It was still running after {} s.", outcome.value);
  }
  if (outcome.kind != Outcome::Kind::kExit) {
    return "It crashed, or passed a limit.";
  }
  const std::size_t last = outcome.output.rfind(
      outcome.value == vgpu::kCannotSimulateStatus ? vgpu::kMessagePrefix : "error: ");
  return last == std::string::npos ? fmt::format("It exited with status {}.", outcome.value)
                                   : head(split(outcome.output.substr(last), '\n').at(0), 1, 300);
}

// What the program's runs show: the first, and one more after each step that stopped.
class CheckedRuns {
 public:
  CheckedRuns(const Runner& runner, const LabInfo& lab, std::string folder)
      : runner_(runner), lab_(lab), folder_(std::move(folder)) {}

  // Follows the plan.json that is in the folder, and returns the ending.
  Json run() {
    const Outcome outcome =
        runner_.run_unjudged(lab_, folder_, read_document(folder_ + "/plan.json"));
    const Json record = unfinished_record(lab_, folder_);
    // The small plan may spoil a loop that is right, so a stopped kernel is no finding.
    const bool is_stopped = met_watchdog(record);
    const bool has_report = is_stopped || add_findings(outcome);
    const bool cannot_simulate =
        outcome.kind == Outcome::Kind::kExit && outcome.value == vgpu::kCannotSimulateStatus;
    const int step = cannot_simulate || record.is_null() ? 0 : record["step"].integer();
    last_failure_ = is_stopped             ? kStoppedByWatchdog
                    : !outcome.succeeded() ? why_unfinished(outcome)
                    : !has_report          ? "It left no report."
                                           : "";
    first_failure_ = first_failure_.empty() ? last_failure_ : first_failure_;
    if (step != 0) {
      stops_.set(std::to_string(step), last_failure_);
    }
    return cannot_simulate ? Json::object({{"kind", "machine_fault"}}) : ending_of(outcome);
  }

  Json verdict() const {
    Json verdict = Json::object({{"findings", findings_}});
    if (!is_kernel_lab(lab_)) {
      return findings_.items().empty() && !first_failure_.empty()
                 ? unfinished_verdict(first_failure_)
                 : verdict;
    }
    verdict.set("stops", stops_).set("sm_count", runner_.gpu.probe["device"]["sm_count"]);
    return last_failure_.empty()
               ? verdict.set("comparison", compare_outputs(runner_.paths, lab_, folder_))
               : verdict.set("unfinished", last_failure_);
  }

 private:
  bool add_findings(const Outcome& outcome) try {
    const Json report = read_document(account_file(folder_));
    for (const Json& finding : students_findings(lab_, report, outcome.output).items()) {
      if (known_.insert(finding.compact()).second) {
        findings_.push(finding);
      }
    }
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }

  const Runner& runner_;
  const LabInfo& lab_;
  std::string folder_;
  Json findings_ = Json::array();
  std::set<std::string> known_;
  Json stops_ = Json::object();  // Why each step stopped, by its number.
  std::string first_failure_;
  std::string last_failure_;
};

Json run_checker(Runner runner, const LabInfo& lab, const std::string& lab_folder,
                 const Json& run) {
  if (met_watchdog(unfinished_record(lab, lab_folder))) {
    return unfinished_verdict(kStoppedByWatchdog);
  }
  try {
    runner.gpu = open_checker_gpu(runner.paths, lab, runner.gpu.watchdog);
  } catch (const std::runtime_error& error) {
    return unfinished_verdict(head(error.what(), 4, 300));
  }
  runner.seed = 0;
  Json hangs = Json::array();
  for (const Json& crash : run.has("crashes") ? run["crashes"].items() : std::vector<Json>()) {
    if (is_hang(crash)) {
      hangs.push(crash["record"]["step"]);
    }
  }
  const ScratchFolder folder(lab_folder + "/checker");
  write_text(folder.path() + "/plan.json", runner.plan_for(lab).set("skip_steps", hangs).compact());
  CheckedRuns runs(runner, lab, folder.path());
  Json ending = runs.run();
  run_without_crashing_steps(lab, folder.path(), ending, [&] { return runs.run(); });
  return runs.verdict();
}

}  // namespace

std::string checker_model_file(const Paths& paths) {
  return paths.course + "/tools/run/checker_gpu.json";
}

const Json& Checker::verdict(const Runner& runner, const LabInfo& lab, const std::string& folder,
                             const Json& run) {
  if (!verdict_) {
    verdict_ = run_checker(runner, lab, folder, run);
  }
  return *verdict_;
}

}  // namespace warplab
