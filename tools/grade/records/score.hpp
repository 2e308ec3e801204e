// From verdicts to points.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grade/records/graded.hpp"

namespace warplab {

// kError is the machine's fault, and has no score.
enum class Standing : std::uint8_t { kPass, kPartial, kFail, kMissing, kRefused, kError };

const char* name_of(Standing standing);

// Of a sum of labs.
Standing overall_standing(const std::vector<Standing>& labs);

struct ScoredCheck {
  CheckResult check;  // Its verdict over all GPUs.
  std::string gpu;    // Where that verdict was given.
  double score;
  double max_score;
};

struct LabScore {
  Standing standing;
  double score;  // Rounded to hundredths. With kError, only what is certain so far.
  double max_score;
  std::vector<ScoredCheck> checks;  // Empty if nothing was run.
  std::string reason;               // For kMissing, kRefused and kError.
};

// `worth` is Policy::worth(). docs/instructors.md has the rules.
LabScore score_lab(const LabInfo& lab, double worth, const GradedLab& graded);

double in_hundredths(double points);

// 7.5 gives "7.5", and 10 gives "10".
std::string points_text(double points);

}  // namespace warplab
