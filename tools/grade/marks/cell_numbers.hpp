// Numbers as an instructor types them into a spreadsheet, with a decimal point or comma.
#pragma once

#include <optional>
#include <string>

namespace warplab {

// Nothing if `cell` is not a number. Throws UnreadableValue if it can be read in two ways.
std::optional<double> number_in(const std::string& cell);

// Throws UnreadableValue.
double number_between(const std::string& cell, double least, double most);

}  // namespace warplab
