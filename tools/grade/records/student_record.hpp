// Who is in a grading folder, and what each has handed in so far.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "grade/intake/history.hpp"
#include "grade/intake/intake.hpp"
#include "grade/records/delivery.hpp"

namespace warplab {

struct StudentRecord {
  Student student;  // Its `late` does not count: each lab has its own.
  std::vector<std::string> earlier_ids;
  std::map<std::string, History> labs;  // By id, those that a submission was searched for.
  std::map<std::string, Delivery> deliveries;

  // For an assignment that is made of `among`: that of the last one which was handed in.
  Delivery delivery_of(const std::vector<LabInfo>& among) const;

  // The download's name for the sources of that lab. Empty without sources, or without a platform.
  std::string download_of_sources(const std::string& lab) const;
};

// In the order of their keys. A student without a student.json gets one, from grades.csv and the
// verdicts. Throws UsageError if one is damaged.
std::vector<StudentRecord> open_records(const std::string& out, const std::vector<LabInfo>& course);

// Writes student.json in the student's folder, in one step.
void save_record(const std::string& out, const StudentRecord& record);

// Deletes the student's folder and feedback.
void remove_student(const std::string& out, const Student& student);

// A fingerprint of the files that `workspace` has for `lab`.
std::string content_of(const std::string& workspace, const LabInfo& lab);

}  // namespace warplab
