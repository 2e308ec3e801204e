// Times on the clock of a deadline's time zone. A day is from one time to the same time on the next
// date, also when the clocks change in between.
#pragma once

#include <stdexcept>
#include <string>

namespace warplab {

// Minutes since the start of 1970, on that clock.
using LocalTime = long long;

constexpr LocalTime kMinutesInDay = LocalTime{24} * 60;

// The message completes a sentence that starts with the text, or with its place.
class UnreadableValue : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The file of the tz database for a zone such as Europe/Berlin. Empty for UTC, which needs none.
// Throws UnreadableValue if there is no such zone.
std::string zone_file(const std::string& zone);

// Reads ISO 8601, Moodle's English dates, and what spreadsheets make of either. A time with an
// offset is converted to `zone`. Seconds are dropped. Both throw UnreadableValue.
LocalTime read_time(const std::string& text, const std::string& zone);

// The same, and a date alone means its last minute.
LocalTime read_due_time(const std::string& text, const std::string& zone);

// Such as 2030-01-31 23:59.
std::string time_text(LocalTime time);

}  // namespace warplab
