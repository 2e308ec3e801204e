// The course's labs, as course.json and each lab.json describe them.
#pragma once

#include <string>
#include <vector>

namespace warplab {

struct Step {
  std::string title;
  int points;
  std::vector<std::string> hints;
};

struct LabInfo {
  std::string id;  // The folder's name, such as 01-device-query.
  int number;
  std::string title;
  std::vector<std::string> sources;  // The files that the student fills in.
  int time_limit_seconds;
  std::vector<Step> steps;
  bool released;
  std::vector<std::string> also_hand_in;
  int mystery_gpus = 0;  // If there are any, it runs on each of them, whatever --gpu says.
  std::vector<std::string> given;
  // What is wrong with its lab.json, and the cure. Such a lab has only its id and its number.
  std::string fault;
  std::string reference;  // Of a kernel lab, the given file that makes inputs and expected outputs.
  int capability = 0;     // What it needs, with 7.0 as 70,
  std::vector<int> step_capabilities;  // and what single steps do.
  bool is_built_in = false;            // It came with warplab, and is no instructor's.
  bool shares_number = false;          // Its number means another lab.

  // How a command names it: by its number if it can.
  std::string word() const { return shares_number ? id : std::to_string(number); }

  std::vector<std::string> handed_in() const;
  bool is_handed_in(const std::string& name) const;

  // The first Markdown file that is handed in, or empty.
  std::string answers_file() const;
};

// Whether `lab` runs on the GPU that is chosen for it, and not on mystery GPUs.
inline bool is_ordinary(const LabInfo& lab) { return lab.mystery_gpus == 0; }

inline bool is_kernel_lab(const LabInfo& lab) { return !lab.reference.empty(); }

// The name of the file from which the lab's plans are made.
inline const char* plan_name(const LabInfo& lab) {
  return is_kernel_lab(lab) ? "lab.json" : "plan.json";
}

// Whether a lab's file is compiled by itself, and not only included.
bool is_compiled(const std::string& name);

// Every lab's folder under labs/, in order, as its lab.json has it.
std::vector<LabInfo> read_lab_folders(const std::string& course);

// The same, with the releases of course.json. Throws JsonError if that has errors.
std::vector<LabInfo> read_labs(const std::string& course);

// Those that are released and have no fault, which may be none. A fault gets a warning.
std::vector<LabInfo> read_released_labs(const std::string& course);

// The lab that `word` names: a number, an id, a name, or a path in the lab's folder. A number or a
// name that two labs have means the instructor's, which had it first. Throws UsageError.
const LabInfo& find_lab(const std::vector<LabInfo>& labs, const std::string& word);

// The released labs that `words` name, in the course's order; all of them if there are no words.
// Throws UsageError.
std::vector<LabInfo> match_labs(const std::vector<LabInfo>& labs,
                                const std::vector<std::string>& words);

// The same, for a command that must have them all: a lab with a fault is a UsageError too.
std::vector<LabInfo> choose_labs(const std::vector<LabInfo>& labs,
                                 const std::vector<std::string>& words);

// Say that a lab is left out, or throw UsageError because it cannot be.
void warn_of_lab(const std::string& id, const std::string& reason);
[[noreturn]] void refuse_lab(const std::string& id, const std::string& reason);

// What to do about a file of the course's that is missing or damaged.
std::string cure_for_course_file(const std::string& course);

}  // namespace warplab
