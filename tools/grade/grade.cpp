#include "grade/grade.hpp"

#include <fmt/core.h>

#include <iostream>
#include <set>

#include "grade/export/gradescope.hpp"
#include "grade/gradebook/worksheet.hpp"
#include "grade/lists.hpp"
#include "grade/records/identity.hpp"
#include "grade/records/import.hpp"
#include "grade/records/score.hpp"
#include "grade/regrade.hpp"
#include "grade/results/changes.hpp"
#include "grade/results/results.hpp"
#include "grade/results_folder.hpp"
#include "grade/run/grading.hpp"
#include "grade/run/local.hpp"
#include "grade/run/slurm.hpp"
#include "support/errors.hpp"
#include "support/folder_lock.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// Those that anybody has handed in, and those that this run was to grade.
std::vector<LabInfo> labs_to_show(const Grading& grading, const std::vector<LabInfo>& course,
                                  const std::vector<StudentRecord>& records) {
  std::set<std::string> shown;
  for (const LabInfo& lab : grading.labs) {
    shown.insert(grading.options.intake.source.empty() ? "" : lab.id);
  }
  for (const StudentRecord& record : records) {
    for (const auto& lab : record.labs) {
      shown.insert(lab.second.current || lab.second.is_refused ? lab.first : "");
    }
  }
  return filtered(course, [&](const LabInfo& lab) { return shown.count(lab.id) != 0; });
}

// marks.csv is read each time, since the instructor may be working on it while a class is graded.
ClassResults results_of(const Grading& grading, const std::vector<LabInfo>& course,
                        const Deadlines& deadlines, const std::vector<StudentRecord>& records) {
  return {grading.out,
          labs_to_show(grading, course, records),
          records,
          grading.policy,
          grading.options.gradebook,
          grading.options.column,
          grading.labs,
          deadlines,
          read_marks(grading.out, course, grading.policy, deadlines, records),
          grading.options.reason};
}

// Only the students of SUBMISSIONS are graded, so that one's longer limit changes no other's score.
void note_outdated(const Grading& grading, const std::vector<StudentRecord>& records,
                   const std::vector<Student>& graded) {
  std::vector<Student> others;
  for (const StudentRecord& record : records) {
    if (!any_of(graded, [&](const Student& one) { return one.key == record.student.key; })) {
      others.push_back(record.student);
    }
  }
  const std::vector<Job> jobs = others.empty() ? std::vector<Job>() : outdated(grading, others);
  if (!jobs.empty()) {
    const std::string note = fmt::format(
        "Students who are not in these submissions are not graded again. They have {} unfinished, "
        "or graded with other checks or settings, such as {} of {}.",
        counted(static_cast<long long>(jobs.size()), "lab"), jobs[0].lab, jobs[0].student);
    std::cerr << hang("note: ", printable(note));
  }
}

// Returns how many labs that took.
std::size_t grade_students(const Grading& grading, const std::vector<Student>& students) {
  const std::vector<Job> jobs = invalidate_outdated(grading, students);
  std::cerr << fmt::format(
      "{}; {} to grade on {}\n", counted(static_cast<long long>(students.size()), "student"),
      counted(static_cast<long long>(jobs.size()), "new or changed lab"),
      grading.gpus.empty() ? "mystery GPUs" : printable(join(names_of(grading.gpus), ", ")));
  if (grading.options.slurm.is_used) {
    grade_on_slurm(grading, jobs);
  } else if (!jobs.empty()) {
    grade_locally(grading, jobs);
  }
  return jobs.size();
}

// What the command line's files say of times and groups. It is read before anything is changed.
class DeliveryNews {
 public:
  DeliveryNews(const Grading& grading, const Deadlines& deadlines) : grading_(grading) {
    const GradeOptions& options = grading.options;
    if (options.gradebook.empty() != options.column.empty()) {
      throw UsageError(
          "--gradebook and --column go together: the file, and its column to fill in.");
    }
    if (!options.gradebook.empty()) {
      book_ = read_gradebook(options.gradebook, options.column);
      if (any_of(grading.labs, [&](const LabInfo& lab) { return deadlines.count(lab.id) != 0; })) {
        check_worksheet_times(*book_);
      }
    }
    if (!options.gradescope_metadata.empty()) {
      of_gradescope_ = read_gradescope_metadata(options.gradescope_metadata);
    }
  }

  void note_in(std::vector<StudentRecord>& records, const ImportResult& imported) const {
    if (book_) {
      learn_from_worksheet(*book_, grading_.labs, records);
      for (const StudentRecord& record : records) {
        save_record(grading_.out, record);
      }
    }
    if (of_gradescope_) {
      StudentRecord& record = require_student(records, imported.students.at(0).key, grading_.out);
      for (const LabInfo& lab : grading_.labs) {
        record.deliveries[lab.id] = *of_gradescope_;
      }
      save_record(grading_.out, record);
    }
  }

 private:
  const Grading& grading_;
  std::optional<Gradebook> book_;
  std::optional<Delivery> of_gradescope_;
};

int exit_status(const ClassResults& results, const std::vector<LabInfo>& labs,
                const std::vector<Student>& students) {
  int status = kExitPassed;
  for (const StudentRecord& record : results.students) {
    if (any_of(students, [&](const Student& one) { return one.key == record.student.key; })) {
      const Standing standing = score_student(results, record, labs).standing;
      if (standing == Standing::kError) {
        return kExitMachine;
      }
      status = standing == Standing::kPass ? status : kExitNotPassed;
    }
  }
  return status;
}

}  // namespace

int grade_class(const Paths& paths, const GradeOptions& options) {
  if (!options.intake.student.empty() && options.intake.source.empty() && !options.regrade) {
    throw UsageError("--student requires SUBMISSIONS or --regrade.");
  }
  Grading grading = read_grading(paths, options);
  if (options.slurm.task) {
    grading.out = real_path(options.out);
    grade_locally(grading, slurm_task_jobs(grading));
    return kExitPassed;
  }
  const Deadlines deadlines = read_deadlines(paths.course);
  const DeliveryNews news(grading, deadlines);
  grading.out = claim_results_folder(options);
  const FolderLock lock(grading.out == paths.build ? "" : grading.out);
  await_slurm(grading);

  const std::vector<LabInfo> course = read_labs(paths.course);
  std::vector<StudentRecord> records = open_records(grading.out, course);
  ClassResults results = results_of(grading, course, deadlines, records);
  note_present_scores(results);
  std::optional<ScoreTable> before = reported_scores(grading.out);
  if (!before) {
    before = scores_of(results);
    save_reported_scores(grading.out, *before);
  }
  const ImportResult imported =
      import_submissions(options.intake, grading.out, grading.labs, course, records);
  news.note_in(records, imported);
  Grading running = grading;
  const std::vector<Student> students =
      options.regrade ? prepare_regrade(running, records) : imported.students;
  std::size_t graded_now = 0;
  if (!students.empty()) {
    build_grading(running);
    graded_now = grade_students(running, students);
    note_outdated(running, records, students);
  }

  results = results_of(grading, course, deadlines, records);
  ClassSummary summary = write_results(paths, results);
  add_changes(*before, imported, summary);
  if (options.gradebook.empty() && *before != summary.scores &&
      is_file(grading.out + "/gradebook.csv")) {
    std::cerr << hang("note: ", "gradebook.csv is an earlier run's. Give --gradebook to renew it.");
  }
  if (!options.gradescope.empty()) {
    const StudentRecord& record = require_student(records, students.at(0).key, grading.out);
    write_text(
        options.gradescope,
        gradescope_results(grading, score_student(results, record, grading.labs)).pretty() + "\n");
  }
  std::cout << (options.json ? summary.json.set("graded_now", graded_now).pretty() + "\n"
                             : summary.text)
            << std::flush;
  save_reported_scores(grading.out, summary.scores);
  return exit_status(results, running.labs, students);
}

}  // namespace warplab
