// Fills in one column of the CSV file that Canvas or Moodle exported.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/roster.hpp"
#include "grade/intake/sheet.hpp"
#include "grade/records/score.hpp"

namespace warplab {

struct Gradebook : Sheet {
  std::size_t grade_column;  // The one to fill in.
};

// One student's or group's score for one lab.
struct Mark {
  Student student;
  std::vector<std::string> earlier_ids;  // From the downloads of other assignments.
  Standing standing;
  double score;
  std::string lab;
  Labels labels;              // From a roster. They say whose row it is, in place of the name.
  bool is_inherited = false;  // It is a group's, and yields to the member's own.
  std::string comment;        // For Moodle's "Feedback comments".
};

struct GradebookChanges {
  int filled = 0;
  std::vector<std::string> replaced;     // Every mark that was changed.
  std::vector<std::string> kept;         // Marks that stay in spite of another score, and why.
  std::vector<std::string> without_row;  // Students.
  std::vector<std::string> without_submission;  // Rows.
  std::vector<std::string> notes;
};

// Ends a comment, unless it ends in a stop or an HTML tag, so that another can follow it.
std::string with_full_stop(const std::string& comment);

// Throws UsageError or FileError.
Gradebook read_gradebook(const std::string& path, const std::string& column);

// Each row gets the sum of its labs, of which the column has `lab_count`. A `missing` or `refused`
// score goes only where there is no mark yet, and one that lacks a lab lowers none.
GradebookChanges fill_in(Gradebook& book, const std::vector<Mark>& marks, std::size_t lab_count,
                         double max_score);

}  // namespace warplab
