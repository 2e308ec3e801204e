#include "run/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iostream>

#include "course/workspace.hpp"
#include "hardware/architecture.hpp"
#include "hardware/mystery.hpp"
#include "judge/runs.hpp"
#include "run/builder.hpp"
#include "run/checker.hpp"
#include "run/crashes.hpp"
#include "run/kernel_run.hpp"
#include "run/lab_needs.hpp"
#include "run/mystery.hpp"
#include "run/sanitizer.hpp"
#include "run/virtual_gpu.hpp"
#include "support/clock.hpp"
#include "support/errors.hpp"
#include "support/full_disk.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "vgpu/settings.hpp"
#include "warplab/files.hpp"
#include "warplab/kernel_record.hpp"
#include "warplab/plan_digest.hpp"

namespace warplab {
namespace {

constexpr std::size_t kOutputLimitBytes = std::size_t{1} << 20U;

Json ending_with_detail(const char* kind, const std::string& detail) {
  return Json::object({{"kind", kind}, {"detail", detail}});
}

std::string target_of(const Runner& runner, const LabInfo& lab) {
  return (runner.solutions ? "solution-" : "lab-") + lab.id;
}

const char* code_of(const std::string& target) {
  if (starts_with(target, "control-")) {
    return "given";
  }
  return starts_with(target, "solution-") ? "solution" : "student";
}

Command lab_command(const Runner& runner, const LabInfo& lab, const std::string& target,
                    const std::string& folder) {
  Command command = make_command({runner.paths.program(target), "--plan", folder + "/plan.json"});
  command.time_limit_seconds = lab.time_limit_seconds;
  command.output_limit_bytes = kOutputLimitBytes;
  command.file_limit_bytes = 16 * kMaxFileBytes;
  command.environment = runner.environment_for(lab);
  return command;
}

// A run of its own, since the sanitizer spoils every timing.
Json sanitizer_verdict(const Runner& runner, const LabInfo& lab, const std::string& folder,
                       bool finished) {
  if (runner.gpu.is_virtual()) {
    return Json::object({{"status", "skip"},
                         {"message",
                          "The sanitizer needs a real GPU. The virtual one checks every access by "
                          "itself."}});
  }
  Json verdict = sanitize(runner.paths, find_sanitizer(runner.paths),
                          lab_command(runner, lab, target_of(runner, lab), folder),
                          folder + "/sanitized-record.json");
  // A program that dies by itself takes the sanitizer with it, which is not the machine's fault.
  return !finished && verdict["status"].text() == "error" ? verdict.set("status", "skip") : verdict;
}

Outcome launch(const Runner& runner, const LabInfo& lab, const std::string& target,
               const std::string& folder) {
  Command command = lab_command(runner, lab, target, folder);
  command.words.insert(command.words.end(), {"--record", folder + "/record.json"});
  if (runner.gpu.is_virtual()) {
    command.environment.push_back(fmt::format(
        "{}={}", runner.gpu.is_profiled ? vgpu::kProfileVariable : vgpu::kReportVariable,
        account_file(real_path(folder))));
  }
  if (runner.external != nullptr) {
    return runner.external->launch(command, runner.gpu.is_virtual());
  }
  if (!runner.gpu.is_checked) {
    std::cerr << (runner.gpu.is_profiled    ? "Profiling "
                  : runner.gpu.is_virtual() ? "Simulating "
                                            : "Running ")
              << lab.id
              << (runner.gpu.mystery_seed ? " on " + mystery_gpu(*runner.gpu.mystery_seed).id : "")
              << '\n';
  }
  if (runner.gpu.is_virtual()) {
    allow_for_simulation(command, folder + "/plan.json");
  }
  return run_own_program(command);
}

// With this the judge can tell a GPU that was full from a program that asked for too much.
void note_free_memory(const Json& probe_before, const Json& probe_after, Json& ending) {
  if (probe_before.has("free_bytes") && probe_after.has("free_bytes")) {
    ending.set("free_bytes", std::min(probe_before["free_bytes"].wide_integer(),
                                      probe_after["free_bytes"].wide_integer()));
  }
}

Json run_program(const Runner& runner, const LabInfo& lab, const std::string& target,
                 const std::string& folder) {
  const Outcome outcome = launch(runner, lab, target, folder);
  const std::string output = folder + "/output.txt";
  write_text(output, (is_file(output) ? read_raw(output) + "-- Again, without that step\n" : "") +
                         outcome.output);

  const std::string diagnosis = runner.gpu.is_virtual() ? virtual_gpu_messages(outcome.output) : "";
  if (!diagnosis.empty() && outcome.kind == Outcome::Kind::kExit &&
      outcome.value == vgpu::kCannotSimulateStatus) {
    return ending_with_detail("machine_fault", diagnosis);
  }

  Json ending = ending_of(outcome);
  if (!outcome.succeeded()) {
    try {
      note_free_memory(runner.gpu.probe, probe_again(runner.paths, runner.gpu), ending);
    } catch (const MachineError& error) {
      // A program that dies on a GPU which no longer answers the probe is not the student's fault.
      return ending_with_detail("machine_fault", error.what());
    }
  }
  return diagnosis.empty() ? ending : ending.set("detail", diagnosis);
}

bool has_finished(const Json& run) {
  return run["ending"]["kind"].text() == "exit" && run["ending"]["value"].integer() == 0;
}

// Another run, under a checker, may tell why.
bool ended_by_itself(const Json& run) {
  const std::string ending = run["ending"]["kind"].text();
  return ending == "exit" || ending == "signal";
}

std::string reason_to_skip(const Runner& runner, const LabInfo& lab) {
  const std::string reason = why_skipped(runner.paths, lab);
  return reason.empty() && runner.gpu.is_too_old ? runner.gpu.note + ". So does every virtual GPU."
                                                 : reason;
}

// Returns what belongs in run.json. With a `complaint` of the compiler's, nothing runs.
Json run_once(const Runner& runner, const LabInfo& lab, const std::string& target,
              const std::string& folder, const std::optional<std::string>& complaint) {
  const Gpu& gpu = runner.gpu;
  write_text(folder + "/plan.json", runner.plan_for(lab).compact() + "\n");
  Json run = Json::object({{"format", kFormat},
                           {"lab", lab.id},
                           {"code", code_of(target)},
                           {"started", now_in_utc()},
                           {"device", gpu.probe["device"]},
                           {"virtual", gpu.is_virtual()},
                           {"driver", cuda_version_text(gpu.probe["driver_version"].integer())},
                           {"toolkit", runner.paths.cuda_toolkit},
                           {"debug_kernels", runner.paths.debug_kernels}});
  if (!gpu.note.empty()) {
    run.set("note", gpu.note);
  }
  if (const std::string reason = reason_to_skip(runner, lab); !reason.empty()) {
    return run.set("ending", ending_with_detail("skipped", reason));
  }
  if (complaint) {
    return run.set("ending", ending_with_detail("compile_error", *complaint));
  }
  const auto run_again = [&] { return run_program(runner, lab, target, folder); };
  Json ending = run_again();
  if (runner.sanitizes && ended_by_itself(run.set("ending", ending))) {
    run.set("sanitizer", sanitizer_verdict(runner, lab, folder, has_finished(run)));
  }
  if (const Json crashes = run_without_crashing_steps(lab, folder, ending, run_again);
      !crashes.items().empty()) {
    run.set("crashes", crashes);
  }
  if (runner.external != nullptr) {
    run.set("plan_digest", plan_digest(read_document(folder + "/plan.json")));
  }
  if (is_kernel_lab(lab)) {
    run.set("comparison", compare_outputs(runner.paths, lab, folder));
  }
  return run.set("ending", ending);
}

// Stops at a run that does not finish, and returns the first run's run.json.
Json run_on_mystery_gpus(const Runner& chosen, const LabInfo& lab, const std::string& folder,
                         const std::optional<std::string>& complaint) {
  Runner runner = chosen;
  runner.seed = 0;  // The real seed selects the GPUs, so the plan must not reveal it.
  std::vector<Json> runs;
  for (const int seed : mystery_seeds(chosen.seed, lab.mystery_gpus, chosen.gpu.mystery_seed)) {
    const std::string place = run_folder(folder, static_cast<int>(runs.size()) + 1);
    make_folders(place);
    runner.gpu = open_mystery_gpu(chosen.paths, seed, chosen.gpu.watchdog);
    runs.push_back(run_once(runner, lab, target_of(runner, lab), place, complaint));
    if (!has_finished(runs.back())) {
      break;
    }
  }
  for (int number = 2; number <= static_cast<int>(runs.size()); ++number) {
    write_text(run_folder(folder, number) + "/run.json", runs[number - 1].pretty() + "\n");
  }
  return runs[0].set("runs", runs.size()).set("seed", chosen.seed);
}

}  // namespace

Json ending_of(const Outcome& outcome) {
  // In the order of Outcome::Kind.
  constexpr std::array<const char*, 6> kKinds = {"exit",         "signal",       "time_limit",
                                                 "output_limit", "memory_limit", "process_limit"};
  return Json::object(
      {{"kind", kKinds.at(static_cast<std::size_t>(outcome.kind))}, {"value", outcome.value}});
}

Outcome run_own_program(const Command& command) {
  Outcome outcome = run_process(command);
  if (!outcome.succeeded() && tells_of_full_disk(outcome.output)) {
    throw MachineError("The lab could not write its record: No space left on device");
  }
  return outcome;
}

std::vector<std::string> given_targets(const std::vector<LabInfo>& labs) {
  std::vector<std::string> targets;
  for (const LabInfo& lab : labs) {
    targets.push_back("judge-" + lab.id);
    targets.push_back("given-" + lab.id);
  }
  return targets;
}

void remove_run(const std::string& folder) {
  for (const char* file : {"/run.json", "/record.json", "/output.txt"}) {
    remove_file(folder + file);
  }
  remove_file(account_file(folder));
  remove_file(folder + "/" + kOutputsFile);
}

std::optional<std::string> Runner::compile(const LabInfo& lab) const {
  if (external != nullptr) {
    return external->complaint();
  }
  if (!solutions) {
    if (std::optional<std::string> obstacle = stage_sources(paths, lab)) {
      return obstacle;
    }
  }
  return try_build(paths, target_of(*this, lab));
}

// Whole kernels are too large to time every block of. Small ones are sampled too, since the two
// ways of timing keep an L2 each, and the harness's flush must empty the one that counts.
std::vector<std::string> Runner::environment_for(const LabInfo& lab) const {
  std::vector<std::string> environment = gpu.environment;
  if (is_kernel_lab(lab) && gpu.is_virtual() && !gpu.is_checked) {
    environment.push_back(engine_setting("sampled"));
    environment.push_back(fmt::format("{}=0", vgpu::kDetailedWorkVariable));
  }
  return environment;
}

void Runner::run(const LabInfo& lab, const std::string& folder) const {
  if (gpu.mystery_seed) {
    require_made_for_mysteries(lab);
  }
  // run.json is removed first and written last, so an interrupted run never looks complete.
  make_folders(folder);
  for (int number = 1; number <= std::max(lab.mystery_gpus, 1); ++number) {
    remove_run(run_folder(folder, number));
  }
  const std::optional<std::string> complaint =
      reason_to_skip(*this, lab).empty() ? compile(lab) : std::nullopt;
  Json run = is_ordinary(lab) ? run_once(*this, lab, target_of(*this, lab), folder, complaint)
                              : run_on_mystery_gpus(*this, lab, folder, complaint);
  if (checker != nullptr && ended_by_itself(run)) {
    run.set("checker", checker->verdict(*this, lab, folder, run));
  }
  write_text(folder + "/run.json", run.pretty() + "\n");
}

Outcome Runner::run_unjudged(const LabInfo& lab, const std::string& folder,
                             const Json& plan) const {
  write_text(folder + "/plan.json", plan.compact() + "\n");
  return launch(*this, lab, target_of(*this, lab), folder);
}

void Runner::run_control(const LabInfo& lab, const std::string& target,
                         const std::string& folder) const {
  if (external == nullptr) {
    std::cerr << "A timing check did not hold. Trying the course's own code on this GPU.\n";
  }
  build_given(paths, {target});
  make_folders(folder);
  const Runner own = {paths, gpu, false, seed, false};
  write_text(folder + "/run.json",
             run_once(own, lab, target, folder, std::nullopt).pretty() + "\n");
}

}  // namespace warplab
