#include "grade/regrade.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "grade/records/identity.hpp"
#include "support/errors.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

std::vector<std::string> gpus_last_used(const Grading& grading,
                                        const std::vector<Student>& students) {
  std::vector<std::string> gpus;
  for (const LabInfo& lab : filtered(grading.labs, is_ordinary)) {
    for (const Student& student : students) {
      const std::optional<GradedLab> graded = saved_for(grading, {student.key, lab.id});
      if (graded && !graded->runs.empty()) {
        gpus = map_vector(graded->runs, [](const GradedRun& run) { return run.gpu; });
        break;
      }
    }
  }
  return gpus;
}

// Or that of the student's group.
const StudentRecord& record_of(const std::string& who, const Grading& grading,
                               std::vector<StudentRecord>& records) {
  const auto is_theirs = [&](const std::string& label) {
    return Spelling(who).resembles(Spelling(label));
  };
  const auto group = std::find_if(records.begin(), records.end(), [&](const StudentRecord& record) {
    return any_of(record.delivery_of(grading.labs).authors.members,
                  [&](const Labels& member) { return any_of(member, is_theirs); });
  });
  return group != records.end() && find_student(records, who) == nullptr
             ? *group
             : require_student(records, who, grading.out);
}

}  // namespace

std::vector<Student> prepare_regrade(Grading& grading, std::vector<StudentRecord>& records) {
  GradeOptions options = grading.options;
  const std::string out = grading.out;
  const std::string& who = options.intake.student;
  const StudentRecord* named = who.empty() ? nullptr : &record_of(who, grading, records);
  std::vector<Student> students;
  std::set<std::string> labs;
  for (const StudentRecord& record : records) {
    const std::vector<LabInfo> own = filtered(grading.labs, [&](const LabInfo& lab) {
      return (named == nullptr || named == &record) && record.labs.count(lab.id) != 0 &&
             record.labs.at(lab.id).current.has_value();
    });
    for (const LabInfo& lab : own) {
      labs.insert(lab.id);
    }
    students.insert(students.end(), own.empty() ? 0 : 1, record.student);
  }
  if (students.empty()) {
    throw UsageError(
        fmt::format("There is nothing to regrade: {} has no sources of {} for those labs.", out,
                    named == nullptr ? "anybody" : named->student.key));
  }
  options.labs.assign(labs.begin(), labs.end());
  if (options.gpus.empty() && grading.policy.gpus.empty()) {
    options.gpus = gpus_last_used(grading, students);
    for (const std::string& gpu : options.gpus) {
      options.slurm.command_line.push_back("--gpu=" + gpu);
    }
  }
  grading = read_grading(grading.paths, options);
  grading.out = out;
  return students;
}

}  // namespace warplab
