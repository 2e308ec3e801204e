#include "grade/run/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <thread>

#include "grade/lists.hpp"
#include "grade/run/slurm_clusters.hpp"
#include "support/bytes.hpp"
#include "support/errors.hpp"
#include "support/process.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr int kRounds = 3;
constexpr int kDefaultTasks = 20;
constexpr int kMostFailedQueries = 20;
constexpr std::chrono::seconds kLongestPause(30);

std::string slurm_folder(const Grading& grading) { return grading.out + "/slurm"; }

// It is there from before an array is sent until that has ended.
std::string shares_path(const Grading& grading) { return slurm_folder(grading) + "/shares.json"; }

// By a name, since a command may be killed before it has learnt the array's number.
std::string job_name(const Grading& grading) { return "warplab-" + text_fingerprint(grading.out); }

// The command that waits need not have the options of the one that sent the array.
std::string clusters_of_array(const Grading& grading) {
  const Json shares = read_document(shares_path(grading));
  return shares.has("clusters") ? shares["clusters"].text()
                                : requested_clusters(grading.options.slurm.sbatch_words);
}

Outcome ask_queue(const Grading& grading, const std::string& clusters) {
  Command squeue;
  squeue.words = {"squeue",
                  "--noheader",
                  "--all",
                  "--format=queued %i",
                  "--name=" + job_name(grading),
                  fmt::format("--user={}", getuid())};
  if (!clusters.empty()) {
    squeue.words.push_back("--clusters=" + clusters);
  }
  // A user's own filters must not hide the array.
  for (const char* filter : {"SQUEUE_STATES", "SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_QOS",
                             "SQUEUE_LICENSES", "SLURM_CLUSTERS"}) {
    squeue.words.insert(squeue.words.begin(), {"-u", filter});
  }
  squeue.words.insert(squeue.words.begin(), "env");
  return run_process(squeue);
}

void wait_for_array(const Grading& grading) {
  const std::string clusters = clusters_of_array(grading);
  std::chrono::milliseconds pause(500);
  for (int failures = 0;; pause = std::min<decltype(pause)>(pause * 5 / 4, kLongestPause)) {
    const Outcome queue = ask_queue(grading, clusters);
    if (queue.succeeded() && !contains(queue.output, "queued ")) {
      remove_file(shares_path(grading));
      return;
    }
    failures = queue.succeeded() ? 0 : failures + 1;
    if (failures == kMostFailedQueries || queue.value == 127) {
      throw MachineError(fmt::format(
          "squeue does not say whether the job array {} has ended:\n{}If it has, delete {}.",
          job_name(grading), head(queue.output, 4, 200), shares_path(grading)));
    }
    std::this_thread::sleep_for(pause);
  }
}

// The task is this command again, on a node.
std::string write_script(const Grading& grading) {
  std::string line = shell_word(grading.paths.program("warplab-grade"));
  for (const std::string& word : grading.options.slurm.command_line) {
    line += " " + shell_word(word);
  }
  std::string path = slurm_folder(grading) + "/task.sh";
  write_text(path,
             fmt::format("#!/bin/sh\n"
                         "export WARPLAB_BUILD_DIR={} WARPLAB_JOBS=${{SLURM_CPUS_PER_TASK:-1}}\n"
                         "cd {} && exec {} --slurm-task \"$SLURM_ARRAY_TASK_ID\"\n",
                         shell_word(grading.paths.build), shell_word(real_path(".")), line));
  return path;
}

void send_array(const Grading& grading, const std::vector<Job>& jobs) {
  const std::size_t tasks =
      std::min<std::size_t>(jobs.size(), grading.options.slurm.tasks.value_or(kDefaultTasks));
  // Each task tries the reference of each of its labs, so a lab's jobs stay together.
  std::vector<Job> sorted = jobs;
  stable_sort(sorted, [](const Job& a, const Job& b) { return a.lab < b.lab; });
  Json shares = Json::array();
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    shares.push(Json::object({{"task", i * tasks / sorted.size()},
                              {"student", sorted[i].student},
                              {"lab", sorted[i].lab}}));
  }
  make_folders(slurm_folder(grading));
  const auto save_shares = [&](const std::string& clusters) {
    write_text(
        shares_path(grading),
        Json::object({{"format", kFormat}, {"jobs", shares}, {"clusters", clusters}}).compact());
  };
  save_shares(requested_clusters(grading.options.slurm.sbatch_words));

  // The later of two options counts. So the user's follow our defaults, and precede what is fixed.
  Command sbatch;
  sbatch.words = {"sbatch", "--chdir=" + slurm_folder(grading), "--output=%A_%a.log"};
  if (grading.uses_real_gpu()) {
    sbatch.words.emplace_back("--gres=gpu:1");
  }
  sbatch.words.insert(sbatch.words.end(), grading.options.slurm.sbatch_words.begin(),
                      grading.options.slurm.sbatch_words.end());
  sbatch.words.insert(sbatch.words.end(),
                      {fmt::format("--array=0-{}", tasks - 1), "--job-name=" + job_name(grading),
                       write_script(grading)});
  const Outcome sent = run_process(sbatch);
  if (!sent.succeeded()) {
    if (sent.kind == Outcome::Kind::kExit) {
      remove_file(shares_path(grading));
    }
    throw MachineError("sbatch did not take the job array:\n" + head(sent.output, 6, 200) +
                       "Give it what this site asks for, such as --slurm-option=--partition=gpu");
  }
  if (const std::string cluster = chosen_cluster(sent.output); !cluster.empty()) {
    save_shares(cluster);
  }
  std::cerr << printable(sent.output)
            << fmt::format("Waiting for {} with {}. They go on if this command is stopped.\n",
                           counted(static_cast<long long>(tasks), "task"),
                           counted(static_cast<long long>(jobs.size()), "submission"));
}

std::vector<Job> unfinished(const Grading& grading, const std::vector<Job>& jobs) {
  return filtered(jobs, [&](const Job& job) {
    const std::optional<GradedLab> graded = saved_for(grading, job);
    return !graded || is_unfinished(*graded);
  });
}

}  // namespace

void await_slurm(const Grading& grading) {
  if (is_file(shares_path(grading))) {
    std::cerr << "Waiting for the job array that was sent earlier, " << job_name(grading) << '\n';
    wait_for_array(grading);
  }
}

void grade_on_slurm(const Grading& grading, std::vector<Job> jobs) {
  for (int round = 0; round < kRounds && !jobs.empty(); ++round) {
    send_array(grading, jobs);
    wait_for_array(grading);
    jobs = unfinished(grading, jobs);
  }
  for (const Job& job : jobs) {
    record_fault(
        grading, job,
        fmt::format("Slurm's task ended without a verdict {} times. The logs in slurm/, among the "
                    "results, say why.",
                    kRounds));
  }
}

std::vector<Job> slurm_task_jobs(const Grading& grading) {
  std::vector<Job> jobs;
  for (const Json& share : read_document(shares_path(grading))["jobs"].items()) {
    if (share["task"].integer() == grading.options.slurm.task) {
      jobs.push_back({share["student"].text(), share["lab"].text()});
    }
  }
  // Slurm starts a task again after a node's failure.
  return unfinished(grading, jobs);
}

}  // namespace warplab
