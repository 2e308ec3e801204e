#include <fmt/core.h>

#include <iostream>
#include <set>

#include "grade/export/course_copy.hpp"
#include "grade/export/gradescope.hpp"
#include "grade/lists.hpp"
#include "grade/records/score.hpp"
#include "grade/run/private_invariants.hpp"
#include "grade/sandbox/private_folder.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::string zipped(const Paths& paths, const Files& files) {
  const PrivateFolder folder;
  std::set<std::string> tops;
  for (const auto& file : files) {
    place_file(folder.path() + "/files/" + file.first, file.second);
    tops.insert(file.first.substr(0, file.first.find('/')));
  }
  return zip_of(paths.cmake, folder.path() + "/files", {tops.begin(), tops.end()});
}

// A zip holds its files' names as they are.
void refuse_to_replace(const std::string& archive) {
  if (!ends_with(archive, ".zip")) {
    throw UsageError(fmt::format("Give a name that ends in .zip, which {} does not.", archive));
  }
  if (is_file(archive) && !contains(read_raw(archive), "course/tools/grade/")) {
    throw UsageError(archive + " is there already, and is no earlier export. Give another name.");
  }
}

// Gradescope's image may lack the tz database, so the zip brings its zones.
void add_deadlines(const Paths& paths, const std::vector<LabInfo>& labs, Files& files) {
  const Deadlines all = read_deadlines(paths.course);
  Deadlines deadlines;
  for (const LabInfo& lab :
       filtered(labs, [&](const LabInfo& one) { return all.count(one.id) != 0; })) {
    const std::string zone = (deadlines[lab.id] = all.at(lab.id)).time_zone;
    if (!zone_file(zone).empty()) {
      files["zoneinfo/" + zone] = read_raw(zone_file(zone));
    }
  }
  if (!deadlines.empty()) {
    Json choices = Json::parse(files.at("course/course.json"), "course.json");
    choices.set("grading", Json(choices["grading"]).set("late", deadlines_json(deadlines)));
    files["course/course.json"] = choices.pretty() + "\n";
  }
}

}  // namespace

int export_gradescope(const Paths& paths, const ExportOptions& options) {
  const std::string& archive = options.path;
  refuse_to_replace(archive);
  const std::vector<LabInfo> course = read_labs(paths.course);
  const std::vector<LabInfo> labs = choose_labs(course, options.labs);
  check_private_folder(options.private_folder, course);
  const Policy policy = read_policy(paths.course);

  Files files;
  for (const auto& file : copy_course(paths, labs)) {
    files["course/" + file.first] = file.second;
  }
  add_deadlines(paths, labs, files);
  double points = 0;
  for (const LabInfo& lab : labs) {
    points += policy.worth(lab);
    Files invariants;
    if (!options.private_folder.empty()) {
      add_tree(invariants, options.private_folder, lab.id);
    }
    for (const auto& file : invariants) {
      files["private/" + file.first] = file.second;
    }
  }
  for (const char* name : {"setup.sh", "run_autograder", "grade.sh"}) {
    files[name] = read_text(fmt::format("{}/tools/grade/export/gradescope/{}", paths.course, name));
  }
  const std::vector<std::string> gpus = hosted_gpus(policy);
  files["gpus.txt"] = join(gpus, "\n") + "\n";
  if (contains(archive.substr(1), "/")) {
    make_folders(folder_of(archive));
  }
  write_text(archive, zipped(paths, files));

  std::cout << printable(fmt::format(
      "{} grades {} on {} (simulated).\n\nNext: upload it as the assignment's autograder, and set "
      "its points to {}\n",
      archive, counted(static_cast<long long>(labs.size()), "lab"), join(gpus, ", "),
      points_text(points)));
  return kExitPassed;
}

}  // namespace warplab
