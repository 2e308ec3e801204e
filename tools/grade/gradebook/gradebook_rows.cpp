#include "grade/gradebook/gradebook_rows.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

struct IdentityTitles {
  std::vector<std::string> id = {"id", "identifier"};
  std::vector<std::string> name = {"student", "full name", "name"};
  std::vector<std::string> first = {"first name", "firstname"};
  std::vector<std::string> last = {"last name", "lastname", "surname"};
  std::vector<std::string> group = {"group",  "groep",  "groupe", "grupa",   "grupo",  "grupp",
                                    "gruppe", "gruppo", "ryhma",  "skupina", "группа", "グループ"};
  std::vector<std::string> logins = {"sis login id",  "sis user id", "username", "id number",
                                     "email address", "email",       "id"};
};

// Moodle's worksheet starts each row with "Participant 123", in the teacher's language.
std::string participant_id(std::string cell) {
  // A spreadsheet may have given a whole number decimals.
  const std::size_t mark = cell.find_last_not_of('0');
  if (mark != std::string::npos && (cell[mark] == '.' || cell[mark] == ',')) {
    cell.erase(mark);
  }
  const std::size_t start = cell.find_first_of("0123456789");
  return start != std::string::npos && is_digits(cell.substr(start)) ? cell.substr(start) : "";
}

bool starts_with_participants(const Sheet& book) {
  std::vector<std::string> words;
  for (std::size_t row = book.header + 1; row < book.file.rows.size(); ++row) {
    if (const std::string cell = book.file.rows[row].text(0); !cell.empty()) {
      words.push_back(cell.substr(0, cell.size() - participant_id(cell).size()));
      if (words.back() == cell || words.back().empty() || words.back() != words.front()) {
        return false;
      }
    }
  }
  return !words.empty();
}

}  // namespace

std::string StudentRow::label() const {
  if (name.empty()) {
    return logins.empty() ? id : logins[0];
  }
  return id.empty() ? name : fmt::format("{} ({})", name, id);
}

std::size_t column_titled(const Sheet& book, const std::vector<std::string>& titles) {
  const CsvRow& header = book.titles();
  for (std::size_t column = 0; column < header.cells.size(); ++column) {
    if (is_among(folded(header.text(column)), titles)) {
      return column;
    }
  }
  return std::string::npos;
}

bool is_title_of_identity(const std::string& title) {
  const IdentityTitles known;
  const std::vector<std::vector<std::string>> kinds = {known.id,   known.name,  known.first,
                                                       known.last, known.group, known.logins};
  return any_of(kinds, [&](const auto& titles) { return is_among(title, titles); });
}

std::vector<StudentRow> student_rows(const Sheet& book) {
  const IdentityTitles known;
  std::size_t id = column_titled(book, known.id);
  std::size_t name = column_titled(book, known.name);
  const std::size_t first = column_titled(book, known.first);
  const std::size_t last = column_titled(book, known.last);
  if (std::min({id, name, first}) == std::string::npos && starts_with_participants(book)) {
    id = 0;
    name = 1;
  }
  const std::size_t group = column_titled(book, known.group);
  const std::vector<std::size_t> logins = map_vector(
      known.logins, [&](const std::string& title) { return column_titled(book, {title}); });
  std::vector<StudentRow> rows;
  for (std::size_t at = book.header + 1; at < book.file.rows.size(); ++at) {
    const CsvRow& cells = book.file.rows[at];
    StudentRow row = {
        at, cells.text(id), participant_id(cells.text(id)), cells.text(name), cells.text(group),
        {}};
    if (row.name.empty() && !(cells.text(first) + cells.text(last)).empty()) {
      row.name = cells.text(first) + " " + cells.text(last);
    }
    for (const std::size_t column : logins) {
      if (const std::string login = lowered(composed(cells.text(column))); !login.empty()) {
        row.logins.insert(row.logins.end(), {login, login.substr(0, login.find('@'))});
      }
    }
    if (!row.label().empty() && (!row.id.empty() || !contains(row.name, "Points Possible"))) {
      rows.push_back(row);
    }
  }
  return rows;
}

}  // namespace warplab
