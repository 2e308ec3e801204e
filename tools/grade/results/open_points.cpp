#include "grade/results/open_points.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace warplab {
namespace {

std::string some_of(std::vector<std::string> keys) {
  constexpr std::size_t kMostNamed = 5;
  const std::size_t count = keys.size();
  keys.resize(std::min(count, kMostNamed));
  return join(keys, ", ") +
         (count > kMostNamed ? fmt::format(" and {} more", count - kMostNamed) : "");
}

}  // namespace

void OpenPoints::add(const ScoredStudent& scored, const std::vector<PastScore>& history) {
  for (const ScoredLab& lab : scored.labs) {
    if (has_stale_marks(history, lab.lab.id)) {
      stale_[lab.lab.id].push_back(scored.student.key);
    }
    if (lab.account.lacks_time) {
      (lab.account.is_late ? flagged_ : untimed_)[lab.lab.id].push_back(scored.student.key);
    }
    if (lab.account.lacks_answer_marks) {
      unmarked_[lab.lab.id].push_back(scored.student.key);
    }
  }
}

std::vector<std::string> OpenPoints::notes() const {
  std::vector<std::string> all;
  all.reserve(flagged_.size() + untimed_.size() + unmarked_.size() + stale_.size());
  for (const auto& lab : stale_) {
    all.push_back(
        fmt::format("{}: these handed in again after their row in marks.csv was filled in, and it "
                    "still counts. "
                    "Change the row, if only its comment, once you have looked: {}",
                    lab.first, join(lab.second, ", ")));
  }
  for (const auto& lab : flagged_) {
    all.push_back(fmt::format(
        "{}: Canvas says that these are late, but not by how much, so they have no penalty yet. "
        "Copy each one's time from SpeedGrader to \"submitted\" in marks.csv: {}",
        lab.first, join(lab.second, ", ")));
  }
  for (const auto& lab : untimed_) {
    all.push_back(fmt::format(
        "{}: nothing says when these were handed in, so they count as on time. Give Moodle's "
        "worksheet, in English, as --gradebook, or fill in \"submitted\" in marks.csv: {}",
        lab.first, some_of(lab.second)));
  }
  for (const auto& lab : unmarked_) {
    all.push_back(
        fmt::format("{}: these written answers count 0 until marks.csv has their points: {}",
                    lab.first, some_of(lab.second)));
  }
  return all;
}

}  // namespace warplab
