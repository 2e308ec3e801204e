// Matches submissions, and names on the command line, to the students of a grading folder.
#pragma once

#include <string>
#include <vector>

#include "grade/records/student_record.hpp"

namespace warplab {

// Gives each submission the key of its student's record, and adds a record for each new student.
// The records stay in the order of their keys. Nothing is saved.
void recognise(std::vector<Submission>& submissions, std::vector<StudentRecord>& records);

// By key, else by id, else by name; or null. Throws UsageError if `word` fits several.
StudentRecord* find_student(std::vector<StudentRecord>& records, const std::string& word);

// The same, and throws UsageError if there is none in the grading folder `out`.
StudentRecord& require_student(std::vector<StudentRecord>& records, const std::string& word,
                               const std::string& out);

}  // namespace warplab
