// Writes a class's results. Students are read and written one at a time.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "course/paths.hpp"
#include "course/policy.hpp"
#include "grade/marks/marks_file.hpp"
#include "grade/records/student_record.hpp"
#include "warplab/json.hpp"

namespace warplab {

struct ClassResults {
  std::string out;
  std::vector<LabInfo> labs;
  std::vector<StudentRecord> students;
  Policy policy;
  std::string gradebook;  // --gradebook and --column, or both empty.
  std::string column;
  std::vector<LabInfo> column_labs;  // Whose sum goes in the gradebook.
  Deadlines deadlines;
  ClassMarks marks;
  std::string reason;  // --reason
};

// Points, or "missing", "refused" or "error", by the student's key and the lab's id.
using ScoreTable = std::map<std::pair<std::string, std::string>, std::string>;

struct ClassSummary {
  std::string text;  // For the terminal.
  Json json;         // For --json.
  ScoreTable scores;

  // Adds all of `items` to the text, if there are any.
  void add_list(const std::string& title, const std::vector<std::string>& items);
};

// Writes nothing.
ScoreTable scores_of(const ClassResults& results);

// Adds the present scores to the students' histories, before a run replaces them.
void note_present_scores(const ClassResults& results);

// From what save_graded() left, writes all the result files into `out`, and adds to marks.csv and
// the students' histories. A lab that a student's record has, with nothing saved, counts as an
// error.
ClassSummary write_results(const Paths& paths, const ClassResults& results);

}  // namespace warplab
