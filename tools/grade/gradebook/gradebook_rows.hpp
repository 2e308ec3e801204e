// What each row of a gradebook says of its student.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/sheet.hpp"

namespace warplab {

struct StudentRow {
  std::size_t row;
  std::string identifier;  // The whole cell, such as "Participant 12".
  std::string id;          // The one that is in the names of the platform's download.
  std::string name;
  std::string group;
  std::vector<std::string> logins;

  std::string label() const;
};

// The column with one of these titles, which are as folded() gives them, or else npos.
std::size_t column_titled(const Sheet& book, const std::vector<std::string>& titles);

// Whether student_rows() reads a column of that title, which is as folded() gives it.
bool is_title_of_identity(const std::string& title);

// Leaves out Canvas's rows that are not students.
std::vector<StudentRow> student_rows(const Sheet& book);

}  // namespace warplab
