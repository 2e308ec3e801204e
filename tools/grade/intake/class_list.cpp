// Who is in a class's folder or download.
#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <functional>
#include <iostream>
#include <map>

#include "grade/intake/archive.hpp"
#include "grade/intake/download.hpp"
#include "grade/intake/intake.hpp"
#include "grade/intake/names.hpp"
#include "grade/lists.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"
#include "warplab/hash.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMaxKeyBytes = 100;

std::string key_of(const Student& student) {
  std::string key;
  for (const unsigned char c : printable(student.name.substr(0, kMaxKeyBytes))) {
    const bool is_plain = std::isalnum(c) != 0 || c >= 0x80;
    const bool joins = !key.empty() && (c == '.' || c == '-');
    key += is_plain || joins ? static_cast<char>(c) : '_';
  }
  return student.id.empty() ? key : fmt::format("{}-{}", key.empty() ? "_" : key, student.id);
}

std::vector<std::string> names_in(const std::string& folder) {
  return filtered(list_folder(folder), std::not_fn(is_clutter));
}

bool has_platform_names(const std::string& folder) {
  return any_of(names_in(folder), [&](const std::string& name) {
    return read_platform_name(name, is_folder(folder + "/" + name)).has_value();
  });
}

// What `submit` makes, a clone, or only the sources.
bool is_one_submission(const std::string& folder) {
  const std::vector<std::string> names = names_in(folder);
  const bool has_students = any_of(names, [&](const std::string& name) {
    return is_folder(folder + "/" + name) || is_archive_name(name);
  });
  const auto is_source = [](const auto& name) { return ends_with(original_name(name), ".cu"); };
  return !has_platform_names(folder) &&
         (is_folder(folder + "/labs") || (!has_students && any_of(names, is_source)));
}

// Zipping a class's folder puts that folder in the archive. A folder on disk is looked into only
// for a download, since it may as well be the one student's.
std::string without_wrapping(std::string folder, bool was_archive) {
  while (!has_platform_names(folder) && !is_one_submission(folder) &&
         names_in(folder).size() == 1) {
    const std::string inner = folder + "/" + names_in(folder)[0];
    if (!is_folder(inner) || is_one_submission(inner) ||
        !(was_archive || has_platform_names(inner))) {
      break;
    }
    folder = inner;
  }
  return folder;
}

std::vector<Submission> list_class(const std::string& folder, const std::string& scratch) {
  std::map<std::pair<std::string, std::string>, Submission> by_student;
  std::vector<std::string> strays;
  for (const std::string& name : names_in(folder)) {
    const std::string path = fmt::format("{}/{}", folder, name);
    // The results may be written beside the submissions.
    if (is_within(scratch, path) ||
        (is_file(path + "/grades.csv") && is_folder(path + "/students"))) {
      continue;
    }
    if (is_file(path) && !is_archive_name(name) && !read_platform_name(name, false)) {
      strays.push_back(name);
      continue;
    }
    const Student student = student_of(path);
    Submission& submission = by_student[{student.name, student.id}];
    submission.student = {student.key, student.name, student.id,
                          student.late || submission.student.late};
    submission.paths.push_back(path);
  }
  if (!strays.empty()) {
    std::cerr << hang(
        "warning: ",
        printable("These are in no student's folder, and are left out: " + join(strays, ", ")));
  }
  std::vector<Submission> submissions;
  submissions.reserve(by_student.size());
  for (const auto& student : by_student) {
    submissions.push_back(student.second);
  }
  return submissions;
}

// Also on a drive that does not tell upper case from lower.
void make_keys_unique(std::vector<Submission>& submissions) {
  std::map<std::string, int> uses;
  for (const Submission& submission : submissions) {
    ++uses[lowered(submission.student.key)];
  }
  for (Submission& submission : submissions) {
    if (Student& student = submission.student; uses[lowered(student.key)] > 1) {
      student.key += fmt::format("-{:x}", stable_hash(student.name + "/" + student.id));
    }
  }
  std::sort(submissions.begin(), submissions.end(),
            [](const Submission& a, const Submission& b) { return a.student.key < b.student.key; });
}

void assign_refusals(const std::map<std::string, std::string>& refusals,
                     std::vector<Submission>& submissions) {
  for (Submission& submission : submissions) {
    for (const std::string& path : submission.paths) {
      const auto inner = refusals.lower_bound(path + "/");
      if (refusals.count(path) != 0) {
        submission.refusal = refusals.at(path);
      } else if (inner != refusals.end() && starts_with(inner->first, path + "/")) {
        submission.refusal = inner->second;
      }
    }
  }
}

std::string emptied(const std::string& folder) {
  if (const std::string error = remove_tree(folder); !error.empty()) {
    throw MachineError(fmt::format("Cannot remove {}: {}", folder, error));
  }
  make_folders(folder);
  return real_path(folder);
}

}  // namespace

Student student_called(const std::string& name) {
  return {key_of({"", name, "", false}), name, "", false};
}

Student student_of(const std::string& path) {
  const std::string name = base_name(path);
  const std::optional<PlatformName> known = read_platform_name(name, is_folder(path));
  if (!known) {
    return student_called(is_folder(path) ? name : without_archive_ending(name));
  }
  return {key_of(known->student), known->student.name, known->student.id, known->student.late};
}

std::vector<Submission> find_submissions(const std::string& path, const std::string& scratch) {
  const std::string source = real_path(path);
  make_folders(scratch);
  if (is_within(source, real_path(scratch))) {
    throw UsageError(fmt::format("{} is grading's own. Keep the submissions elsewhere.", scratch));
  }
  const std::string unpacked = emptied(scratch);
  // One student's part of a download. A class's archive may happen to have such a name.
  const bool has_platform_name =
      read_platform_name(base_name(source), is_folder(source)).has_value();
  std::vector<Submission> part = {{student_of(source), {source}, ""}};
  if (has_platform_name && !is_archive_name(source) &&
      !(is_folder(source) && has_platform_names(source))) {
    return part;
  }
  const bool is_archive = !is_folder(source);
  const std::map<std::string, std::string> refusals =
      is_archive ? unpack_download(source, unpacked) : std::map<std::string, std::string>();
  const std::string folder = without_wrapping(is_archive ? unpacked : source, is_archive);

  std::vector<Submission> submissions;
  const bool is_one = is_one_submission(folder);
  if (is_one) {
    submissions.push_back(
        {student_called(without_archive_ending(base_name(source))), {folder}, ""});
  } else {
    submissions = list_class(folder, is_archive ? "" : unpacked);
  }
  if (has_platform_name && submissions.size() == 1 && !has_platform_names(folder)) {
    return part;
  }
  if (submissions.empty()) {
    throw UsageError(path +
                     " holds no submissions. Give a download from Canvas or Moodle, or a folder "
                     "with a folder or an archive for each student.");
  }
  for (Submission& submission : submissions) {
    if (is_archive) {
      submission.unpacked =
          is_one ? Submission::Unpacked::kFromOwnArchive : Submission::Unpacked::kFromDownload;
    }
  }
  assign_refusals(refusals, submissions);
  make_keys_unique(submissions);
  return submissions;
}

}  // namespace warplab
