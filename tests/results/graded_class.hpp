// A grading folder whose runs are the H100's recordings of lab 02, in a course with its own policy.
#pragma once

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "course/paths.hpp"
#include "grade/options.hpp"
#include "helpers/bench.hpp"

namespace warplab {

class GradedClass : public testing::Test, public Scratch {
 protected:
  static constexpr const char* kLabId = "02-count-sms-and-warps";
  static constexpr const char* kLabSource = "count_sms_and_warps.cu";

  GradedClass();

  // More members of "grading" in course.json. The lab's checks are worth 20.
  void set_policy(const std::string& members) const;

  // Writes a source below class/. `start` is a folder with its slash, or a platform's prefix.
  void hand_in(const std::string& start, const std::string& code = "") const;

  // Imports `source`, and gives each student the verdicts of that recording.
  void take_in(const std::string& recorded = "solutions", const std::string& source = "class");

  // Imports a right lab 01 from each of `starts`, as another week's download.
  void take_in_lab_one(const std::vector<std::string>& starts);

  // The command without SUBMISSIONS. Returns what it printed, or else its complaint.
  std::string grade();

  // "SCORE STATUS" from grades.csv, by the student's name.
  std::map<std::string, std::string> scores() const;

  // The contents of each file in an archive.
  static std::map<std::string, std::string> unpacked(const std::string& archive);

  std::string file(const std::string& name) const;

  Paths paths = read_paths(kBuild);
  LabInfo lab = measuring_labs().at(1);
  GradeOptions options;
};

}  // namespace warplab
