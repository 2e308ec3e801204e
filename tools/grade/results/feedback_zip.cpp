// feedback.zip, for Canvas's "Re-Upload Submissions" and Moodle's "Upload multiple feedback files".
// Both find the student by the name that they gave the submission in a download.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <set>

#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/results/class_files.hpp"
#include "grade/results/feedback.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// Canvas shows the file under the name of the student's upload, so it must be of that kind.
std::string for_canvas(const Paths& paths, const ScoredStudent& scored, const std::string& name,
                       const std::string& scratch) {
  if (!is_archive_name(name)) {
    const bool is_page = ends_with(lowered(name), ".html") || ends_with(lowered(name), ".htm");
    return is_page ? feedback_html(paths, scored) : feedback_text(scored);
  }
  const std::string path =
      scratch + "/inner" + lowered(name.substr(without_archive_ending(name).size()));
  ArchiveWriter inner(path);
  inner.add("feedback.html", feedback_html(paths, scored));
  inner.finish();
  return read_raw(path);
}

// Moodle takes what follows the first underscore for the id, and skips a name like a hidden file's.
std::string moodle_path(const Student& student) {
  std::string name = replace_all(replace_all(printable(student.name), "_", " "), "\\", " ");
  name.erase(0, name.find_first_not_of(".~"));
  return fmt::format("{}_{}_assignsubmission_file_/feedback.html", name, student.id);
}

// A download does not name its assignment, but one submission that has every lab shows it.
bool is_of_one_assignment(const ClassResults& results) {
  std::set<std::string> downloaded;
  std::size_t most_together = 0;
  for (const StudentRecord& record : results.students) {
    std::map<std::string, std::size_t> labs_by_name;
    for (const LabInfo& lab : results.column_labs) {
      if (const std::string name = record.download_of_sources(lab.id); !name.empty()) {
        downloaded.insert(lab.id);
        most_together = std::max(most_together, ++labs_by_name[name]);
      }
    }
  }
  return most_together == downloaded.size();
}

}  // namespace

std::vector<std::string> write_feedback_zip(const Paths& paths, const ClassResults& results,
                                            ClassSummary& summary) {
  if (!can_read_archives()) {
    return {};
  }
  const ScratchFolder scratch(results.out + "/scratch/.feedback");
  const std::string path = results.out + "/feedback.zip";
  std::unique_ptr<ArchiveWriter> zip;
  std::vector<std::string> left_out;
  int packed = 0;
  for (const StudentRecord& record : results.students) {
    const ScoredStudent scored = score_student(results, record, results.column_labs);
    const std::string name = record.delivery_of(results.column_labs).download_name;
    const std::optional<PlatformName> download = read_platform_name(name, false);
    if (scored.labs.empty()) {
      continue;
    }
    // Canvas takes no file for a text entry, nor Moodle for the default group.
    const bool is_of_moodle = read_platform_name(name, true).has_value();
    if (!download || (is_of_moodle ? download->student.id.empty() : download->upload == 0)) {
      left_out.push_back(record.student.key + ": no download has an upload or an id of theirs");
    } else if (scored.standing == Standing::kError) {
      left_out.push_back(record.student.key + ": no score yet");
    } else {
      if (!zip) {
        zip = std::make_unique<ArchiveWriter>(path);
      }
      zip->add(is_of_moodle ? moodle_path(download->student) : name,
               is_of_moodle ? feedback_html(paths, scored)
                            : for_canvas(paths, scored, name, scratch.path()));
      ++packed;
    }
  }
  if (zip) {
    zip->finish();
    summary.text += fmt::format("Return:   {}, with {}\n", path, counted(packed, "file"));
    summary.add_list("Not in feedback.zip", left_out);
    summary.json.set(
        "feedback_zip",
        Json::object({{"file", path}, {"files", packed}, {"left_out", json_array(left_out)}}));
  }
  if (zip && !is_of_one_assignment(results)) {
    return {
        "feedback.zip covers labs that were handed in separately. Before you upload it to an "
        "assignment, run the command with only that assignment's labs in --labs."};
  }
  return {};
}

}  // namespace warplab
