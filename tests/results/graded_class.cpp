#include "graded_class.hpp"

#include <fmt/core.h>

#include <utility>

#include "grade/grade.hpp"
#include "grade/intake/archive.hpp"
#include "grade/records/graded.hpp"
#include "grade/records/import.hpp"
#include "grade/results_folder.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {

GradedClass::GradedClass() {
  shell(fmt::format("mkdir course && ln -s {}/{{labs,solutions,tests,tools}} course",
                    shell_word(kCourse)));
  paths.course = *this / "course";
  options.out = *this / "out";
  options.labs = {"2"};
  set_policy("");
}

void GradedClass::set_policy(const std::string& members) const {
  write("course/course.json",
        fmt::format(R"({{"format": 1, "grading": {{"weights": {{"2": 20}}{}{}}}}})",
                    members.empty() ? "" : ", ", members));
}

void GradedClass::hand_in(const std::string& start, const std::string& code) const {
  write("class/" + start + kLabSource, code.empty() ? "auto name = \"" + start + "\";" : code);
}

void GradedClass::take_in(const std::string& recorded, const std::string& source) {
  GradeOptions importing = options;
  importing.intake.source = *this / source;
  const std::string out = claim_results_folder(importing);
  const std::vector<LabInfo> course = read_labs(kCourse);
  std::vector<StudentRecord> records = open_records(out, course);
  const LabResult result = judge_run(read_paths(kBuild), lab, recording(recorded), "");
  for (const Student& student :
       import_submissions(importing.intake, out, {lab}, course, records).students) {
    GradedLab graded = load_graded(student_folder(out, student), lab).value_or(GradedLab{});
    if (graded.hand_in.problem.empty()) {
      graded.runs = {{"real", result}};
      save_graded(student_folder(out, student), graded);
    }
  }
}

void GradedClass::take_in_lab_one(const std::vector<std::string>& starts) {
  const LabInfo usual = std::exchange(lab, measuring_labs().at(0));
  for (const std::string& start : starts) {
    write("lab-one/" + start + lab.sources[0], start);
  }
  take_in("solutions", "lab-one");
  lab = usual;
}

std::string GradedClass::grade() {
  testing::internal::CaptureStdout();
  std::string complaint;
  try {
    grade_class(paths, options);
  } catch (const std::runtime_error& error) {
    complaint = error.what();
  }
  return testing::internal::GetCapturedStdout() + complaint;
}

std::map<std::string, std::string> GradedClass::scores() const {
  std::map<std::string, std::string> all;
  for (const CsvRow& row : parse_csv(file("out/grades.csv"), ',').rows) {
    all[row.text(0)] = row.text(1) + " " + row.text(3);
  }
  all.erase("student");
  return all;
}

std::map<std::string, std::string> GradedClass::unpacked(const std::string& archive) {
  std::map<std::string, std::string> files;
  read_archive_bytes(
      archive, [&](const ArchiveEntry& entry) { files[entry.path] = entry.read(kMaxFileBytes); });
  return files;
}

std::string GradedClass::file(const std::string& name) const { return read_raw(*this / name); }

}  // namespace warplab
