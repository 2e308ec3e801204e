#include "grade/intake/sheet.hpp"

#include <fmt/core.h>

#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "warplab/encoding.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::string column_letters(std::size_t column) {
  std::string letters;
  for (std::size_t number = column + 1; number > 0; number = (number - 1) / 26) {
    letters.insert(0, 1, static_cast<char>('A' + ((number - 1) % 26)));
  }
  return letters;
}

bool is_header_row(const CsvRow& row, const std::vector<std::string>& titles) {
  int known = 0;
  for (std::size_t column = 0; column < row.cells.size(); ++column) {
    known += is_among(plain_title(row.text(column)), titles) ? 1 : 0;
  }
  return known >= 2;
}

std::string not_utf8(const std::string& path) {
  return path + " is not a CSV file in UTF-8. Save it as \"CSV UTF-8\".";
}

std::string read_table_text(const std::string& path) {
  const Converted utf8 = to_utf8(read_raw(path));
  if (!utf8.is_valid || utf8.text.find('\0') != std::string::npos) {
    throw UsageError(not_utf8(path));
  }
  return utf8.text;
}

std::optional<Sheet> find_table(const std::string& path, const std::string& text,
                                FunctionRef<bool(const Sheet&)> has_header) {
  for (const char delimiter : kCsvDelimiters) {
    Sheet sheet = {path, parse_csv(text, delimiter), 0};
    for (; sheet.header < sheet.file.rows.size() && sheet.header <= kMaxRowsAboveHeader;
         ++sheet.header) {
      if (!has_header(sheet)) {
        continue;
      }
      if (sheet.file.ends_in_quotes) {
        throw UsageError(fmt::format("{} has a quote in row {} that is never closed.", path,
                                     sheet.file.rows.size()));
      }
      return sheet;
    }
  }
  return std::nullopt;
}

// A cell past the header is the sign of a delimiter in a cell without quotes.
void check_width(const Sheet& sheet) {
  const std::vector<CsvRow>& rows = sheet.file.rows;
  for (std::size_t row = sheet.header; row < rows.size(); ++row) {
    for (std::size_t at = sheet.titles().cells.size(); at < rows[row].cells.size(); ++at) {
      if (!rows[row].text(at).empty()) {
        throw UsageError(fmt::format(
            "{} is past the last column. Put quotes around a cell that has a \"{}\" in it.",
            sheet.place(row, at), sheet.file.delimiter));
      }
    }
  }
}

}  // namespace

std::string plain_title(const std::string& title) { return replace_all(folded(title), "_", " "); }

std::size_t Sheet::column(const std::string& title) const {
  std::size_t found = std::string::npos;
  for (std::size_t at = 0; at < titles().cells.size(); ++at) {
    if (plain_title(titles().text(at)) != title) {
      continue;
    }
    if (found != std::string::npos) {
      throw UsageError(place(header, at) + " is a second column of that title. Rename one.");
    }
    found = at;
  }
  return found;
}

std::string Sheet::place(std::size_t row, std::size_t column) const {
  const std::string title = titles().text(column);
  return fmt::format("{}, cell {}{}{}", path, column_letters(column), row + 1,
                     title.empty() ? "" : " (" + title + ")");
}

std::optional<Sheet> find_sheet(const std::string& path,
                                FunctionRef<bool(const Sheet&)> has_header) {
  return find_table(path, read_table_text(path), has_header);
}

Sheet read_sheet(const std::string& path, const std::vector<std::string>& titles) {
  const std::string text = read_table_text(path);
  if (!convert(text, "UTF-8", "UTF-8").is_valid) {
    throw UsageError(not_utf8(path));
  }
  const std::optional<Sheet> sheet = find_table(
      path, text, [&](const Sheet& tried) { return is_header_row(tried.titles(), titles); });
  if (!sheet) {
    throw UsageError(fmt::format("{} has no header. It needs at least two of these columns: {}.",
                                 path, join(titles, ", ")));
  }
  check_width(*sheet);
  return *sheet;
}

}  // namespace warplab
