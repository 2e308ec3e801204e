#include "run/result.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "judge/runs.hpp"
#include "run/findings.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

void read_judgement(const Json& judgement, LabResult& result) {
  for (const Json& check : judgement["checks"].items()) {
    result.checks.push_back({check["id"].text(), check["step"].integer(), check["name"].text(),
                             status_named(check["status"].text()), check["message"].text(),
                             check["follows_from_ending"].boolean()});
    result.has_missed_timing |= check.has("timing_missed") && check["timing_missed"].boolean();
    result.wants_profile |= check.has("wants_profile") && check["wants_profile"].boolean();
  }
  result.facts = decode_all<FactResult>(judgement["facts"]);
  for (const Json& figure : judgement["figures"].items()) {
    result.figures.push_back(
        {figure["id"].text(),
         figure["title"].text(),
         figure["caption"].text(),
         {figure["text"].text(), figure["html"].text(), figure["chrome_trace"].text()}});
  }
}

std::string output_in(const std::string& folder) {
  try {
    return is_file(folder + "/output.txt") ? read_text(folder + "/output.txt") : "";
  } catch (const FileError& error) {
    return error.what();
  }
}

void add_mystery_run(const std::string& folder, LabResult& result) {
  const std::string gpu = read_document(folder + "/run.json")["device"]["mystery"]["gpu"].text();
  result.mystery_gpus.push_back(gpu);
  if (const std::string output = output_in(folder); !output.empty()) {
    result.output += fmt::format("-- {}\n{}", gpu, output);
  }
}

}  // namespace

Json check_json(const CheckResult& check) {
  return Json::object({{"id", check.id},
                       {"step", check.step},
                       {"name", check.name},
                       {"status", name_of(check.status)},
                       {"message", check.message}});
}

Status LabResult::status() const {
  Status worst = Status::kSkip;
  for (const CheckResult& check : checks) {
    worst = std::max(worst, check.status);
  }
  return worst;
}

int LabResult::next_step() const {
  // If other steps were judged, one that was not has crashed.
  const bool any_is_judged =
      std::any_of(checks.begin(), checks.end(), [](const CheckResult& check) {
        return check.step > 0 && !check.follows_from_ending && !is_checker_check(check);
      });
  for (const CheckResult& check : checks) {
    if (check.step > 0 && (any_is_judged || !check.follows_from_ending) &&
        (check.status == Status::kFail || check.status == Status::kTodo)) {
      return check.step;
    }
  }
  return 0;
}

std::string LabResult::origin() const {
  const char* code = is_solution ? "The reference solutions" : "Your code";
  if (!mystery_gpus.empty()) {
    const std::string later = join({mystery_gpus.begin() + 1, mystery_gpus.end()}, " and ");
    return fmt::format("{} on {} (simulated). Whatever --gpu says, lab {} runs on mystery GPUs{}",
                       code, mystery_gpus[0], lab.number,
                       later.empty() ? "" : ", and it was also checked on " + later);
  }
  return fmt::format("{} on {}, capability {}{}", code, device.name, capability_text(device),
                     note.empty() ? "" : ", since " + note);
}

std::string LabResult::gpu_label() const {
  if (!mystery_gpus.empty()) {
    return mystery_gpus[0];
  }
  const std::size_t prefix = std::string(kPlacePrefix).size();
  return place.empty() ? device.name : place.substr(prefix, place.size() - prefix - 1);
}

std::string LabResult::tally() const {
  const std::vector<std::pair<Status, const char*>> words = {{Status::kPass, "passed"},
                                                             {Status::kFail, "failed"},
                                                             {Status::kTodo, "to do"},
                                                             {Status::kSkip, "skipped"},
                                                             {Status::kError, "not measurable"}};
  std::vector<std::string> counts;
  for (const auto& word : words) {
    const auto count = std::count_if(checks.begin(), checks.end(), [&](const CheckResult& check) {
      return check.status == word.first && !check.follows_from_ending;
    });
    if (count > 0) {
      counts.push_back(fmt::format("{} {}", count, word.second));
    }
  }
  const auto unjudged = std::count_if(checks.begin(), checks.end(), [](const CheckResult& check) {
    return check.follows_from_ending;
  });
  return join(counts, ", ") + (unjudged > 0 ? fmt::format(", {} not judged", unjudged) : "");
}

LabResult judge_run(const Paths& paths, const LabInfo& lab, const std::string& results,
                    const std::string& place) {
  const std::string folder = results + "/" + place + lab.id;
  const Json run = read_document(folder + "/run.json");
  LabResult result = {};
  result.lab = lab;
  result.place = place;
  result.is_solution = run["code"].text() == "solution";
  result.device = read_device(run["device"]);
  result.is_virtual = run["virtual"].boolean();
  result.note =
      run.has("note") && run["ending"]["kind"].text() != "skipped" ? run["note"].text() : "";
  result.driver = run["driver"].text();
  result.toolkit = run["toolkit"].text();
  result.started = run["started"].text();
  result.seed =
      (run.has("seed") ? run : read_document(folder + "/plan.json"))["seed"].wide_integer();
  if (run["device"].has("mystery")) {
    add_mystery_run(folder, result);
    for (const std::string& later : later_run_folders(folder, run)) {
      add_mystery_run(later, result);
    }
  } else {
    result.output = output_in(folder);
  }

  Command command = make_command({paths.program("judge-" + lab.id), "--json", folder});
  // GoogleTest's variables could otherwise leave checks out, or cut them short.
  command.environment = {"GTEST_FILTER=*",           "GTEST_TOTAL_SHARDS=1",
                         "GTEST_SHARD_INDEX=0",      "GTEST_FAIL_FAST=0",
                         "GTEST_REPEAT=1",           "GTEST_OUTPUT=",
                         "GTEST_BREAK_ON_FAILURE=0", "GTEST_THROW_ON_FAILURE=0"};
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) {
    throw UsageError(fmt::format("Cannot judge {}: {}", folder, head(outcome.output, 4, 300)));
  }
  read_judgement(Json::parse(outcome.output, "the judgement"), result);
  if (run.has("checker")) {
    add_checker_checks(run["checker"], result.checks);
  }
  if (run.has("sanitizer")) {
    result.checks.push_back({"sanitizer", 0, "the sanitizer finds no bad access and no race",
                             status_named(run["sanitizer"]["status"].text()),
                             run["sanitizer"]["message"].text(), false});
  }
  return result;
}

}  // namespace warplab
