// marks.csv, which belongs to the instructor. Rows are added to it, and nothing else is changed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "course/policy.hpp"
#include "grade/marks/deadlines.hpp"
#include "grade/records/student_record.hpp"

namespace warplab {

// What is entered for one student and lab.
struct HandMarks {
  std::optional<double> answers;
  double adjustment = 0;
  std::optional<double> override_points;
  double extension_days = 0;
  std::optional<LocalTime> extended_to;
  std::optional<LocalTime> submitted;
  std::string comment;

  // Empty unless something is entered that was decided for one submission, and may not suit the
  // next.
  std::string fingerprint() const;
};

struct ClassMarks {
  // Every row, also a blank one, by the student's key and the lab's id.
  std::map<std::pair<std::string, std::string>, HandMarks> rows;
  std::vector<std::string> notes;  // On entries that have no effect, or look like a slip.

  HandMarks of(const std::string& student, const std::string& lab) const;
};

// Empty if `out` has no marks.csv. Throws UsageError, which names each cell that cannot be read.
ClassMarks read_marks(const std::string& out, const std::vector<LabInfo>& course,
                      const Policy& policy, const Deadlines& deadlines,
                      const std::vector<StudentRecord>& records);

// Adds a row for each of `labs` that a record has and `marks` lacks.
void add_mark_rows(const std::string& out, const ClassMarks& marks,
                   const std::vector<LabInfo>& labs, const std::vector<StudentRecord>& records);

}  // namespace warplab
