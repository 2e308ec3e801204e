#include "support/csv.hpp"

#include <algorithm>

#include "support/text.hpp"
#include "warplab/encoding.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

std::string trimmed(std::string text) {
  text = replace_all(text, "\xC2\xA0", " ");  // No-break spaces.
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.find_first_not_of(" \t"));
}

// The end of the cell that starts at `at`, or npos if its quotes never close.
std::size_t end_of_cell(const std::string& bytes, std::size_t at, char delimiter) {
  at = std::min(bytes.find_first_not_of(' ', at), bytes.size());
  // A doubled quote closes and opens again.
  while (bytes[at] == '"') {
    at = bytes.find('"', at + 1);
    if (at == std::string::npos) {
      return at;
    }
    ++at;
  }
  return std::min(bytes.find_first_of(std::string{delimiter, '\r', '\n'}, at), bytes.size());
}

std::string in_quotes(const std::string& text) {
  return '"' + replace_all(text, "\"", "\"\"") + '"';
}

std::string escaped_cell(const std::string& cell) {
  std::string text;
  // Where a spreadsheet splits at semicolons, what follows one starts a cell too.
  bool starts_cell = true;
  for (const char c : printable(cell)) {
    text += starts_cell && contains("=+-@", {c}) ? "'" : "";
    text += c == '\n' || c == '\t' ? ' ' : c;
    starts_cell = c == ';' || (starts_cell && contains(" \t\n\"", {c}));
  }
  return text.find_first_of(",;\"") == std::string::npos ? text : in_quotes(text);
}

}  // namespace

std::string CsvRow::text(std::size_t column) const {
  std::string cell = column < cells.size() ? trimmed(cells[column]) : "";
  if (cell.size() < 2 || cell.front() != '"' || cell.back() != '"') {
    return cell;
  }
  std::string plain;
  for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2 : 1) {
    plain += cell[i];
  }
  return trimmed(plain);
}

void CsvFile::set(std::size_t row, std::size_t column, const std::string& text) {
  std::vector<std::string>& cells = rows.at(row).cells;
  cells.resize(std::max(cells.size(), column + 1));
  const bool quotes = starts_with(cells[column], "\"") ||
                      text.find_first_of({delimiter, '"', '\r', '\n'}) != std::string::npos;
  cells[column] = quotes ? in_quotes(text) : text;
}

void CsvFile::append(const std::vector<std::string>& cells) {
  const std::string line_end = rows.at(0).line_end.empty() ? "\n" : rows[0].line_end;
  rows.back().line_end = rows.back().line_end.empty() ? line_end : rows.back().line_end;
  rows.push_back({map_vector(cells, escaped_cell), line_end});
}

std::string CsvFile::bytes() const {
  std::string all = byte_order_mark;
  for (const CsvRow& row : rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) {
      all.append(i == 0 ? 0 : 1, delimiter).append(row.cells[i]);
    }
    all += row.line_end;
  }
  return all;
}

CsvFile parse_csv(const std::string& bytes, char delimiter) {
  CsvFile file = {bytes.substr(0, byte_order_mark_length(bytes)), delimiter, {}, false};
  for (std::size_t at = file.byte_order_mark.size(); at < bytes.size();) {
    CsvRow row;
    for (bool goes_on = true; goes_on; at += goes_on ? 1 : 0) {
      const std::size_t end = end_of_cell(bytes, at, delimiter);
      file.ends_in_quotes = end == std::string::npos;
      row.cells.push_back(bytes.substr(at, end - at));
      at = std::min(end, bytes.size());
      goes_on = bytes[at] == delimiter;
    }
    row.line_end = bytes.substr(at, bytes.compare(at, 2, "\r\n") == 0 ? 2 : 1);
    at += row.line_end.size();
    file.rows.push_back(row);
  }
  return file;
}

std::string csv_line(const std::vector<std::string>& cells) {
  return join(map_vector(cells, escaped_cell), ",") + "\n";
}

}  // namespace warplab
