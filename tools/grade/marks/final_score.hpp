// From the points of a lab's checks to its score: written answers, lateness, and the instructor's
// last word. docs/marks.md has the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/marks/marks_file.hpp"
#include "grade/records/score.hpp"

namespace warplab {

struct Circumstances {
  double answers_worth = 0;
  std::optional<Deadline> deadline;
  Delivery delivery;
  bool is_flagged_late = false;  // By Canvas.
  HandMarks marks;
};

struct ScoreAccount {
  std::vector<std::string> lines;  // A sentence for each part. None if only the checks count.
  std::string comment;
  std::string marks_fingerprint;
  bool is_late = false;
  bool lacks_time = false;  // It may be late, and nothing says when it was handed in.
  bool lacks_answer_marks = false;
};

// Changes the points, the maximum and, after an override, the standing.
ScoreAccount finish_score(const Circumstances& circumstances, LabScore& score);

}  // namespace warplab
