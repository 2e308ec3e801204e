// Adds up each row's labs. They may come from several submissions: the student's, and a group's.
#pragma once

#include <string>
#include <vector>

#include "grade/gradebook/gradebook.hpp"
#include "grade/gradebook/gradebook_rows.hpp"

namespace warplab {

struct RowTotal {
  const StudentRow* row;
  Standing standing;
  double score;
  std::size_t labs_handed_in;
  std::string comment;
};

struct RowTotals {
  std::vector<RowTotal> totals;  // In the order of the rows. None for a row with a disputed lab.
  std::vector<const StudentRow*> unclaimed;
  std::vector<std::string> without_row;  // Students' keys, with the reason if there is one.
};

RowTotals add_up(const std::vector<StudentRow>& rows, const std::vector<Mark>& marks);

}  // namespace warplab
