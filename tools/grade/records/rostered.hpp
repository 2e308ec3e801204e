// Applying a roster to a grading folder.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/roster.hpp"
#include "grade/records/student_record.hpp"

namespace warplab {

// A folder that was graded without the roster stays its own student, and so does a second folder of
// the same person in one download.
void give_lasting_names(const Roster& roster, const std::vector<StudentRecord>& records,
                        std::vector<Submission>& submissions);

// Saves who is behind each record's `labs`. Returns the keys of those whom the roster lacks.
std::vector<std::string> note_authors(const Roster& roster, const std::string& out,
                                      const std::vector<LabInfo>& labs,
                                      std::vector<StudentRecord>& records);

}  // namespace warplab
