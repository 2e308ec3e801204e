// The instructor's choices in course.json: which labs are released, and how they are graded.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "course/labs.hpp"
#include "warplab/json.hpp"

namespace warplab {

struct Policy {
  std::vector<std::string> gpus;          // As --gpu takes them. Empty if course.json names none.
  std::map<std::string, double> weights;  // By the lab's id.
  std::map<std::string, double> answers;  // The same, for written answers.

  // What the lab's checks are worth: its weight, or else the points of its steps.
  double worth(const LabInfo& lab) const;

  // What its written answers add to that.
  double answers_worth(const LabInfo& lab) const;
};

// The id of the lab that `word` names. That is `entry` of course.json, or its key. Throws
// JsonError.
std::string lab_named_by(const Json& entry, const std::string& word,
                         const std::vector<LabInfo>& labs);

// Marks which of `labs` are released. Both throw JsonError with all the file's errors and the cure.
Policy read_course_json(const std::string& course, std::vector<LabInfo>& labs);
Policy read_policy(const std::string& course);

}  // namespace warplab
