// The main of every lab's judge.
//
//   judge-LAB RUN_FOLDER [GoogleTest's flags]   judges a run, as any GoogleTest program would
//   judge-LAB --json RUN_FOLDER                 prints checks, facts and figures instead
//   judge-LAB --slides RUN_FOLDER               the same, with figures that fit a slide
//   judge-LAB --plan LAB_PLAN SEED              prints a plan
//   judge-LAB --compare RUN_FOLDER              compares a kernel lab's outputs with the expected
#include <gtest/gtest.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <stdexcept>

#include "judge/invariant.hpp"
#include "judge/lab_judge.hpp"
#include "judge/profiled_cause.hpp"
#include "judge/timing.hpp"
#include "pictures/svg.hpp"
#include "support/json_lists.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostMessageBytes = 20000;

JudgeHooks judge_hooks;

std::string message_of(const testing::TestResult& result) {
  if (result.total_part_count() == 0) {
    return "";
  }
  const std::string finding = finding_in(result.GetTestPartResult(0).message());
  // A finding may quote the record, in which a value can be megabytes long.
  return finding.size() > kMostMessageBytes ? head(finding, 20, 1000) : finding;
}

Json check_of(const testing::TestInfo& test) {
  const testing::TestResult& result = *test.result();
  std::map<std::string, std::string> properties = {{"verdict", result.Passed() ? "pass" : "fail"}};
  for (int i = 0; i < result.test_property_count(); ++i) {
    properties[result.GetTestProperty(i).key()] = result.GetTestProperty(i).value();
  }
  const bool names_gpu = properties.count("gpu") != 0 && properties.at("verdict") == "fail";
  const std::string where = names_gpu ? "With --gpu " + properties.at("gpu") + ":\n" : "";
  return Json::object(
      {{"id", test.name()},
       {"step", std::stoi(properties.at("step"))},
       {"name", properties.at("title")},
       {"status", properties.at("verdict")},
       {"message", where + message_of(result)},
       {"follows_from_ending", properties["follows_from_ending"] == "1"},
       {kTimingMissed, properties[kTimingMissed] == "1"},
       {kWantsProfile, properties[kWantsProfile] == "1" && properties.at("verdict") != "skip"}});
}

std::vector<Json> run_checks_quietly() {
  testing::UnitTest& tests = *testing::UnitTest::GetInstance();
  delete tests.listeners().Release(tests.listeners().default_result_printer());
  const int ignored = tests.Run();
  static_cast<void>(ignored);
  const testing::TestSuite& suite = *tests.GetTestSuite(0);
  std::vector<Json> checks;
  checks.reserve(suite.total_test_count());
  for (int i = 0; i < suite.total_test_count(); ++i) {
    checks.push_back(check_of(*suite.GetTestInfo(i)));
  }
  stable_sort(checks, [](const Json& a, const Json& b) {
    return a["step"].integer() < b["step"].integer();
  });
  return checks;
}

// An error only cuts the description short, since the checks have already reported it.
Description partial_description(const Evidence& evidence) {
  Description description;
  try {
    describe(evidence, description);
  } catch (const Verdict&) {
    return description;
  } catch (const JsonError&) {
    return description;
  }
  return description;
}

// For each check, whether it and all of earlier steps hold: a figure worked out rightly from wrong
// samples is wrong too. `checks` are in the order of their steps.
std::map<std::string, bool> trusted_checks(const std::vector<Json>& checks) {
  std::map<int, bool> step_holds;
  std::map<std::string, bool> is_trusted;
  for (const Json& check : checks) {
    const int step = check["step"].integer();
    const bool holds = status_named(check["status"].text()) <= Status::kPass;
    is_trusted[check["id"].text()] =
        holds && std::all_of(step_holds.begin(), step_holds.lower_bound(step),
                             [](const auto& earlier) { return earlier.second; });
    step_holds.emplace(step, true).first->second &= holds;
  }
  return is_trusted;
}

Json judge(const Evidence& evidence) {
  const std::vector<Json> checks = run_checks_quietly();
  const std::map<std::string, bool> is_trusted = trusted_checks(checks);
  const Description description = partial_description(evidence);
  Json facts = Json::array();
  for (const Fact& fact : description.facts) {
    if (is_trusted.count(fact.check) == 0) {
      throw std::logic_error("The fact \"" + fact.label + "\" names the check " + fact.check +
                             ", and the lab has no INVARIANT with that id.");
    }
    if (is_trusted.at(fact.check)) {
      facts.push(Json::object({{"label", fact.label},
                               {"key", fact.key},
                               {"reported", fact.reported},
                               {"measured", fact.measured ? Json(*fact.measured) : Json()},
                               {"decimals", fact.decimals}}));
    }
  }
  Json figures = Json::array();
  for (const Figure& figure : description.figures) {
    figures.push(Json::object({{"id", figure.id},
                               {"title", figure.title},
                               {"caption", figure.caption},
                               {"text", figure.picture.text},
                               {"html", figure.picture.html},
                               {"chrome_trace", figure.picture.chrome_trace}}));
  }
  return Json::object({{"format", kFormat},
                       {"checks", json_array(checks)},
                       {"facts", facts},
                       {"figures", figures}});
}

int run(const std::vector<std::string>& words) {
  if (words.size() == 3 && words[0] == "--plan") {
    const long long seed = std::stoll(words[2]);
    Random random(seed);
    std::cout << make_plan(read_document(words[1]), random).set("seed", seed).compact() << '\n';
    return 0;
  }
  if (words.size() == 2 && words[0] == "--compare" && judge_hooks.compare != nullptr) {
    std::cout << judge_hooks.compare(words[1]).compact() << '\n';
    return 0;
  }
  const bool as_json = words.size() == 2 && (words[0] == "--json" || words[0] == "--slides");
  if (words.size() != 1 && !as_json) {
    std::cerr << "usage: [--json or --slides] RUN_FOLDER, or --plan LAB_PLAN SEED\n";
    return 2;
  }
  medium() = words[0] == "--slides" ? kSlide : kPage;
  static const Evidence evidence(words.back());
  present_evidence(evidence);
  if (judge_hooks.add_invariants != nullptr) {
    judge_hooks.add_invariants(evidence);
  }
  if (!as_json) {
    return RUN_ALL_TESTS();
  }
  std::cout << judge(evidence).compact() << '\n';
  return 0;
}

}  // namespace

bool set_judge_hooks(JudgeHooks hooks) noexcept {
  judge_hooks = hooks;
  return true;
}

}  // namespace warplab

int main(int argc, char** argv) {
  try {
    testing::InitGoogleTest(&argc, argv);
    return warplab::run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
}
