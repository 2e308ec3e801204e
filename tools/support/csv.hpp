// Reading and changing a CSV file, so that all but the changed cells stay byte for byte.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace warplab {

constexpr std::array<char, 3> kCsvDelimiters = {',', ';', '\t'};

// A title or a note may stand above a table.
constexpr std::size_t kMaxRowsAboveHeader = 20;

struct CsvRow {
  std::vector<std::string> cells;  // As they are in the file, with their quotes.
  std::string line_end;

  // Without quotes and outer spaces. Empty past the row's end.
  std::string text(std::size_t column) const;
};

struct CsvFile {
  std::string byte_order_mark;
  char delimiter;
  std::vector<CsvRow> rows;
  bool ends_in_quotes;

  void set(std::size_t row, std::size_t column, const std::string& text);

  // Adds a row, escaped as csv_line() does it, with the line end of the first.
  void append(const std::vector<std::string>& cells);

  std::string bytes() const;
};

CsvFile parse_csv(const std::string& bytes, char delimiter);

// A line of a new file. Cells are escaped so that a spreadsheet takes none for a formula.
std::string csv_line(const std::vector<std::string>& cells);

}  // namespace warplab
