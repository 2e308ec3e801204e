#include "grade/run/local.hpp"

#include <fmt/core.h>

#include <iostream>

#include "course/pristine.hpp"
#include "grade/lists.hpp"
#include "grade/records/score.hpp"
#include "grade/run/grader.hpp"
#include "grade/run/workers.hpp"
#include "run/builder.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// A handout has no solutions, but its starters too must compile and run.
void check_reference(const Grading& grading, const Grader& grader, const LabInfo& lab) {
  const std::string solution = grading.paths.course + "/solutions/" + lab.id;
  const bool has_solution = is_folder(solution);
  const std::string sources =
      has_solution ? solution : pristine_folder(grading.paths.course, lab.id);
  const PrivateFolder results;
  for (const GradedRun& run : grader.grade(lab, sources, results.path() + "/", false).runs) {
    for (const CheckResult& check : run.result.checks) {
      if (check.status > Status::kPass && (has_solution || check.status != Status::kTodo)) {
        throw MachineError(fmt::format("On {}, \"{}\" does not hold:\n{}", run.gpu, check.name,
                                       head(check.message, 12, 200)));
      }
    }
  }
}

// A tool that the sandbox lacks, or a wrong private invariant, would otherwise fail everyone.
void check_references(const Grading& grading, const Grader& grader, const std::vector<Job>& jobs) {
  const std::vector<LabInfo> labs = filtered(grading.labs, [&](const LabInfo& lab) {
    return any_of(jobs, [&](const Job& job) { return job.lab == lab.id; });
  });
  std::string failure;
  run_in_parallel(
      {labs.size(), build_jobs(grading.paths), grading.deadline,
       [&](std::size_t i) { check_reference(grading, grader, labs[i]); },
       [&](std::size_t i, const std::string& fault) {
         if (!fault.empty()) {
           failure = fmt::format(
               "The course's own code for {} does not pass here, so nobody was graded.\n{}",
               labs[i].id, fault);
         }
         return failure.empty();
       }});
  if (!failure.empty()) {
    throw MachineError(failure);
  }
}

void grade_job(const Grading& grading, const Grader& grader, const Job& job) {
  const std::string folder = job_folder(grading, job);
  std::optional<GradedLab> graded = saved_for(grading, job);
  if (!graded) {
    throw FileError(folder + " no longer holds the submission");
  }
  const Graded found =
      grader.grade(grading.lab(job.lab), folder + "/labs/" + job.lab, folder + "/runs", true);
  graded->runs = found.runs;
  graded->profile = found.profile;
  graded->fault.clear();
  save_graded(folder, *graded);
}

std::string progress_of(const Grading& grading, const Job& job, const GradedLab& graded) {
  const LabInfo& lab = grading.lab(job.lab);
  const LabScore score = score_lab(lab, grading.policy.worth(lab), graded);
  return score.standing == Standing::kError
             ? "no score: " + printable(split(score.reason + "\n", '\n').at(0))
             : fmt::format("{} of {}", points_text(score.score), points_text(score.max_score));
}

}  // namespace

void grade_locally(const Grading& grading, const std::vector<Job>& jobs) {
  const Grader grader(grading);
  check_references(grading, grader, jobs);

  std::size_t ended = 0;
  std::optional<std::string> gpu_fault;
  const auto done = [&](std::size_t i, const std::string& fault) {
    if (!fault.empty()) {
      record_fault(grading, jobs[i], fault);
    }
    const GradedLab graded = saved_for(grading, jobs[i]).value_or(GradedLab{});
    std::cerr << fmt::format("[{}/{}] {}, {}: {}\n", ++ended, jobs.size(), jobs[i].student,
                             jobs[i].lab, progress_of(grading, jobs[i], graded));
    // With the GPU gone for good, every student would wait for it three times.
    if (is_unfinished(graded) && !gpu_fault) {
      gpu_fault = grader.gpu_fault();
    }
    return !gpu_fault;
  };
  run_in_parallel({jobs.size(), build_jobs(grading.paths), grading.deadline,
                   [&](std::size_t i) { grade_job(grading, grader, jobs[i]); }, done});
  for (std::size_t i = 0; ended < jobs.size() && i < jobs.size(); ++i) {
    record_fault(grading, jobs[i],
                 gpu_fault ? "The GPU stopped working before its turn. " + *gpu_fault
                           : "The time for grading was over before it had a verdict.");
  }
}

}  // namespace warplab
