#include "grade/marks/local_time.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <optional>

#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr const char* kHowToWrite =
    "Write it as 2030-01-31T23:59, which spreadsheets leave as it is";

// The C library has one time zone at a time.
std::time_t on_clock_of(const std::string& zone, std::time_t time) {
  const char* setting = std::getenv("TZ");
  const std::optional<std::string> before =
      setting == nullptr ? std::nullopt : std::optional<std::string>(setting);
  setenv("TZ", zone.c_str(), 1);
  tzset();
  std::tm parts = {};
  localtime_r(&time, &parts);
  before ? setenv("TZ", before->c_str(), 1) : unsetenv("TZ");
  tzset();
  return time + parts.tm_gmtoff;
}

// Moves `text` past the first of `formats` that fits, if one does.
bool take_fields(const char*& text, std::initializer_list<const char*> formats, std::tm& parts) {
  for (const char* format : formats) {
    std::tm tried = parts;
    if (const char* end = strptime(text, format, &tried)) {
      text = end;
      parts = tried;
      return true;
    }
  }
  return false;
}

bool take_date(const char*& text, std::tm& parts) {
  const char* as_american = text;
  std::tm american = {};
  const bool is_american = take_fields(as_american, {"%m/%d/%Y"}, american);
  if (take_fields(text, {"%d/%m/%Y", "%d.%m.%Y"}, parts)) {
    if (is_american && american.tm_mon != parts.tm_mon) {
      throw UnreadableValue(fmt::format("may have the day or the month first. {}", kHowToWrite));
    }
  } else if (is_american) {
    text = as_american;
    parts = american;
  } else {
    return take_fields(
        text, {"%Y-%m-%d", "%Y/%m/%d", "%A, %d %B %Y", "%A, %B %d, %Y", "%d %B %Y", "%B %d, %Y"},
        parts);
  }
  parts.tm_year += parts.tm_year < 100 - 1900 ? 2000 : 0;  // It had two digits.
  return true;
}

LocalTime read_local_time(const std::string& given, const std::string& zone, bool may_be_date) {
  const std::string plain = replace_all(given, "\u202F", " ");  // A narrow space, before AM or PM.
  const char* text = plain.c_str();
  std::tm parts = {};
  const bool has_date = take_date(text, parts);
  text += std::strspn(text, "T, ");
  take_fields(text, {"at "}, parts);  // As in Canvas's "Jan 31, 2030 at 6pm".
  const bool has_time =
      take_fields(text, {"%I:%M:%S %p", "%I:%M %p", "%I %p", "%H:%M:%S", "%H:%M"}, parts);
  text += *text == '.' ? std::strspn(text, ".0123456789") : 0;
  const bool has_offset = has_time && take_fields(text, {" %z"}, parts);
  const std::tm read = parts;
  std::time_t time = timegm(&parts);
  if (!has_date || *text != '\0' || parts.tm_mday != read.tm_mday || parts.tm_year < 100) {
    throw UnreadableValue(fmt::format("is not a date and time. {}", kHowToWrite));
  }
  if (!has_time && !may_be_date) {
    throw UnreadableValue(fmt::format("lacks the time of day. {}", kHowToWrite));
  }
  time = has_offset ? on_clock_of(zone, time - read.tm_gmtoff) : time;
  return (time / 60) + (has_time ? 0 : kMinutesInDay - 1);
}

}  // namespace

std::string zone_file(const std::string& zone) {
  if (zone == "UTC") {
    return "";
  }
  const char* folder = std::getenv("TZDIR");
  std::string path = fmt::format("{}/{}", folder == nullptr ? "/usr/share/zoneinfo" : folder, zone);
  if (contains(zone, "..") || !is_file(path) || !starts_with(read_raw(path), "TZif")) {
    throw UnreadableValue(
        "is not a time zone, such as Europe/Berlin or UTC. Those come from the package tzdata");
  }
  return path;
}

LocalTime read_time(const std::string& text, const std::string& zone) {
  return read_local_time(text, zone, false);
}

LocalTime read_due_time(const std::string& text, const std::string& zone) {
  return read_local_time(text, zone, true);
}

std::string time_text(LocalTime time) {
  const auto seconds = static_cast<std::time_t>(time * 60);
  std::tm parts = {};
  std::array<char, 32> text = {};
  return {text.data(),
          std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M", gmtime_r(&seconds, &parts))};
}

}  // namespace warplab
