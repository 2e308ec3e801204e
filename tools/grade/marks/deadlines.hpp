// The late policy: "late" under "grading" in course.json. Only instructors' commands read it.
#pragma once

#include <map>
#include <string>

#include "grade/marks/local_time.hpp"
#include "warplab/json.hpp"

namespace warplab {

struct Deadline {
  LocalTime due = 0;
  std::string time_zone;
  int grace_minutes = 0;
  double percent_per_day = 0;
  double max_percent = 100;

  // The days that have begun since `due`, or 0 within the grace period.
  int days_late(LocalTime submitted) const;

  double percent_off(int days) const;
};

// By the lab's id.
using Deadlines = std::map<std::string, Deadline>;

// Throws JsonError with all the errors in it.
Deadlines read_deadlines(const std::string& course);

// What course.json has under "late" for them.
Json deadlines_json(const Deadlines& deadlines);

}  // namespace warplab
