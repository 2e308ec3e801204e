#include <fmt/core.h>

#include "grade/gradebook/gradebook.hpp"
#include "grade/results/feedback.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string lab_line(const ScoredLab& lab) {
  return fmt::format("Lab {:02}: {}.", lab.lab.number,
                     score_text(lab.score.standing, lab.score.score, lab.score.max_score));
}

}  // namespace

std::string score_text(Standing standing, double score, double max_score) {
  return standing == Standing::kError
             ? "no score yet"
             : fmt::format("{} of {} points", points_text(score), points_text(max_score));
}

std::vector<std::string> reasons_for(const ScoredLab& scored) {
  std::vector<std::string> reasons = scored.account.lines;
  if (!scored.score.reason.empty()) {
    reasons.push_back(scored.score.reason);
  }
  for (const ScoredCheck& scored_check : scored.score.checks) {
    const CheckResult& check = scored_check.check;
    if (check.status > Status::kPass && !check.follows_from_ending) {
      reasons.push_back(fmt::format(
          "{}{} on {}: {}\n{}", check.step > 0 ? fmt::format("Step {}, ", check.step) : "",
          name_of(check.status), scored_check.gpu, check.name, head(check.message, 60, 400)));
    }
  }
  for (const GradedRun& run : scored.graded.runs) {
    reasons.push_back("To repeat the run: " + repeating_command(run));
  }
  if (!scored.account.comment.empty()) {
    reasons.push_back("From your instructor: " + scored.account.comment);
  }
  return reasons;
}

std::string feedback_text(const ScoredStudent& scored) {
  std::string text = "Feedback for " + scored.student.name + "\n";
  for (const ScoredLab& lab : scored.labs) {
    text += fmt::format("\n{}\n{}\n", lab_line(lab), join(reasons_for(lab), "\n"));
    text +=
        lab.graded.profile.empty() ? "" : "\nThe profile of your kernels\n" + lab.graded.profile;
  }
  return printable(text);
}

std::string feedback_comment(const ScoredLab& lab) {
  std::vector<std::string> sentences = lab.account.lines;
  sentences.insert(sentences.begin(), lab_line(lab));
  if (const std::string& comment = lab.account.comment; !comment.empty()) {
    sentences.push_back(with_full_stop(comment));
  }
  return join(sentences, " ");
}

}  // namespace warplab
