#include "grade/marks/cell_numbers.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grade/intake/names.hpp"
#include "grade/marks/local_time.hpp"
#include "grade/records/score.hpp"
#include "support/text.hpp"

namespace warplab {

std::optional<double> number_in(const std::string& cell) {
  std::string text = replace_all(replace_all(cell, "\u2212", "-"), ",", ".");
  text.erase(0, text.find_first_not_of('\''));
  const std::string size = text.substr(starts_with(text, "-") || starts_with(text, "+") ? 1 : 0);
  const std::size_t point = std::min(size.find('.'), size.size());
  if (!is_digits(std::string(size).erase(point, 1))) {
    return std::nullopt;
  }
  if (size.size() - point == 4 && point > 0 && size[0] != '0') {
    throw UnreadableValue("may have a thousands separator. Write at most two decimals");
  }
  return std::stod(text);
}

double number_between(const std::string& cell, double least, double most) {
  const std::optional<double> number = number_in(cell);
  if (!number) {
    throw UnreadableValue("is not a number");
  }
  if (*number < least || *number > most) {
    throw UnreadableValue(
        fmt::format("is not from {} to {}", points_text(least), points_text(most)));
  }
  return *number;
}

}  // namespace warplab
