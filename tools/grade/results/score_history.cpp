#include "grade/results/score_history.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "grade/lists.hpp"
#include "grade/results/feedback.hpp"
#include "support/clock.hpp"
#include "support/csv.hpp"
#include "support/errors.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostReasonBytes = 20000;  // A spreadsheet's cell holds 32,767 characters.

Json past_score_json(const PastScore& past) {
  return Json::object({{"lab", past.lab},
                       {"date", past.date},
                       {"score", past.score},
                       {"max_score", past.max_score},
                       {"status", past.status},
                       {"cause", past.cause},
                       {"reasons", json_array(past.reasons)},
                       {"files", past.files},
                       {"runs", past.runs},
                       {"marks", past.marks}});
}

PastScore read_past_score(const Json& json) {
  return {json["lab"].text(),         json["date"].text(),   json["score"].number(),
          json["max_score"].number(), json["status"].text(), json["cause"].text(),
          texts_of(json["reasons"]),  json["files"].text(),  json["runs"].text(),
          json["marks"].text()};
}

PastScore present_score(const ScoredLab& lab, const std::string& folder) {
  std::string runs;
  for (const GradedRun& run : lab.graded.runs) {
    runs += fmt::format("{} {} ", run.result.started, run.result.seed);
  }
  return {lab.lab.id,
          now_in_utc(),
          lab.score.score,
          lab.score.max_score,
          name_of(lab.score.standing),
          "",
          map_vector(reasons_for(lab), printable),
          content_of(folder, lab.lab),
          runs,
          lab.account.marks_fingerprint};
}

// Empty if nothing has changed.
std::string cause_of(const PastScore& now, const PastScore& last) {
  if (now.files != last.files) {
    return "A new submission.";
  }
  if (now.runs != last.runs) {
    return "Graded again.";
  }
  const bool is_same = now.score == last.score && now.max_score == last.max_score &&
                       now.reasons == last.reasons && now.marks == last.marks;
  return is_same ? "" : "The marks or the policy changed.";
}

}  // namespace

std::vector<PastScore> read_score_history(const std::string& folder) try {
  const std::string path = score_history_path(folder);
  return is_file(path) ? map_vector(read_document(path)["scores"].items(), read_past_score)
                       : std::vector<PastScore>();
} catch (const std::runtime_error& error) {
  throw UsageError(fmt::format(
      "{}\nIf the file is damaged, move it away. Only the student's earlier scores are then lost.",
      error.what()));
}

std::vector<PastScore> update_score_history(const ScoredStudent& scored,
                                            const std::string& reason) {
  std::vector<PastScore> history = read_score_history(scored.folder);
  const std::size_t known = history.size();
  for (const ScoredLab& lab : scored.labs) {
    PastScore now = present_score(lab, scored.folder);
    const auto last = std::find_if(history.rbegin(), history.rend(),
                                   [&](const PastScore& past) { return past.lab == now.lab; });
    now.cause = last == history.rend() ? "The first score." : cause_of(now, *last);
    if (!now.cause.empty() && lab.score.standing != Standing::kError) {
      now.cause += reason.empty() || last == history.rend() ? "" : " " + reason;
      history.push_back(now);
    }
  }
  if (history.size() > known) {
    const Json scores = json_array(map_vector(history, past_score_json));
    write_text(score_history_path(scored.folder),
               Json::object({{"format", kFormat}, {"scores", scores}}).pretty() + "\n");
  }
  return history;
}

bool has_stale_marks(const std::vector<PastScore>& history, const std::string& lab) {
  const auto own = filtered(history, [&](const PastScore& past) { return past.lab == lab; });
  const auto changed = std::find_if(own.rbegin(), own.rend(), [&](const PastScore& past) {
    return past.marks != own.back().marks;
  });
  return !own.empty() && !own.back().marks.empty() && changed.base()->files != own.back().files;
}

std::string history_header() {
  return csv_line({"student", "lab", "date", "score", "max_score", "status", "cause", "reasons"});
}

std::string history_lines(const Student& student, const std::vector<PastScore>& history) {
  std::string lines;
  for (const PastScore& past : history) {
    lines += csv_line({student.key, past.lab, past.date, points_text(past.score),
                       points_text(past.max_score), past.status, past.cause,
                       join(past.reasons, " | ").substr(0, kMostReasonBytes)});
  }
  return lines;
}

}  // namespace warplab
