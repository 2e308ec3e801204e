// Matches students' marks to the rows of a gradebook.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "grade/gradebook/gradebook.hpp"
#include "grade/gradebook/gradebook_rows.hpp"

namespace warplab {

struct RowOwners {
  std::vector<std::pair<const StudentRow*, const Mark*>> owned;  // In the order of the rows.
  std::vector<const StudentRow*> disputed;                       // Claimed, but by no one mark.
  std::vector<std::string> without_row;  // Students' keys, with the reason if there is one.
};

// The marks are one lab's. A student gets a row only if each fits the other alone. A group gets
// those of its members.
RowOwners find_owners(const std::vector<StudentRow>& rows, const std::vector<Mark>& marks);

}  // namespace warplab
