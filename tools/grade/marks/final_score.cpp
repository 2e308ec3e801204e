#include "grade/marks/final_score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "grade/intake/names.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A time that was saved before the lab had a deadline has not been looked at yet.
std::optional<LocalTime> delivered_time(const std::string& text, const Deadline& deadline) try {
  return text.empty() ? std::nullopt
                      : std::optional<LocalTime>(read_time(text, deadline.time_zone));
} catch (const UnreadableValue&) {
  return std::nullopt;
}

Deadline extended(Deadline deadline, const Circumstances& circumstances) {
  const HandMarks& marks = circumstances.marks;
  deadline.due =
      std::max({deadline.due + std::llround(marks.extension_days * kMinutesInDay),
                marks.extended_to.value_or(0),
                delivered_time(circumstances.delivery.extended_to, deadline).value_or(0)});
  return deadline;
}

void apply_deadline(const Circumstances& circumstances, const Deadline& usual, LabScore& score,
                    ScoreAccount& account) {
  const Delivery& delivery = circumstances.delivery;
  const std::optional<LocalTime> submitted = circumstances.marks.submitted
                                                 ? circumstances.marks.submitted
                                                 : delivered_time(delivery.submitted, usual);
  if (!submitted) {
    const std::optional<PlatformName> name = read_platform_name(delivery.download_name, false);
    account.lacks_time = circumstances.is_flagged_late || !name || name->upload == 0;
    return;
  }
  const Deadline deadline = extended(usual, circumstances);
  const int days = deadline.days_late(*submitted);
  account.is_late = days > 0;
  if (days == 0 && deadline.due == usual.due) {
    return;
  }
  account.lines.push_back(
      fmt::format("Due {} ({}){}, and handed in {}.", time_text(deadline.due), deadline.time_zone,
                  deadline.due == usual.due ? "" : " after an extension", time_text(*submitted)));
  if (days > 0) {
    const double before = score.score;
    const double percent = deadline.percent_off(days);
    score.score = in_hundredths(before * (1 - (percent / 100)));
    account.lines.push_back(fmt::format("{} late costs {}%: {} before the penalty, and {} after.",
                                        counted(days, "day"), points_text(percent),
                                        points_text(before), points_text(score.score)));
  }
}

void apply_override(double points, LabScore& score, ScoreAccount& account) {
  account.lines.push_back(fmt::format(
      "The instructor set the score to {}{}.", points_text(points),
      score.standing == Standing::kError ? "" : ", in place of " + points_text(score.score)));
  const Standing short_of_all = points > 0 ? Standing::kPartial : Standing::kFail;
  score.score = in_hundredths(points);
  score.standing = score.score >= score.max_score ? Standing::kPass : short_of_all;
  score.reason.clear();
  account.lacks_time = false;
  account.lacks_answer_marks = false;
}

}  // namespace

ScoreAccount finish_score(const Circumstances& circumstances, LabScore& score) {
  const HandMarks& marks = circumstances.marks;
  ScoreAccount account = {{}, marks.comment, marks.fingerprint(), circumstances.is_flagged_late};
  const std::string of_checks =
      fmt::format("Checks: {} of {}.", points_text(score.score), points_text(score.max_score));
  const bool is_handed_in = score.standing != Standing::kMissing;
  const bool has_score = score.standing != Standing::kError;
  score.max_score += in_hundredths(circumstances.answers_worth);
  if (has_score && circumstances.answers_worth > 0) {
    score.score += in_hundredths(marks.answers.value_or(0));
    account.lacks_answer_marks = is_handed_in && !marks.answers;
    account.lines.push_back(fmt::format(
        "Written answers: {} of {}{}.", points_text(marks.answers.value_or(0)),
        points_text(circumstances.answers_worth), marks.answers ? "" : ", as they are not marked"));
  }
  if (has_score && is_handed_in && circumstances.deadline) {
    apply_deadline(circumstances, *circumstances.deadline, score, account);
  }
  if (has_score && marks.adjustment != 0) {
    score.score = std::max(0.0, in_hundredths(score.score + marks.adjustment));
    account.lines.push_back(fmt::format("Adjustment: {}{}.", marks.adjustment > 0 ? "+" : "",
                                        points_text(marks.adjustment)));
  }
  if (marks.override_points) {
    apply_override(*marks.override_points, score, account);
  } else if (score.score > 0 && has_score && score.standing != Standing::kPass) {
    score.standing = Standing::kPartial;
  }
  score.score = in_hundredths(score.score);
  account.lines.insert(account.lines.begin(), has_score && !account.lines.empty() ? 1 : 0,
                       of_checks);
  return account;
}

}  // namespace warplab
