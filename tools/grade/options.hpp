// What `grade` is asked to do. cli/grade.cpp says what each option means.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace warplab {

struct IntakeOptions {
  std::string source;
  std::string student;
  std::vector<std::string> removed;
  bool replace = false;
  bool one_student = false;
  std::string roster;
};

struct SandboxOptions {
  std::string kind;
  std::vector<std::string> shown;
  std::optional<int> memory_limit_mib;
  std::optional<int> compile_limit_seconds;
};

struct SlurmOptions {
  bool is_used = false;
  std::vector<std::string> sbatch_words;
  std::optional<int> tasks;
  std::optional<int> task;                // Which of them this process is.
  std::vector<std::string> command_line;  // As it was typed, since each task runs it again.
};

struct GradeOptions {
  IntakeOptions intake;
  SandboxOptions sandbox;
  SlurmOptions slurm;
  std::string out;
  std::vector<std::string> labs;
  std::vector<std::string> gpus;
  std::string private_folder;
  std::optional<int> time_limit_seconds;
  std::optional<int> watchdog;
  std::optional<int> stop_after_seconds;
  bool no_build = false;
  std::string gradebook;
  std::string column;
  std::string gradescope;
  std::string gradescope_metadata;
  bool regrade = false;
  std::string reason;
  bool json = false;
};

}  // namespace warplab
