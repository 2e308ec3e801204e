#include "course/policy.hpp"

#include <algorithm>
#include <set>

#include "course/handout.hpp"
#include "support/digits.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/problems.hpp"
#include "support/text.hpp"
#include "warplab/json.hpp"

namespace warplab {
namespace {

constexpr int kMaxWeight = 1000000;

void add_gpu(const Json& entry, const std::string& course, std::vector<std::string>& gpus) {
  std::string gpu = entry.text();
  if (gpu == "auto" || gpu.empty()) {
    entry.reject("must be real, real:N, or a model's name or file");
  }
  if (ends_with(gpu, ".json") && gpu[0] != '/') {
    gpu.insert(0, course + "/");
  }
  // A handout keeps model files in one folder, and knows them by their ending.
  if (contains(gpu, "/") && !ends_with(gpu, ".json")) {
    entry.reject("is a model's file, whose name must end in .json");
  }
  const auto same_name = std::find_if(gpus.begin(), gpus.end(), [&](const std::string& other) {
    return base_name(other) == base_name(gpu);
  });
  if (same_name == gpus.end()) {
    gpus.push_back(gpu);
  } else if (*same_name != gpu) {
    entry.reject("has the same file name as another model. Rename one of them");
  }
}

void read_releases(const Json& choices, std::vector<LabInfo>& labs, Problems& problems) {
  if (!choices.has("released") || choices["released"].compact() == "\"all\"") {
    return;
  }
  if (!starts_with(choices["released"].compact(), "[")) {
    choices["released"].reject(R"(is neither "all" nor an array of labs, such as [1, 2])");
  }
  std::set<std::string> released;
  problems.each(choices, "released", [&](const Json& entry) {
    const std::string word = whole_number(entry.compact()) ? entry.compact() : entry.text();
    released.insert(lab_named_by(entry, word, labs));
  });
  for (LabInfo& lab : labs) {
    lab.released = released.count(lab.id) != 0;
  }
}

std::map<std::string, double> read_weights(const Json& table, const std::string& course,
                                           const std::vector<LabInfo>& labs, Problems& problems) {
  std::map<std::string, double> weights;
  for (const std::string& word : table.keys()) {
    const Json weight = table[word];
    double worth = 0;
    problems.attempt([&] { worth = number_up_to(weight, kMaxWeight); });
    const auto assign = [&] {
      if (!weights.emplace(lab_named_by(weight, word, labs), worth).second) {
        weight.reject("is a second weight for the same lab");
      }
    };
    // A handout has a weight for each lab, also for one whose folder has been lost.
    if (is_handout(course)) {
      problems.tolerate(assign);
    } else {
      problems.attempt(assign);
    }
  }
  return weights;
}

Policy read_grading(const Json& grading, const std::string& course,
                    const std::vector<LabInfo>& labs, Problems& problems) {
  problems.check_keys(grading, {"gpus", "weights", "answers", "late"});
  Policy policy;
  if (grading.has("gpus")) {
    problems.each(grading, "gpus", [&](const Json& entry) { add_gpu(entry, course, policy.gpus); });
  }
  if (grading.has("weights")) {
    policy.weights = read_weights(grading["weights"], course, labs, problems);
  }
  if (grading.has("answers") && starts_with(grading["answers"].compact(), "{")) {
    policy.answers = read_weights(grading["answers"], course, labs, problems);
  } else if (grading.has("answers")) {
    for (const LabInfo& lab : labs) {
      policy.answers[lab.id] =
          lab.answers_file().empty() ? 0 : number_up_to(grading["answers"], kMaxWeight);
    }
  }
  return policy;
}

}  // namespace

double Policy::worth(const LabInfo& lab) const {
  if (const auto weight = weights.find(lab.id); weight != weights.end()) {
    return weight->second;
  }
  int points = 0;
  for (const Step& step : lab.steps) {
    points += step.points;
  }
  return points;
}

double Policy::answers_worth(const LabInfo& lab) const {
  return answers.count(lab.id) == 0 ? 0 : answers.at(lab.id);
}

std::string lab_named_by(const Json& entry, const std::string& word,
                         const std::vector<LabInfo>& labs) {
  try {
    return find_lab(labs, word).id;
  } catch (const UsageError& error) {
    entry.reject(std::string("is wrong. ") + error.what());
  }
}

Policy read_course_json(const std::string& course, std::vector<LabInfo>& labs) try {
  Problems problems;
  const Json choices = problems.open(course + "/course.json");
  problems.check_keys(choices, {"format", "released", "grading"});
  problems.attempt([&] { read_releases(choices, labs, problems); });
  Policy policy;
  if (choices.has("grading")) {
    problems.attempt([&] { policy = read_grading(choices["grading"], course, labs, problems); });
  }
  problems.print_warnings();
  problems.throw_errors();
  return policy;
} catch (const std::runtime_error& error) {
  throw JsonError(error.what() + ("\n" + cure_for_course_file(course)));
}

Policy read_policy(const std::string& course) {
  std::vector<LabInfo> labs = read_lab_folders(course);
  return read_course_json(course, labs);
}

}  // namespace warplab
