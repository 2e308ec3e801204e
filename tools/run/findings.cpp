#include "run/findings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>

#include "support/paths.hpp"
#include "support/text.hpp"
#include "warplab/step_mark.hpp"

namespace warplab {
namespace {

constexpr const char* kCheckerId = "checker";
constexpr const char* kCheckerLaterId = "checker_in_step_";
constexpr const char* kCheckerName = "the checker finds no race, undefined value or misuse of CUDA";
constexpr std::size_t kMostFindingsShown = 3;

bool is_in_students_file(const LabInfo& lab, const Json& mention) {
  const std::string name = base_name(mention["file"].text());
  return std::any_of(lab.sources.begin(), lab.sources.end(),
                     [&](const std::string& source) { return base_name(source) == name; });
}

// The harness's line of source tells a student nothing.
bool is_allocation_by_harness(const Json& mention) {
  return mention["what"].text() == "Allocated" &&
         contains(mention["file"].text(), "common/src/kernel_lab/");
}

// The program may have been built in a sandbox or a scratch folder, whose paths mean nothing later.
std::string with_short_places(const Json& finding) {
  std::string text = finding["text"].text();
  for (const Json& mention : finding["mentions"].items()) {
    if (is_allocation_by_harness(mention)) {
      text = replace_all(text, mention["text"].text(),
                         "  That is an array which the lab passes in.\n");
    }
  }
  for (const Json& mention : finding["mentions"].items()) {
    if (const std::string place = mention["place"].text(); !place.empty()) {
      text = replace_all(text, place, base_name(place));
    }
  }
  return head(text, 20, 400);
}

// Findings on different lines can have the same headline.
int step_of_finding(const LabInfo& lab, const Json& finding, const std::string& output) {
  const Json first = finding["mentions"].at(0);
  const std::size_t at = output.find(first["what"].text() + " at " + first["place"].text(),
                                     output.find(finding["headline"].text()));
  const std::size_t mark = output.rfind(kStepMark, at);
  const long step = mark == std::string::npos
                        ? 1
                        : std::strtol(output.c_str() + mark + std::strlen(kStepMark), nullptr, 10);
  return step >= 1 && step <= static_cast<long>(lab.steps.size()) ? static_cast<int>(step) : 1;
}

std::string findings_message(std::vector<std::string> texts) {
  const std::size_t count = texts.size();
  texts.resize(std::min(count, kMostFindingsShown));
  if (count > texts.size()) {
    texts.push_back(fmt::format(
        "And {}.\n", counted(static_cast<long long>(count - texts.size()), "more error")));
  }
  return join(texts, "") +
         "This was found in a small run on a virtual GPU. It is an error even if the results were "
         "right.";
}

}  // namespace

Json students_findings(const LabInfo& lab, const Json& report, const std::string& output) {
  Json findings = Json::array();
  for (const Json& finding : report["findings"].items()) {
    const std::vector<Json> mentions = finding["mentions"].items();
    if (!finding["is_note"].boolean() &&
        std::any_of(mentions.begin(), mentions.end(),
                    [&](const Json& mention) { return is_in_students_file(lab, mention); })) {
      findings.push(Json::object({{"kind", finding["kind"].text()},
                                  {"step", step_of_finding(lab, finding, output)},
                                  {"text", with_short_places(finding)}}));
    }
  }
  return findings;
}

Json unfinished_verdict(const std::string& reason) {
  return Json::object({{"findings", Json::array()}, {"unfinished", reason}});
}

void add_checker_checks(const Json& verdict, std::vector<CheckResult>& checks) {
  std::map<int, std::vector<std::string>> texts_by_step;
  for (const Json& finding : verdict["findings"].items()) {
    texts_by_step[finding["step"].integer()].push_back(finding["text"].text());
  }
  for (const auto& texts : texts_by_step) {
    const int step = texts.first;
    const std::string id =
        step == texts_by_step.begin()->first ? kCheckerId : kCheckerLaterId + std::to_string(step);
    // A wrong result is shown first, and then the finding that explains it.
    const auto comes_later = [&](const CheckResult& check) {
      return check.step > step || (check.step == step && !ends_with(check.id, kResultsSuffix));
    };
    checks.insert(std::find_if(checks.begin(), checks.end(), comes_later),
                  {id, step, kCheckerName, Status::kFail, findings_message(texts.second), false});
  }
  // A starter, or a program that stopped early, has shown too little to pass.
  const bool has_finished = std::any_of(checks.begin(), checks.end(), [](const CheckResult& check) {
    return check.id == "program_finishes" && check.status == Status::kPass;
  });
  if (!texts_by_step.empty() || !has_finished) {
    return;
  }
  // A kernel lab's own checks say what became of a step that the checker did not finish.
  if (verdict.has("stops") && (verdict.has("unfinished") || !verdict["stops"].keys().empty())) {
    return;
  }
  if (verdict.has("unfinished")) {
    checks.push_back({kCheckerId, 0, kCheckerName, Status::kSkip,
                      "The checker's run on a virtual GPU did not finish, which does not count "
                      "against you.\n" +
                          verdict["unfinished"].text(),
                      false});
  } else {
    checks.push_back({kCheckerId, 0, kCheckerName, Status::kPass, "", false});
  }
}

bool is_checker_check(const CheckResult& check) { return check.name == kCheckerName; }

}  // namespace warplab
