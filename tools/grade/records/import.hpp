// Adding submissions to a grading folder, so that no newer work is replaced by older.
#pragma once

#include <string>
#include <vector>

#include "grade/options.hpp"
#include "grade/records/student_record.hpp"

namespace warplab {

// A lab of a submission that was not taken, since the folder has better.
struct PassedOver {
  std::string student;  // The key.
  std::string lab;
  HandIn hand_in;
  std::string reason;
};

struct ImportResult {
  std::vector<Student> students;  // Those of SUBMISSIONS, with their records' keys.
  std::vector<PassedOver> passed_over;
  std::vector<std::string> not_in_roster;
};

// Removes the students that `options` names, and takes in `labs` of its submissions. `records` are
// those of `out`, and are kept up to date. Code that is replaced loses its verdicts.
ImportResult import_submissions(const IntakeOptions& options, const std::string& out,
                                const std::vector<LabInfo>& labs,
                                const std::vector<LabInfo>& course,
                                std::vector<StudentRecord>& records);

}  // namespace warplab
