// Every score that a student has had, with its reasons: scores.json in the student's folder.
#pragma once

#include <string>
#include <vector>

#include "grade/results/scored_student.hpp"

namespace warplab {

struct PastScore {
  std::string lab;
  std::string date;  // When it was first reported, in UTC.
  double score;
  double max_score;
  std::string status;
  std::string cause;  // What made it differ from the one before.
  std::vector<std::string> reasons;
  std::string files;  // Fingerprints, from which the next one's cause is found.
  std::string runs;
  std::string marks;
};

// The oldest first. Throws UsageError if the file is damaged.
std::vector<PastScore> read_score_history(const std::string& folder);

// Adds each of the student's scores that is new in any way, and returns all. A machine fault is no
// score. `reason` is the instructor's, and may be empty.
std::vector<PastScore> update_score_history(const ScoredStudent& scored, const std::string& reason);

// Whether the lab's row of marks.csv is as it was for an earlier submission.
bool has_stale_marks(const std::vector<PastScore>& history, const std::string& lab);

// For history.csv.
std::string history_header();
std::string history_lines(const Student& student, const std::vector<PastScore>& history);

}  // namespace warplab
