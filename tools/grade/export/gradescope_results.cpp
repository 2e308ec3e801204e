#include <fmt/core.h>

#include <cmath>

#include "grade/export/gradescope.hpp"
#include "grade/lists.hpp"
#include "grade/records/score.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr const char* kNotGraded =
    "NOT GRADED. This is the grading machine's fault and no verdict on your code. Submit again, "
    "and tell your instructor if it stays.\n";

Json test(const std::string& name, bool holds, double score, double max_score,
          const std::string& output) {
  const auto rounded = [](double points) { return std::round(points * 1e4) / 1e4; };
  return Json::object({{"name", name},
                       {"status", holds ? "passed" : "failed"},
                       {"score", rounded(score)},
                       {"max_score", rounded(max_score)},
                       {"output", printable(output)}});
}

Json test_of(const LabInfo& lab, const ScoredCheck& scored) {
  const CheckResult& check = scored.check;
  std::string output = check.message;
  if (check.status == Status::kSkip) {
    output = "Skipped: " + output;
  } else if (check.status != Status::kPass) {
    output = fmt::format("{}On {}: {}", check.status == Status::kError ? kNotGraded : "",
                         scored.gpu, output);
  }
  const bool is_withheld = check.status == Status::kPass && scored.score < scored.max_score;
  return test(fmt::format("{}: {}", lab.id, check.name),
              check.status <= Status::kPass && !is_withheld, scored.score, scored.max_score,
              is_withheld ? "This holds, and counts once the rest of its step does." : output);
}

std::string summary_of(const ScoredLab& scored) {
  const LabInfo& lab = scored.lab;
  const LabScore& score = scored.score;
  std::string text = score.standing == Standing::kError
                         ? fmt::format("{}: {}", lab.id, kNotGraded)
                         : fmt::format("{}: {} of {}\n", lab.id, points_text(score.score),
                                       points_text(score.max_score));
  for (const std::string& line : scored.account.lines) {
    text += fmt::format("  {}\n", line);
  }
  for (const std::string& note : scored.graded.hand_in.notes) {
    text += fmt::format("  {}\n", note);
  }
  for (const GradedRun& run : scored.graded.runs) {
    text += fmt::format("  To repeat it: {}\n", repeating_command(run));
  }
  return text + scored.graded.profile;
}

}  // namespace

Delivery read_gradescope_metadata(const std::string& path) {
  const Json metadata = Json::parse(read_text(path), path);
  const auto time_in = [](const Json& value) {
    try {
      return read_time(value.text(), "UTC");
    } catch (const UnreadableValue& error) {
      value.reject(error.what());
    }
  };
  time_in(metadata["created_at"]);
  Delivery delivery = {"", metadata["created_at"].text(), "", {}};
  const auto has_due_date = [](const Json& json) {
    return json.has("assignment") && json["assignment"].has("due_date");
  };
  if (!has_due_date(metadata) || !metadata.has("users")) {
    return delivery;
  }
  // A student with an extension has a later due date of their own.
  LocalTime latest = time_in(metadata["assignment"]["due_date"]);
  for (const Json& user : filtered(metadata["users"].items(), has_due_date)) {
    if (const Json due = user["assignment"]["due_date"]; time_in(due) > latest) {
      latest = time_in(due);
      delivery.extended_to = due.text();
    }
  }
  return delivery;
}

Json gradescope_results(const Grading& grading, const ScoredStudent& student) {
  Json tests = Json::array();
  Json not_graded = Json::array();
  std::string output = grading.uses_real_gpu() ? "" : "All GPUs here are simulated.\n";
  for (const ScoredLab& scored_lab : student.labs) {
    const LabInfo& lab = scored_lab.lab;
    const LabScore& score = scored_lab.score;
    output += summary_of(scored_lab);
    const bool is_error = score.standing == Standing::kError;
    if (is_error) {
      not_graded.push(lab.id);
    }
    if (score.checks.empty()) {
      tests.push(
          test(lab.id, false, 0, score.max_score, (is_error ? kNotGraded : "") + score.reason));
    }
    for (const ScoredCheck& scored : score.checks) {
      tests.push(test_of(lab, scored));
    }
  }
  // As "text", nothing that a student's code printed is taken for HTML or Markdown.
  return Json::object(
      {{"score", in_hundredths(student.score)},
       {"output", printable(output)},
       {"output_format", "text"},
       {"test_output_format", "text"},
       {"test_name_format", "text"},
       {"visibility", "visible"},
       {"stdout_visibility", "hidden"},
       {"extra_data", Json::object({{"format", kFormat}, {"not_graded", not_graded}})},
       {"tests", tests}});
}

}  // namespace warplab
