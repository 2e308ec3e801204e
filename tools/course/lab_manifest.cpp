#include "course/lab_manifest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <limits>

#include "course/kernel_manifest.hpp"
#include "judge/runs.hpp"
#include "support/digits.hpp"
#include "support/problems.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"
#include "warplab/kernel_lab.hpp"

namespace warplab {
namespace {

constexpr int kMostPoints = 1000000;

// cmake/Labs.cmake has the same rule, as a lab's name becomes part of its targets'.
std::optional<int> number_of_lab(const std::string& id) {
  const bool is_plain = std::all_of(id.begin(), id.end(), [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.' || c == '+';
  });
  return is_plain && contains(id, "-") ? whole_number(id.substr(0, id.find('-'))) : std::nullopt;
}

std::vector<std::string> read_names(const Json& json, const std::string& key, Problems& problems) {
  std::vector<std::string> names;
  problems.each(json, key, [&](const Json& name) {
    if (name.text().empty() || name.text()[0] == '/') {
      name.reject("is not the name of a file in the lab's folder");
    }
    if (key == "sources" && contains(name.text(), "/")) {
      name.reject("is in a subfolder. The student's sources lie beside lab.json");
    }
    names.push_back(name.text());
  });
  return names;
}

// With a kernel lab's keys, if `lab` is one.
std::vector<std::string> known_keys(const Json& lab, std::vector<std::string> keys) {
  if (lab.has("reference")) {
    keys.insert(keys.end(), entry_keys().begin(), entry_keys().end());
    keys.emplace_back("entries");
  }
  return keys;
}

Step read_step(const Json& json, const Json& lab, Problems& problems) {
  problems.check_keys(json, known_keys(lab, {"title", "points", "hints"}));
  Step step = {};
  problems.attempt([&] { step.title = json["title"].text(); });
  problems.attempt([&] { step.points = integer_between(json["points"], 0, kMostPoints); });
  problems.each(json, "hints", [&](const Json& hint) { step.hints.push_back(hint.text()); });
  return step;
}

// Only the syllabus and the page of myths use these, so a lab works without them.
void check_outline(const Json& json, const LabInfo& lab, Problems& problems) {
  const auto if_given = [&](const char* key, FunctionRef<void(const Json&)> read) {
    if (json.has(key)) {
      problems.tolerate([&] { read(json[key]); });
    }
  };
  if_given("summary", [](const Json& summary) { summary.text(); });
  if_given("hours", [](const Json& hours) { read_hours(hours); });
  if_given("needs", [&](const Json& needs) {
    for (const Json& number : needs.items()) {
      problems.tolerate([&] { read_earlier_lab(number, lab); });
    }
  });
  if_given("myths", [&](const Json& myths) {
    for (const Json& myth : myths.items()) {
      problems.tolerate([&] { problems.check_keys(myth, {"said", "truth"}); });
      problems.tolerate([&] { myth["said"].text(); });
      problems.tolerate([&] { myth["truth"].text(); });
    }
  });
}

LabInfo read_lab_json(const std::string& path, LabInfo lab) {
  Problems problems;
  const Json json = problems.open(path);
  problems.check_keys(
      json, known_keys(json, {"format", "title", "sources", "given", "also_hand_in", "steps",
                              "time_limit_seconds", "mystery_gpus", "summary", "needs", "hours",
                              "myths", "reference", "capability", "built_in"}));
  problems.attempt([&] { lab.is_built_in = json.has("built_in") && json["built_in"].boolean(); });
  problems.attempt(
      [&] { lab.capability = json.has("capability") ? read_capability(json["capability"]) : 0; });
  problems.attempt([&] { lab.title = json["title"].text(); });
  lab.sources = read_names(json, "sources", problems);
  if (json.has("given")) {
    lab.given = read_names(json, "given", problems);
  }
  if (json.has("also_hand_in")) {
    lab.also_hand_in = read_names(json, "also_hand_in", problems);
  }
  problems.attempt([&] {
    lab.time_limit_seconds =
        integer_between(json["time_limit_seconds"], 1, std::numeric_limits<int>::max());
  });
  if (json.has("mystery_gpus")) {
    problems.attempt(
        [&] { lab.mystery_gpus = integer_between(json["mystery_gpus"], 1, kMostRuns); });
  }
  problems.each(json, "steps",
                [&](const Json& step) { lab.steps.push_back(read_step(step, json, problems)); });
  for (const char* key : {"sources", "steps"}) {
    problems.attempt([&] {
      if (json[key].items().empty()) {
        json[key].reject("is empty, and a lab needs at least one");
      }
    });
  }
  if (json.has("reference")) {
    read_kernel_keys(json, lab, problems);
  }
  check_outline(json, lab, problems);
  problems.print_warnings();
  problems.throw_errors();
  return lab;
}

}  // namespace

std::pair<double, double> read_hours(const Json& hours) {
  const std::vector<Json> ends = hours.items();
  if (ends.size() != 2 || ends[0].number() <= 0 || ends[0].number() > ends[1].number()) {
    hours.reject("is not the least and the most, as in [1, 2]");
  }
  return {ends[0].number(), ends[1].number()};
}

int read_earlier_lab(const Json& number, const LabInfo& lab) {
  if (number.integer() < 0 || number.integer() >= lab.number) {
    number.reject("is not the number of an earlier lab");
  }
  return number.integer();
}

std::optional<LabInfo> read_lab(const std::string& folder, const std::string& id) {
  const std::string path = folder + "/lab.json";
  const std::optional<int> number = number_of_lab(id);
  if (!number && is_file(path)) {
    warn_once(folder + " is ignored: its name is not of the form 01-name.");
  }
  if (!number || !is_folder(folder) || list_folder(folder).empty()) {
    return std::nullopt;
  }
  LabInfo lab = {};
  lab.id = id;
  lab.number = *number;
  // A folder without a lab.json counts only once course.json names it.
  lab.released = is_file(path);
  try {
    return read_lab_json(path, lab);
  } catch (const std::runtime_error& error) {
    lab.fault = is_file(path) ? error.what() : fmt::format("labs/{}/lab.json is missing.", id);
    return lab;
  }
}

}  // namespace warplab
