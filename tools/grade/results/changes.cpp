#include "grade/results/changes.hpp"

#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "grade/records/score.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// More are the sign of another lab's download.
constexpr std::size_t kMostAbsencesNamed = 5;

std::string reported_path(const std::string& out) { return out + "/.warplab-scores.json"; }

Json score_json(const ScoreTable& scores, const ScoreTable::key_type& place) {
  return scores.count(place) == 0 ? Json() : Json(scores.at(place));
}

void add_changed_scores(const ScoreTable& before, ClassSummary& summary) {
  const ScoreTable& after = summary.scores;
  std::set<std::string> labs_before;
  std::set<std::string> labs_after;
  ScoreTable both = after;
  for (const auto& score : after) {
    labs_after.insert(score.first.second);
  }
  for (const auto& score : before) {
    labs_before.insert(score.first.second);
    both.insert(score);
  }
  Json changes = Json::array();
  std::vector<std::string> lines;
  std::map<std::string, int> first_scores;
  std::set<std::string> left_out;
  for (const auto& score : both) {
    const auto& place = score.first;
    const std::string old_score = before.count(place) == 0 ? "none" : before.at(place);
    const std::string new_score = after.count(place) == 0 ? "removed" : after.at(place);
    if (old_score == new_score) {
      continue;
    }
    changes.push(Json::object({{"student", place.first},
                               {"lab", place.second},
                               {"before", score_json(before, place)},
                               {"after", score_json(after, place)}}));
    if (labs_before.count(place.second) == 0) {
      ++first_scores[place.second];
    } else if (labs_after.count(place.second) == 0 && old_score == name_of(Standing::kMissing)) {
      left_out.insert(place.second);
    } else {
      lines.push_back(
          fmt::format("{}, {}: {} -> {}", place.first, place.second, old_score, new_score));
    }
  }
  for (const auto& lab : first_scores) {
    lines.push_back(fmt::format("{}: new, for {}", lab.first, counted(lab.second, "student")));
  }
  for (const std::string& lab : left_out) {
    lines.push_back(lab + ": left out, as nobody has handed it in");
  }
  summary.json.set("changed", changes);
  if (!before.empty()) {
    summary.text += lines.empty() ? "\nNo score has changed.\n" : "";
    summary.add_list("Scores that changed", lines);
  }
}

void add_passed_over(const ImportResult& imported, ClassSummary& summary) {
  Json all = Json::array();
  std::vector<std::string> older;
  std::vector<std::string> unusable;
  std::map<std::string, std::size_t> absences;
  for (const PassedOver& passed : imported.passed_over) {
    absences[passed.lab] += passed.hand_in.is_absent ? 1 : 0;
  }
  for (const PassedOver& passed : imported.passed_over) {
    all.push(Json::object(
        {{"student", passed.student}, {"lab", passed.lab}, {"reason", passed.reason}}));
    if (!passed.hand_in.is_absent || absences[passed.lab] <= kMostAbsencesNamed) {
      (passed.hand_in.problem.empty() ? older : unusable)
          .push_back(fmt::format("{}, {}: {}", passed.student, passed.lab, passed.reason));
    }
  }
  for (const auto& lab : absences) {
    if (lab.second > kMostAbsencesNamed) {
      unusable.push_back(fmt::format("{}: missing from {} submissions", lab.first, lab.second));
    }
  }
  summary.json.set("passed_over", all);
  summary.add_list("Older, and passed over; --replace takes them", older);
  summary.add_list("Missing or refused this time, so the earlier result stays", unusable);
}

}  // namespace

std::optional<ScoreTable> reported_scores(const std::string& out) {
  ScoreTable scores;
  try {
    for (const Json& row : read_document(reported_path(out))["scores"].items()) {
      scores[{row["student"].text(), row["lab"].text()}] = row["score"].text();
    }
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
  return scores;
}

void save_reported_scores(const std::string& out, const ScoreTable& scores) {
  Json rows = Json::array();
  for (const auto& score : scores) {
    rows.push(Json::object(
        {{"student", score.first.first}, {"lab", score.first.second}, {"score", score.second}}));
  }
  write_text(reported_path(out),
             Json::object({{"format", kFormat}, {"scores", rows}}).compact() + "\n");
}

void add_changes(const ScoreTable& before, const ImportResult& imported, ClassSummary& summary) {
  add_changed_scores(before, summary);
  add_passed_over(imported, summary);
  summary.add_list("Not in the roster", imported.not_in_roster);
  summary.json.set("not_in_roster", json_array(imported.not_in_roster));
}

}  // namespace warplab
