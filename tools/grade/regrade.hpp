// `grade --regrade`: running again what is already in the grading folder.
#pragma once

#include <vector>

#include "grade/records/student_record.hpp"
#include "grade/run/grading.hpp"

namespace warplab {

// Returns the one whom --student names, or else all who have sources of the labs. Narrows `grading`
// to the labs that they have. If no GPU is named, it gets those that they were graded on.
// Throws UsageError if there is nothing to regrade.
std::vector<Student> prepare_regrade(Grading& grading, std::vector<StudentRecord>& records);

}  // namespace warplab
