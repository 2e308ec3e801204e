#include "grade/records/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "grade/lists.hpp"
#include "run/findings.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A failure on one GPU outranks a fault of the machine on another.
int rank(Status status) {
  constexpr std::array<Status, 5> kBestFirst = {Status::kSkip, Status::kPass, Status::kError,
                                                Status::kTodo, Status::kFail};
  return static_cast<int>(std::find(kBestFirst.begin(), kBestFirst.end(), status) -
                          kBestFirst.begin());
}

std::vector<ScoredCheck> worst_over_gpus(const std::vector<GradedRun>& runs) {
  std::vector<ScoredCheck> checks;
  for (const GradedRun& run : runs) {
    for (const CheckResult& check : run.result.checks) {
      const auto known = std::find_if(checks.begin(), checks.end(), [&](const ScoredCheck& other) {
        return other.check.id == check.id;
      });
      if (known == checks.end()) {
        checks.push_back({check, run.gpu, 0, 0});
      } else if (rank(check.status) > rank(known->check.status)) {
        *known = {check, run.gpu, 0, 0};
      }
    }
  }
  return checks;
}

struct StepTally {
  int counted = 0;  // Checks that were not skipped.
  bool is_todo = false;
  bool earns_nothing = false;
};

// A hard-coded answer can be right for the GPU at hand. It fails the step's check on generated test
// inputs.
bool may_be_hard_coded(const CheckResult& check, const std::vector<ScoredCheck>& checks) {
  return any_of(checks, [&](const ScoredCheck& other) {
    const std::size_t end = other.check.id.find("_of_any_");
    return other.check.status == Status::kFail && other.check.step == check.step &&
           end != std::string::npos &&
           contains("_" + check.id + "_", "_" + other.check.id.substr(0, end) + "_");
  });
}

// Returns whether any step could earn points.
bool distribute_points(const LabInfo& lab, double worth, std::vector<ScoredCheck>& checks) {
  std::map<int, StepTally> steps;
  for (const ScoredCheck& scored : checks) {
    const CheckResult& check = scored.check;
    if (check.step >= 1 && check.step <= static_cast<int>(lab.steps.size()) &&
        check.status != Status::kSkip) {
      steps[check.step].counted += is_checker_check(check) ? 0 : 1;
      // Every step of a kernel lab could be passed in part by the code of its first.
      steps[check.step].earns_nothing |=
          is_checker_check(check) || (is_kernel_lab(lab) && check.status != Status::kPass);
      steps[check.step].is_todo |= check.status == Status::kTodo;
    }
  }
  int points = 0;
  for (const auto& step : steps) {
    points += step.second.counted > 0 ? lab.steps[step.first - 1].points : 0;
  }
  for (ScoredCheck& scored : checks) {
    const auto step = steps.find(scored.check.step);
    if (points > 0 && step != steps.end() && scored.check.status != Status::kSkip &&
        !is_checker_check(scored.check)) {
      scored.max_score = worth * lab.steps[step->first - 1].points / points / step->second.counted;
      const bool earns = scored.check.status == Status::kPass && !step->second.is_todo &&
                         !step->second.earns_nothing && !may_be_hard_coded(scored.check, checks);
      scored.score = earns ? scored.max_score : 0;
    }
  }
  return points > 0;
}

}  // namespace

double in_hundredths(double points) { return std::round(points * 100) / 100; }

const char* name_of(Standing standing) {
  constexpr std::array<const char*, 6> kNames = {"pass",    "partial", "fail",
                                                 "missing", "refused", "error"};
  return kNames.at(static_cast<std::size_t>(standing));
}

Standing overall_standing(const std::vector<Standing>& labs) {
  const auto count = [&](Standing standing) {
    return static_cast<std::size_t>(std::count(labs.begin(), labs.end(), standing));
  };
  // These two need a person, however the other labs went.
  for (const Standing standing : {Standing::kError, Standing::kRefused}) {
    if (count(standing) > 0) {
      return standing;
    }
  }
  for (const Standing standing : {Standing::kMissing, Standing::kPass}) {
    if (count(standing) == labs.size()) {
      return standing;
    }
  }
  return count(Standing::kPass) + count(Standing::kPartial) > 0 ? Standing::kPartial
                                                                : Standing::kFail;
}

LabScore score_lab(const LabInfo& lab, double worth, const GradedLab& graded) {
  LabScore total = {Standing::kError, 0, in_hundredths(worth), {}, graded.fault};
  if (!graded.hand_in.problem.empty()) {
    total.standing = graded.hand_in.is_absent ? Standing::kMissing : Standing::kRefused;
    total.reason = graded.hand_in.problem;
    return total;
  }
  total.checks = worst_over_gpus(graded.runs);
  const bool has_points = distribute_points(lab, worth, total.checks);
  bool all_hold = true;
  bool any_earns = false;
  for (const ScoredCheck& scored : total.checks) {
    total.score += scored.score;
    all_hold &= scored.check.status <= Status::kPass;
    any_earns |= scored.score > 0;
    if (scored.check.status == Status::kError && total.reason.empty()) {
      total.reason = fmt::format("On {}: {}", scored.gpu, scored.check.message);
    }
  }
  total.score = in_hundredths(total.score);
  if (total.reason.empty() && !has_points && all_hold) {
    total.reason = graded.runs.empty() ? "It has not been run yet."
                                       : "Every check that has points was skipped on these GPUs.";
  }
  if (total.reason.empty()) {
    const Standing short_of_all = any_earns ? Standing::kPartial : Standing::kFail;
    total.standing = all_hold ? Standing::kPass : short_of_all;
  }
  return total;
}

std::string points_text(double points) {
  std::string text = fmt::format("{:.2f}", in_hundredths(points));
  text.erase(text.find_last_not_of('0') + 1);
  text.erase(text.find_last_not_of('.') + 1);
  return text;
}

}  // namespace warplab
