#include "course/labs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "course/handout.hpp"
#include "course/lab_manifest.hpp"
#include "course/policy.hpp"
#include "support/digits.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

bool is_named(const LabInfo& lab, std::string name) {
  for (char& c : name) {
    c = c == '_' || c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  for (const std::string prefix : {"lab-", "lab"}) {
    if (starts_with(name, prefix) && whole_number(name.substr(prefix.size()))) {
      name.erase(0, prefix.size());
    }
  }
  return whole_number(name) == lab.number || name == lab.id ||
         name == lab.id.substr(lab.id.find('-') + 1);
}

}  // namespace

const LabInfo& find_lab(const std::vector<LabInfo>& labs, const std::string& word) {
  const std::vector<std::string> path = split(word, '/');
  const std::string name = path.empty() ? "" : path.back();
  std::vector<std::string> ids;
  const LabInfo* found = nullptr;
  for (const LabInfo& lab : labs) {
    if (path.size() > 1 && path[path.size() - 2] == lab.id) {
      return lab;
    }
    const bool fits =
        is_named(lab, name) || std::count(lab.sources.begin(), lab.sources.end(), name) > 0;
    if (fits && (found == nullptr || (found->is_built_in && !lab.is_built_in))) {
      found = &lab;
    }
    ids.push_back(lab.id);
  }
  if (found != nullptr) {
    return *found;
  }
  throw UsageError(
      fmt::format("There is no lab \"{}\".{} Give the number or name of one of these:\n  {}", word,
                  did_you_mean(name, ids), join(ids, "\n  ")));
}

std::vector<std::string> LabInfo::handed_in() const {
  std::vector<std::string> names = sources;
  names.insert(names.end(), also_hand_in.begin(), also_hand_in.end());
  return names;
}

bool LabInfo::is_handed_in(const std::string& name) const {
  const std::vector<std::string> names = handed_in();
  return std::find(names.begin(), names.end(), name) != names.end();
}

std::string LabInfo::answers_file() const {
  const auto name = std::find_if(also_hand_in.begin(), also_hand_in.end(),
                                 [](const std::string& one) { return ends_with(one, ".md"); });
  return name == also_hand_in.end() ? "" : *name;
}

bool is_compiled(const std::string& name) {
  return ends_with(name, ".cu") || ends_with(name, ".cpp");
}

std::vector<LabInfo> read_lab_folders(const std::string& course) {
  std::vector<LabInfo> labs;
  for (const std::string& id : list_folder(course + "/labs")) {
    if (std::optional<LabInfo> lab = read_lab(fmt::format("{}/labs/{}", course, id), id)) {
      lab->fault += lab->fault.empty() ? "" : "\n" + cure_for_course_file(course);
      labs.push_back(*lab);
    }
  }
  for (LabInfo& lab : labs) {
    lab.shares_number = find_lab(labs, std::to_string(lab.number)).id != lab.id;
  }
  return labs;
}

std::vector<LabInfo> read_labs(const std::string& course) {
  std::vector<LabInfo> labs = read_lab_folders(course);
  read_course_json(course, labs);
  return labs;
}

std::vector<LabInfo> read_released_labs(const std::string& course) {
  std::vector<LabInfo> labs;
  for (const LabInfo& lab : read_labs(course)) {
    if (!lab.fault.empty()) {
      warn_of_lab(lab.id, lab.fault);
    } else if (lab.released) {
      labs.push_back(lab);
    }
  }
  return labs;
}

std::vector<LabInfo> match_labs(const std::vector<LabInfo>& labs,
                                const std::vector<std::string>& words) {
  std::set<std::string> named;
  for (const std::string& word : words) {
    const LabInfo& lab = find_lab(labs, word);
    if (!lab.released && !lab.fault.empty()) {
      refuse_lab(lab.id, lab.fault);
    }
    if (!lab.released) {
      throw UsageError(lab.id + " is not released yet: course.json does not list it.");
    }
    named.insert(lab.id);
  }
  std::vector<LabInfo> chosen;
  std::copy_if(labs.begin(), labs.end(), std::back_inserter(chosen), [&](const LabInfo& lab) {
    return lab.released && (words.empty() || named.count(lab.id) != 0);
  });
  if (chosen.empty()) {
    throw UsageError("No lab is released yet: course.json lists none.");
  }
  return chosen;
}

std::vector<LabInfo> choose_labs(const std::vector<LabInfo>& labs,
                                 const std::vector<std::string>& words) {
  std::vector<LabInfo> chosen = match_labs(labs, words);
  for (const LabInfo& lab : chosen) {
    if (!lab.fault.empty()) {
      refuse_lab(lab.id, lab.fault);
    }
  }
  return chosen;
}

void warn_of_lab(const std::string& id, const std::string& reason) {
  warn_once(fmt::format("{} is left out.\n{}", id, reason));
}

void refuse_lab(const std::string& id, const std::string& reason) {
  throw UsageError(fmt::format("{} cannot be used.\n{}", id, reason));
}

std::string cure_for_course_file(const std::string& course) {
  return is_handout(course)
             ? "Next: delete a file that is damaged. Then ./warplab update puts back all that are "
               "missing."
             : "Next: write or correct that file. To drop your changes to it: git checkout FILE";
}

}  // namespace warplab
