#include "grade/marks/deadlines.hpp"

#include <algorithm>

#include "course/policy.hpp"
#include "support/problems.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr int kMostGraceMinutes = 365 * 24 * 60;

// Those that `object` has replace the ones in `terms`. It may have one other key.
Deadline read_terms(const Json& object, Deadline terms, const std::string& other_key,
                    Problems& problems) {
  problems.check_keys(object,
                      {"time_zone", "grace_minutes", "percent_per_day", "max_percent", other_key});
  const auto read = [&](const char* key, FunctionRef<void(const Json&)> take) {
    problems.attempt([&] {
      try {
        if (object.has(key)) {
          take(object[key]);
        }
      } catch (const UnreadableValue& error) {
        object[key].reject(error.what());
      }
    });
  };
  read("time_zone", [&](const Json& zone) { zone_file(terms.time_zone = zone.text()); });
  read("grace_minutes", [&](const Json& minutes) {
    terms.grace_minutes = integer_between(minutes, 0, kMostGraceMinutes);
  });
  read("percent_per_day",
       [&](const Json& value) { terms.percent_per_day = number_up_to(value, 100); });
  read("max_percent", [&](const Json& value) { terms.max_percent = number_up_to(value, 100); });
  return terms;
}

Deadline read_deadline(const Json& entry, Deadline deadline, Problems& problems) {
  const bool has_own_terms = starts_with(entry.compact(), "{");
  deadline = has_own_terms ? read_terms(entry, deadline, "due", problems) : deadline;
  const Json due = has_own_terms ? entry["due"] : entry;
  if (deadline.time_zone.empty()) {
    due.reject(R"(needs a "time_zone", such as "Europe/Berlin")");
  }
  try {
    deadline.due = read_due_time(due.text(), deadline.time_zone);
  } catch (const UnreadableValue& error) {
    due.reject(error.what());
  }
  return deadline;
}

}  // namespace

int Deadline::days_late(LocalTime submitted) const {
  const LocalTime minutes = submitted - due;
  return minutes <= grace_minutes ? 0
                                  : static_cast<int>((minutes + kMinutesInDay - 1) / kMinutesInDay);
}

double Deadline::percent_off(int days) const {
  return std::min(days * percent_per_day, max_percent);
}

Deadlines read_deadlines(const std::string& course) {
  Problems problems;
  const Json choices = problems.open(course + "/course.json");
  Deadlines deadlines;
  if (!choices.has("grading") || !choices["grading"].has("late")) {
    return deadlines;
  }
  const std::vector<LabInfo> labs = read_lab_folders(course);
  problems.attempt([&] {
    const Json late = choices["grading"]["late"];
    const Deadline terms = read_terms(late, {}, "deadlines", problems);
    for (const std::string& word : late["deadlines"].keys()) {
      const Json entry = late["deadlines"][word];
      problems.attempt([&] {
        const std::string lab = lab_named_by(entry, word, labs);
        if (!deadlines.emplace(lab, read_deadline(entry, terms, problems)).second) {
          entry.reject("is a second deadline for the same lab");
        }
      });
    }
  });
  problems.print_warnings();
  problems.throw_errors();
  return deadlines;
}

Json deadlines_json(const Deadlines& deadlines) {
  Json all = Json::object();
  for (const auto& lab : deadlines) {
    const Deadline& deadline = lab.second;
    all.set(lab.first, Json::object({{"due", time_text(deadline.due)},
                                     {"time_zone", deadline.time_zone},
                                     {"grace_minutes", deadline.grace_minutes},
                                     {"percent_per_day", deadline.percent_per_day},
                                     {"max_percent", deadline.max_percent}}));
  }
  return Json::object({{"deadlines", all}});
}

}  // namespace warplab
