#include "grade/run/grader.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <chrono>
#include <random>
#include <thread>

#include "grade/lists.hpp"
#include "grade/run/sandboxed_lab.hpp"
#include "hardware/mystery.hpp"
#include "report/profile_report.hpp"
#include "run/checker.hpp"
#include "run/control.hpp"
#include "run/lab_profile.hpp"
#include "run/mystery.hpp"
#include "run/runner.hpp"
#include "run/runners.hpp"
#include "support/errors.hpp"
#include "support/folder_lock.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr int kAttempts = 3;
constexpr unsigned kSeeds = 1000000000;

// Drawn only now, so that no submission can have been made for it.
int secret_seed() { return static_cast<int>(std::random_device()() % kSeeds); }

SandboxRules rules_for(const Grading& grading, const BuildContext& context) {
  SandboxRules rules;
  rules.kind = sandbox_named(grading.options.sandbox.kind);
  rules.supervisor = context.supervisor();
  rules.memory_mib = grading.options.sandbox.memory_limit_mib.value_or(kDefaultMemoryMib);
  rules.visibility.shown = context.paths_to_show();
  for (const std::string& path : grading.options.sandbox.shown) {
    rules.visibility.shown.push_back(real_path(path));
  }
  rules.visibility.hidden = {grading.paths.course,          grading.paths.workspace,
                             grading.paths.build,           grading.out,
                             grading.options.intake.source, grading.options.private_folder,
                             "/usr/share/warplab",          "/usr/local/share/warplab"};
  rules.visibility.hidden.push_back(grading.options.gradebook);
  rules.visibility.hidden.push_back(grading.options.intake.roster);
  return rules;
}

// In /tmp whatever TMPDIR says, so that all users' commands meet there.
std::string lock_folder(const Gpu& gpu) {
  if (gpu.is_virtual()) {
    return "";
  }
  const std::string folder =
      "/tmp/warplab-gpu-" + (gpu.probe.has("bus_address") ? gpu.probe["bus_address"].text() : "0");
  const mode_t before = umask(022);
  mkdir(folder.c_str(), 0755);
  umask(before);
  return folder;
}

// Calls `attempt` until it returns true, and lets only the last one's exception through.
template <typename Attempt>
void retry(const Attempt& attempt) {
  for (int count = 1; count < kAttempts; ++count) {
    try {
      if (attempt()) {
        return;
      }
    } catch (const MachineError&) {  // NOLINT(bugprone-empty-catch): the last attempt reports.
    }
    std::this_thread::sleep_for(std::chrono::seconds(count));
  }
  attempt();
}

// No score depends on it. Kernels that read the clock are slow on purpose, and are left out.
std::string profile_for_feedback(const Runner& runner, const LabInfo& lab,
                                 const std::string& results) try {
  Json profile = profile_lab(on_virtual_gpu(runner, lab), lab, results + "/profile").profile;
  const std::vector<Json> launches = filtered(
      profile["launches"].items(), [](const Json& one) { return !one["reads_clock"].boolean(); });
  const ProfileReport report = {profile.set("launches", json_array(launches)), lab.id, {}, true};
  return launches.empty() ? "" : head(profile_text(report), 400, 400);
} catch (const std::runtime_error&) {
  return "";
}

}  // namespace

Grader::Grader(const Grading& grading)
    : grading_(grading),
      context_(grading.paths, grading.labs),
      rules_(rules_for(grading, context_)) {
  require_sandbox(rules_);
  for (const GpuChoice& choice : grading.gpus) {
    try {
      gpus_.push_back(open_gpu(grading.paths, choice, 0, grading.options.watchdog));
    } catch (const MachineError& error) {
      throw MachineError(fmt::format(
          "{}{}", error.what(),
          choice.is_real() ? "\nTo grade on a virtual GPU, name one: --gpu gtx-970" : ""));
    }
  }
}

Graded Grader::grade(const LabInfo& lab, const std::string& sources, const std::string& results,
                     bool profiles) const {
  std::optional<SandboxedLab> program;
  retry([&] {
    program.emplace(
        grading_.paths, context_, rules_, lab, sources,
        grading_.options.sandbox.compile_limit_seconds.value_or(kDefaultCompileSeconds));
    return true;
  });
  Checker checker;
  const auto run_on = [&](const std::function<Gpu(int)>& gpu_for, const std::string& place) {
    LabResult result = {};
    retry([&] {
      const int seed = secret_seed();
      const Runner runner = {grading_.paths, gpu_for(seed), false,   seed,
                             false,          &*program,     &checker};
      // Held through the control run, and the probe that follows a program which did not end well.
      const FolderLock lock(lock_folder(runner.gpu), FolderLock::Waiting::kQuietly);
      result = run_and_judge(runner, grading_.judging_paths(lab), lab, results, place);
      return result.status() != Status::kError;
    });
    return result;
  };
  if (lab.mystery_gpus > 0) {
    const LabResult result = run_on(
        [&](int seed) {
          return open_mystery_gpu(grading_.paths, mystery_seeds(seed, 1, std::nullopt).at(0),
                                  grading_.options.watchdog);
        },
        "");
    return {{{result.mystery_gpus.at(0), result}}, ""};
  }
  std::vector<GradedRun> runs;
  std::vector<std::string> places;
  for (std::size_t i = 0; i < gpus_.size(); ++i) {
    places.push_back(gpus_.size() == 1 ? "" : place_of(grading_.gpus[i], places));
    runs.push_back({grading_.gpus[i].name,
                    run_on([&](int seed) { return with_seed(gpus_[i], seed); }, places[i])});
  }
  // A program that did not finish would only meet its limit again.
  const bool has_finished = !any_of(runs[0].result.checks, [](const CheckResult& check) {
    return check.step == 0 && check.status > Status::kPass;
  });
  if (!profiles || !has_finished || !program) {
    return {runs, ""};
  }
  const Runner runner = {grading_.paths, with_seed(gpus_[0], 1), false, 1, false, &*program};
  return {runs, profile_for_feedback(runner, lab, results)};
}

std::optional<std::string> Grader::gpu_fault() const {
  for (const Gpu& gpu : gpus_) {
    const FolderLock lock(lock_folder(gpu), FolderLock::Waiting::kQuietly);
    if (auto fault = gpu.is_virtual() ? std::nullopt : find_fault(grading_.paths, gpu)) {
      return fault;
    }
  }
  return std::nullopt;
}

}  // namespace warplab
