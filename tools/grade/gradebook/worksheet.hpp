// What Moodle's grading worksheet says of submissions: their times, extensions and groups.
#pragma once

#include <string>
#include <vector>

#include "grade/gradebook/gradebook.hpp"
#include "grade/records/student_record.hpp"

namespace warplab {

// Throws UsageError for a time that cannot be read.
void check_worksheet_times(const Gradebook& book);

// Notes that in the records' deliveries of `labs`. Any other gradebook changes nothing.
void learn_from_worksheet(const Gradebook& book, const std::vector<LabInfo>& labs,
                          std::vector<StudentRecord>& records);

// Those of `labs` whose download has a participant of the worksheet. As Moodle numbers them anew in
// each assignment, those are the labs of the worksheet's assignment.
std::vector<LabInfo> labs_of_worksheet(const Gradebook& book, const std::vector<LabInfo>& labs,
                                       const std::vector<StudentRecord>& records);

}  // namespace warplab
