// What the judge made of a lab's run: all that the terminal, the report and the JSON show.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "course/labs.hpp"
#include "course/paths.hpp"
#include "hardware/device.hpp"
#include "judge/status.hpp"
#include "pictures/figures.hpp"
#include "warplab/fields.hpp"

namespace warplab {

constexpr const char* kPlacePrefix = "on-";

struct CheckResult {
  std::string id;
  int step;  // 0 for the check that the program finishes.
  std::string name;
  Status status;
  std::string message;
  bool follows_from_ending;
};

// All but `follows_from_ending`.
Json check_json(const CheckResult& check);

WARPLAB_OBJECT(FactResult, (std::string, label), (std::string, key), (std::string, reported),
               (Optional<double>, measured), (int, decimals));

struct FigureResult {
  std::string id;
  std::string title;
  std::string caption;
  Picture picture;
};

struct TodoCall {
  std::string place;  // FILE:LINE
  int step;           // 0 in a kernel: todo_in_kernel() names no step.
};

struct LabResult {
  LabInfo lab;
  std::string place;  // With several GPUs, the folder of this one's runs, such as "on-h100/".
  bool is_solution;
  Device device;
  bool is_virtual;
  std::vector<std::string> mystery_gpus;  // Those it ran on. `device` and `facts` are the first's.
  std::string note;  // Why it did not run on the GPU that was chosen, if it did not.
  std::string driver;
  std::string toolkit;
  std::string started;
  long long seed;
  std::string output;
  std::vector<CheckResult> checks;
  std::vector<FactResult> facts;
  std::vector<FigureResult> figures;
  std::optional<std::vector<TodoCall>> todo_calls;  // Unknown for a saved run.
  bool has_missed_timing = false;  // Some timing check did not hold, whoever is to blame.
  bool wants_profile = false;      // Some check would give its cause from a profile.

  Status status() const;

  // The first step with a check that failed or is still to do, or 0 if there is none.
  int next_step() const;

  // Whose code ran on which GPU, as a sentence.
  std::string origin() const;

  // A short name for the GPU, among several.
  std::string gpu_label() const;

  // "9 passed, 1 failed".
  std::string tally() const;
};

// Runs the lab's judge on the files in `results`/`place`LAB. Throws UsageError if they cannot be
// read.
LabResult judge_run(const Paths& paths, const LabInfo& lab, const std::string& results,
                    const std::string& place);

}  // namespace warplab
