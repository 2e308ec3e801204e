#include "grade/run/grading.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "course/workspace.hpp"
#include "grade/lists.hpp"
#include "grade/run/build_context.hpp"
#include "grade/run/private_invariants.hpp"
#include "run/builder.hpp"
#include "run/checker.hpp"
#include "run/control.hpp"
#include "run/gpu.hpp"
#include "run/usable_labs.hpp"
#include "support/bytes.hpp"
#include "support/errors.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::vector<GpuChoice> gpus_for(const Paths& paths, const GradeOptions& options,
                                const Policy& policy) {
  std::vector<GpuChoice> gpus;
  for (const GpuChoice& named :
       resolve_gpus(paths, options.gpus.empty() ? policy.gpus : options.gpus)) {
    if (named.mystery_seed()) {
      throw UsageError("Grading draws its own mystery GPUs, in secret. Name another than " +
                       named.name);
    }
    // A grade must not depend on whether the GPU happened to work that day.
    const GpuChoice gpu = named.is_auto() ? real_choice(0) : named;
    if (!any_of(gpus, [&](const GpuChoice& other) { return other.name == gpu.name; })) {
      gpus.push_back(gpu);
    }
  }
  return gpus.empty() ? std::vector<GpuChoice>{real_choice(0)} : gpus;
}

// Of all that the lab's verdicts depend on, except the student's code.
std::string setup_fingerprint(const Grading& grading, const LabInfo& lab) {
  const GradeOptions& options = grading.options;
  std::string all =
      fmt::format("{} {} {} {} {} {} {}", context_fingerprint(grading.paths, lab),
                  file_fingerprint(grading.judging_paths(lab).program("judge-" + lab.id)),
                  file_fingerprint(grading.paths.course + "/" + lab_file(lab, plan_name(lab))),
                  lab.time_limit_seconds, options.watchdog.value_or(-1),
                  options.sandbox.memory_limit_mib.value_or(kDefaultMemoryMib),
                  options.sandbox.compile_limit_seconds.value_or(kDefaultCompileSeconds));
  if (const std::string model = checker_model_file(grading.paths); is_file(model)) {
    all += " " + file_fingerprint(model);
  }
  if (lab.mystery_gpus > 0) {
    return all + fmt::format(" {}", lab.mystery_gpus);
  }
  for (const std::string& gpu : names_of(grading.gpus)) {
    all += fmt::format(" {} {}", gpu, is_file(gpu) ? file_fingerprint(gpu) : "");
  }
  return all;
}

std::string code_fingerprint(const std::string& folder, const LabInfo& lab) {
  std::string all;
  for (const std::string& name : lab.sources) {
    all += text_fingerprint(read_bytes(folder + "/" + lab_file(lab, name)).value_or(""));
  }
  return all;
}

// Lists each lab that has sources but no up-to-date verdict. With `invalidates`, a blank verdict
// replaces the saved one.
std::vector<Job> find_outdated(const Grading& grading, const std::vector<Student>& students,
                               bool invalidates) {
  std::vector<Job> jobs;
  std::map<std::string, std::string> fingerprints;
  for (const LabInfo& lab : grading.labs) {
    fingerprints[lab.id] = setup_fingerprint(grading, lab);
  }
  for (const Student& student : students) {
    for (const LabInfo& lab : grading.labs) {
      const Job job = {student.key, lab.id};
      const std::optional<GradedLab> saved = saved_for(grading, job);
      if (!saved || !saved->hand_in.problem.empty()) {
        continue;
      }
      const std::string fingerprint =
          text_fingerprint(fingerprints[lab.id] + code_fingerprint(job_folder(grading, job), lab));
      if (saved->fingerprint == fingerprint && !is_unfinished(*saved) &&
          !(invalidates && grading.options.regrade)) {
        continue;
      }
      jobs.push_back(job);
      if (invalidates) {
        save_graded(job_folder(grading, job), {saved->hand_in, {}, "", fingerprint, ""});
      }
    }
  }
  return jobs;
}

}  // namespace

Paths Grading::judging_paths(const LabInfo& lab) const {
  Paths judging = paths;
  judging.build += has_private_invariants(options.private_folder, lab.id) ? "/private" : "";
  return judging;
}

const LabInfo& Grading::lab(const std::string& id) const {
  const auto found =
      std::find_if(labs.begin(), labs.end(), [&](const LabInfo& lab) { return lab.id == id; });
  if (found == labs.end()) {
    throw UsageError(id + " is not among the labs that are being graded.");
  }
  return *found;
}

bool Grading::uses_real_gpu() const {
  return any_of(gpus, [](const GpuChoice& gpu) { return gpu.is_real(); });
}

Grading read_grading(const Paths& paths, const GradeOptions& options) {
  const std::vector<LabInfo> course = read_labs(paths.course);
  Grading grading = {paths,
                     options,
                     read_policy(paths.course),
                     "",
                     choose_labs(course, options.labs),
                     {},
                     std::chrono::steady_clock::time_point::max()};
  for (LabInfo& lab : grading.labs) {
    lab.time_limit_seconds = options.time_limit_seconds.value_or(lab.time_limit_seconds);
  }
  grading.paths.is_built = options.no_build || options.slurm.task;
  grading.gpus = gpus_for(paths, options, grading.policy);
  if (!any_of(grading.labs, is_ordinary)) {
    grading.gpus.clear();
  }
  if (options.stop_after_seconds) {
    grading.deadline =
        std::chrono::steady_clock::now() + std::chrono::seconds(*options.stop_after_seconds);
  }
  check_private_folder(options.private_folder, course);
  return grading;
}

void build_grading(Grading& grading) {
  require_toolkit(grading.paths);
  if (!grading.paths.is_built) {
    require_whole(grading.paths.course, grading.labs);
    std::vector<std::string> targets = context_targets(grading.labs);
    for (const LabInfo& lab : grading.labs) {
      if (const std::optional<std::string> control = control_target(grading.paths, lab)) {
        targets.push_back(*control);
      }
    }
    build_given(grading.paths, targets);
    build_private_judges(grading.paths, grading.options.private_folder, grading.labs);
    grading.paths.is_built = true;
  }
}

bool is_unfinished(const GradedLab& graded) {
  const auto has_error = [](const GradedRun& run) { return run.result.status() == Status::kError; };
  return graded.hand_in.problem.empty() && (graded.runs.empty() || any_of(graded.runs, has_error));
}

std::string job_folder(const Grading& grading, const Job& job) {
  return student_folder(grading.out, {job.student, "", "", false});
}

std::optional<GradedLab> saved_for(const Grading& grading, const Job& job) {
  return load_undamaged(job_folder(grading, job), grading.lab(job.lab));
}

std::vector<Job> invalidate_outdated(const Grading& grading, const std::vector<Student>& students) {
  return find_outdated(grading, students, true);
}

std::vector<Job> outdated(const Grading& grading, const std::vector<Student>& students) {
  return find_outdated(grading, students, false);
}

void record_fault(const Grading& grading, const Job& job, const std::string& fault) {
  std::optional<GradedLab> graded = saved_for(grading, job);
  if (graded && graded->runs.empty() && graded->fault.empty()) {
    graded->fault = fault;
    save_graded(job_folder(grading, job), *graded);
  }
}

}  // namespace warplab
