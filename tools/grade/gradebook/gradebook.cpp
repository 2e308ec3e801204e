#include "grade/gradebook/gradebook.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "grade/gradebook/gradebook_rows.hpp"
#include "grade/gradebook/row_totals.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr const char* kCommentStart = "Your result. ";
constexpr const char* kCommentEnd = " The feedback file has the details.";

// Canvas adds the assignment's id to its title: "Lab 2 (4711)".
bool is_titled(const std::string& title, const std::string& name) {
  return starts_with(title, name + " (") && ends_with(title, ")") &&
         is_digits(title.substr(name.size() + 2, title.size() - name.size() - 3));
}

std::vector<std::size_t> columns_named(const CsvRow& row, const std::string& name) {
  std::vector<std::size_t> exact;
  std::vector<std::size_t> with_id;
  for (std::size_t column = 0; column < row.cells.size() && row.cells.size() > 1; ++column) {
    if (const std::string title = folded(row.text(column)); title == folded(name)) {
      exact.push_back(column);
    } else if (is_titled(title, folded(name))) {
      with_id.push_back(column);
    }
  }
  return exact.empty() ? with_id : exact;
}

std::string titles_of(const CsvRow& row) {
  std::vector<std::string> titles;
  titles.reserve(row.cells.size());
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    titles.push_back(row.text(column));
  }
  return head(join(titles, "\n"), 60, 100);
}

// Canvas has a row for it, and Moodle's worksheet a column.
std::string stated_maximum(const Gradebook& book) {
  const std::size_t maximum = column_titled(book, {"maximum grade"});
  for (std::size_t at = book.header + 1; at < book.file.rows.size(); ++at) {
    const CsvRow& row = book.file.rows[at];
    const bool is_canvas = row.text(0) == "Points Possible";
    if (is_canvas || !row.text(maximum).empty()) {
      return row.text(is_canvas ? book.grade_column : maximum);
    }
  }
  return "";
}

void require_column_of_grades(const Gradebook& book, const std::string& column) {
  const std::string title = folded(book.titles().text(book.grade_column));
  if (stated_maximum(book) == "(read only)" || is_title_of_identity(title) ||
      starts_with(title, "last modified") ||
      is_among(title, {"maximum grade", "grade can be changed", "feedback comments", "status",
                       "section", "institution", "department"})) {
    throw UsageError(fmt::format("The column \"{}\" of {} takes no grades.", column, book.path));
  }
}

// As the file's own numbers have it. Without any, semicolons are the sign of a decimal comma.
char decimal_mark(const Gradebook& book) {
  std::map<char, int> uses;
  for (const CsvRow& row : book.file.rows) {
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
      const std::string cell = row.text(column);
      const std::size_t mark = cell.find_first_of(".,");
      // With three digits after it, it may be a thousands separator.
      if (mark != std::string::npos && is_digits(cell.substr(0, mark)) &&
          is_digits(cell.substr(mark + 1)) && cell.size() - mark != 4) {
        ++uses[cell[mark]];
      }
    }
  }
  if (uses[','] == uses['.']) {
    return book.file.delimiter == ';' ? ',' : '.';
  }
  return uses[','] > uses['.'] ? ',' : '.';
}

std::string with_mark(std::string number, char from, char to) {
  std::replace(number.begin(), number.end(), from, to);
  return number;
}

// Nothing for a letter, or any other mark that is not a number.
std::optional<double> points_in(const std::string& cell) {
  const std::string number = with_mark(cell, ',', '.');
  char* end = nullptr;
  const double points = std::strtod(number.c_str(), &end);
  return number.empty() || *end != '\0' ? std::nullopt : std::optional<double>(points);
}

// Moodle shows the cell as HTML. An earlier run's comment is replaced, and the teacher's own stays.
void enter_comment(Gradebook& book, const StudentRow& row, const std::string& comment) {
  const std::size_t column = column_titled(book, {"feedback comments"});
  if (column == std::string::npos || comment.empty()) {
    return;
  }
  std::string cell = book.file.rows[row.row].text(column);
  const std::string ours = kCommentStart + escape_html(comment) + kCommentEnd;
  const std::size_t start = cell.find(kCommentStart);
  const std::size_t end = cell.find(kCommentEnd, start);
  if (end == std::string::npos) {
    cell = cell.empty() ? ours : with_full_stop(cell) + " " + ours;
  } else {
    cell.replace(start, end + std::strlen(kCommentEnd) - start, ours);
  }
  book.file.set(row.row, column, cell);
}

void enter(Gradebook& book, const RowTotal& total, std::size_t lab_count, char decimal,
           GradebookChanges& changes) {
  const StudentRow& row = *total.row;
  const std::string before = book.file.rows[row.row].text(book.grade_column);
  const std::string after = with_mark(points_text(total.score), '.', decimal);
  // Moodle's export has a dash where there is no mark.
  const bool has_mark = !before.empty() && before != "-";
  const bool differs = has_mark && points_in(before) != points_in(after);
  const bool is_graded = total.standing <= Standing::kFail;
  const bool raises = total.score > points_in(before).value_or(total.score);
  if (lowered(before) == "ex") {
    changes.notes.push_back(row.label() + " is excused, and stays so.");
  } else if (total.standing == Standing::kError) {
    return;
  } else if (differs && !is_graded) {
    changes.kept.push_back(fmt::format("{}: {} stays, as the submission is {}", row.label(), before,
                                       name_of(total.standing)));
  } else if (differs && total.labs_handed_in < lab_count && !raises) {
    changes.kept.push_back(
        fmt::format("{}: {} stays, as the score of {} lacks a lab", row.label(), before, after));
  } else {
    book.file.set(row.row, book.grade_column, after);
    enter_comment(book, row, total.comment);
    ++changes.filled;
    if (differs) {
      changes.replaced.push_back(fmt::format("{}: {} -> {}", row.label(), before, after));
    } else if (!has_mark && !is_graded) {
      changes.notes.push_back(fmt::format("{} gets {}, as the submission is {}.", row.label(),
                                          after, name_of(total.standing)));
    }
  }
}

}  // namespace

std::string with_full_stop(const std::string& comment) {
  return comment.find_last_of(".!?>") + 1 == comment.size() ? comment : comment + ".";
}

Gradebook read_gradebook(const std::string& path, const std::string& column) {
  CsvRow widest;
  bool is_named = false;
  const std::optional<Sheet> sheet = find_sheet(path, [&](const Sheet& tried) {
    const std::size_t columns = columns_named(tried.titles(), column).size();
    if (columns > 1) {
      throw UsageError(fmt::format("{} has several columns \"{}\". Give one's whole title:\n{}",
                                   path, column, titles_of(tried.titles())));
    }
    is_named = is_named || columns == 1;
    widest = tried.titles().cells.size() > widest.cells.size() ? tried.titles() : widest;
    // A title above the table may have the column's name too.
    return columns == 1 && !student_rows(tried).empty();
  });
  if (sheet) {
    Gradebook book = {*sheet, columns_named(sheet->titles(), column)[0]};
    require_column_of_grades(book, column);
    return book;
  }
  if (is_named) {
    throw UsageError(path +
                     " names no students. It needs rows under a column such as Student, ID, "
                     "Identifier, Full name or Email address.");
  }
  throw UsageError(fmt::format("{} has no column \"{}\". Its columns are:\n{}", path, column,
                               titles_of(widest)));
}

GradebookChanges fill_in(Gradebook& book, const std::vector<Mark>& marks, std::size_t lab_count,
                         double max_score) {
  const std::vector<StudentRow> rows = student_rows(book);
  const RowTotals found = add_up(rows, marks);
  const char decimal = decimal_mark(book);
  GradebookChanges changes;
  changes.without_row = found.without_row;
  for (const StudentRow* row : found.unclaimed) {
    changes.without_submission.push_back(row->label());
  }
  // That is the sign of another lab's download, and not of a class that did nothing.
  if (!marks.empty() && std::all_of(marks.begin(), marks.end(), [](const Mark& mark) {
        return mark.standing == Standing::kMissing;
      })) {
    changes.notes.emplace_back(
        "No submission has a source of these labs, so nothing is filled in. Check --labs.");
    return changes;
  }
  for (const RowTotal& total : found.totals) {
    enter(book, total, lab_count, decimal, changes);
  }
  const std::string maximum = stated_maximum(book);
  if (!maximum.empty() && points_text(std::strtod(with_mark(maximum, ',', '.').c_str(), nullptr)) !=
                              points_text(max_score)) {
    changes.notes.push_back(
        fmt::format("The column is out of {}, but these scores are out of {}. Choose its labs with "
                    "--labs, or set weights in course.json, and grade again.",
                    maximum, points_text(max_score)));
  }
  return changes;
}

}  // namespace warplab
