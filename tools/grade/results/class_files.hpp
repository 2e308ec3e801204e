// The files of a grading folder that each cover the whole class.
#pragma once

#include <string>
#include <vector>

#include "grade/gradebook/gradebook.hpp"
#include "grade/results/scored_student.hpp"

namespace warplab {

// grades_file.cpp

std::string grades_header(const std::vector<LabInfo>& labs);
std::string grades_line(const ScoredStudent& scored, const std::vector<LabInfo>& labs);

// If grades.csv is not as note_grades_file() saw it, copies it and returns the copy's path.
std::string keep_edited_grades(const std::string& out);
void note_grades_file(const std::string& out);

// answers_page.cpp
void write_answers_page(const Paths& paths, const ClassResults& results);

// similarity_folder.cpp: lays the sources out for Dolos and JPlag, and returns their commands for
// the last lab.
std::vector<std::string> write_similarity_folder(const Paths& paths, const ClassResults& results);

// feedback_zip.cpp: writes nothing unless some submission of the column's labs came from Canvas or
// Moodle. Returns what to look at before the upload.
std::vector<std::string> write_feedback_zip(const Paths& paths, const ClassResults& results,
                                            ClassSummary& summary);

// gradebook_file.cpp

// For each lab of the column, one for the student and one for each member of their group.
std::vector<Mark> gradebook_marks(const ClassResults& results, const StudentRecord& record,
                                  const ScoredStudent& scored);
void write_gradebook(const ClassResults& results, const std::vector<Mark>& marks,
                     ClassSummary& summary);

}  // namespace warplab
