// Builds, runs and judges one lab of one student.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/run/build_context.hpp"
#include "grade/run/grading.hpp"
#include "grade/sandbox/sandbox.hpp"
#include "run/gpu.hpp"

namespace warplab {

struct Graded {
  std::vector<GradedRun> runs;
  std::string profile;  // Empty if it was not asked for, or there is none.
};

class Grader {
 public:
  // Throws MachineError without a working sandbox, or without one of the grading GPUs.
  explicit Grader(const Grading& grading);

  // Compiles the lab's files in the folder `sources`, runs them on each GPU with a new seed, leaves
  // those runs in the folder `results`, and judges them. After a fault of the machine it tries
  // again, and in the end returns that check's error or throws.
  Graded grade(const LabInfo& lab, const std::string& sources, const std::string& results,
               bool profiles) const;

  // What is wrong with a real GPU now, if anything is.
  std::optional<std::string> gpu_fault() const;

 private:
  const Grading& grading_;
  BuildContext context_;
  SandboxRules rules_;
  std::vector<Gpu> gpus_;
};

}  // namespace warplab
