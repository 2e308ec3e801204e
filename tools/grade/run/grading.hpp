// What a class is graded on, and which of its work is still to be graded.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "course/paths.hpp"
#include "course/policy.hpp"
#include "grade/options.hpp"
#include "grade/records/graded.hpp"
#include "run/gpu_choice.hpp"

namespace warplab {

constexpr int kDefaultMemoryMib = 2048;
constexpr int kDefaultCompileSeconds = 180;

struct Grading {
  Paths paths;
  GradeOptions options;
  Policy policy;
  std::string out;  // Absolute.
  std::vector<LabInfo> labs;
  std::vector<GpuChoice> gpus;  // Never "auto". None if all labs are of mystery GPUs.
  std::chrono::steady_clock::time_point deadline;

  // The build whose judge of `lab` counts: with the private invariants, if it has any.
  Paths judging_paths(const LabInfo& lab) const;

  const LabInfo& lab(const std::string& id) const;

  bool uses_real_gpu() const;
};

// One student's one lab.
struct Job {
  std::string student;  // The key.
  std::string lab;
};

// Throws UsageError, and builds nothing.
Grading read_grading(const Paths& paths, const GradeOptions& options);

// Builds the judges and all that students' code is linked with.
void build_grading(Grading& grading);

// Whether the machine's fault, or a command that was cut short, has left it without a verdict.
bool is_unfinished(const GradedLab& graded);

// What is saved for the job. Nothing if that is missing or damaged.
std::optional<GradedLab> saved_for(const Grading& grading, const Job& job);

std::string job_folder(const Grading& grading, const Job& job);

// Deletes every verdict of these students that is out of date, or with --regrade all, and lists
// what is left to do.
std::vector<Job> invalidate_outdated(const Grading& grading, const std::vector<Student>& students);

// The same list, with nothing deleted.
std::vector<Job> outdated(const Grading& grading, const std::vector<Student>& students);

// Leaves an unfinished job without a score, for that reason.
void record_fault(const Grading& grading, const Job& job, const std::string& fault);

}  // namespace warplab
