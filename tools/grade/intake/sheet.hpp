// A table that an instructor keeps in a spreadsheet, and saves as CSV.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/csv.hpp"
#include "support/function_ref.hpp"

namespace warplab {

// In lower case, with spaces for underscores.
std::string plain_title(const std::string& title);

struct Sheet {
  std::string path;
  CsvFile file;
  std::size_t header;  // The row.

  const CsvRow& titles() const { return file.rows[header]; }

  // The column with that plain title, or npos. Throws UsageError if there are two.
  std::size_t column(const std::string& title) const;

  // Such as "marks.csv, cell D7 (override)".
  std::string place(std::size_t row, std::size_t column) const;
};

// Tries each delimiter, and each of the first rows as the header. Throws UsageError or FileError.
std::optional<Sheet> find_sheet(const std::string& path,
                                FunctionRef<bool(const Sheet&)> has_header);

// The header is the first row that has two of the plain `titles`. Throws UsageError or FileError.
Sheet read_sheet(const std::string& path, const std::vector<std::string>& titles);

}  // namespace warplab
