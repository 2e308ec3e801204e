// One student's verdicts and points, for as long as their results are being written.
#pragma once

#include <string>
#include <vector>

#include "grade/marks/final_score.hpp"
#include "grade/results/results.hpp"

namespace warplab {

struct ScoredLab {
  LabInfo lab;
  GradedLab graded;
  LabScore score;  // The final one.
  ScoreAccount account;
};

struct ScoredStudent {
  Student student;
  std::string folder;
  std::vector<ScoredLab> labs;  // Without those for which no submission of theirs was searched.
  Standing standing;
  double score;
  double max_score;
};

ScoredStudent score_student(const ClassResults& results, const StudentRecord& record,
                            const std::vector<LabInfo>& labs);

// A <testsuite> for each lab.
std::string junit_suites(const ScoredStudent& scored);

}  // namespace warplab
