// What grading found for one student and one lab, and where that is kept. It holds verdicts and no
// points, so new weights need no new run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/intake/intake.hpp"
#include "run/result.hpp"

namespace warplab {

struct GradedRun {
  std::string gpu;  // As --gpu takes it, for the command that repeats the run.
  LabResult result;
};

struct GradedLab {
  HandIn hand_in;
  std::vector<GradedRun> runs;  // One for each GPU. None if the hand-in has a problem.
  std::string fault;            // What the machine did wrong, if it left no run to judge.
  std::string fingerprint;      // Of all that the verdicts depend on, to tell when they are stale.
  std::string profile;          // Of the student's kernels, as `profile` prints it.
};

// The command with which a student repeats the run.
std::string repeating_command(const GradedRun& run);

// `out`/students/KEY. It has the files that count, as a workspace does, and the student's runs.
std::string student_folder(const std::string& out, const Student& student);

// Its page, relative to `out`.
std::string feedback_name(const Student& student);

inline std::string score_history_path(const std::string& folder) { return folder + "/scores.json"; }

// Writes graded/LAB.json in the student's folder, in one step.
void save_graded(const std::string& folder, const GradedLab& graded);

// Nothing if there is no such file. Throws FileError or JsonError if it is damaged.
std::optional<GradedLab> load_graded(const std::string& folder, const LabInfo& lab);

// Nothing if it is damaged, too.
std::optional<GradedLab> load_undamaged(const std::string& folder, const LabInfo& lab);

}  // namespace warplab
