#include "cli/commands.hpp"
#include "grade/options.hpp"

namespace warplab {

Subcommand grade_command(const Action<GradeOptions>& action) {
  const auto options = std::make_shared<GradeOptions>();
  IntakeOptions& intake = options->intake;
  SandboxOptions& sandbox = options->sandbox;
  SlurmOptions& slurm = options->slurm;
  const std::vector<Argument> arguments = {
      {"SUBMISSIONS", &intake.source,
       "A folder, or a bulk download (default: only write the results again)"},
      Argument("--out", &options->out, "Folder for the results; adds to what is there").required(),
      {"--student", &intake.student, "Whose SUBMISSIONS is, or whom to regrade: a key, name or id"},
      {"--roster", &intake.roster, "A CSV that says whose each folder is, and who is in a group"},
      Argument("--regrade", &options->regrade, "Run the saved sources of --labs again")
          .excludes("SUBMISSIONS"),
      {"--reason", &options->reason, "Why scores change in this run, for the students' history"},
      Argument("--replace", &intake.replace, "Take SUBMISSIONS even where they are older")
          .needs("SUBMISSIONS"),
      {"--remove", &intake.removed, "Delete a student's results: a key, name or id"},
      {"--gpu", &options->gpus,
       "real, real:N, or a model's name or file; several with commas (default: course.json's, or "
       "else real)"},
      Argument("--labs", &options->labs, "Numbers or names, with commas (default: all released)")
          .comma_separated(),
      {"--private", &options->private_folder, "A folder of your own invariants, as LAB/*.cpp"},
      Argument("--gradebook", &options->gradebook, "A CSV from Canvas or Moodle to fill in")
          .needs("--column"),
      Argument("--column", &options->column, "Its column").needs("--gradebook"),
      Argument("--sandbox", &sandbox.kind,
               "bubblewrap (default), user (for root without namespaces), or none")
          .one_of({"bubblewrap", "user", "none"}),
      {"--show", &sandbox.shown, "A further folder that the compiler needs to see"},
      time_limit_option(options->time_limit_seconds),
      Argument("--compile-limit", &sandbox.compile_limit_seconds,
               "Seconds that it may take to compile (default: 180)")
          .at_least(1),
      Argument("--memory-limit", &sandbox.memory_limit_mib,
               "MiB that either may take (default: 2048)")
          .at_least(1),
      watchdog_option(options->watchdog),
      {"--slurm", &slurm.is_used, "Grade as a Slurm job array"},
      Argument("--slurm-option", &slurm.sbatch_words,
               "One word for sbatch, as in --slurm-option=--time=30")
          .needs("--slurm"),
      Argument("--slurm-tasks", &slurm.tasks, "The most tasks (default: 20)")
          .at_least(1)
          .needs("--slurm"),
      {"--slurm-task", &slurm.task, ""},
      Argument("--one", &intake.one_student, "SUBMISSIONS is one student's").needs("SUBMISSIONS"),
      Argument("--gradescope", &options->gradescope, "Also write Gradescope's results to this file")
          .needs("--one")
          .excludes("--remove"),
      Argument("--gradescope-metadata", &options->gradescope_metadata,
               "Gradescope's submission_metadata.json, for the time of the submission")
          .needs("--one"),
      Argument("--stop-after", &options->stop_after_seconds,
               "Seconds after which the rest is left for another run")
          .at_least(1)
          .excludes("--slurm"),
      {"--no-build", &options->no_build, "Use the course's programs as they were last built"},
      json_flag(options->json)};
  return {"grade",
          "For instructors: grade a class",
          {"./warplab grade submissions.zip --out grades --labs 1,2",
           "./warplab grade class/ --out grades --gpu gtx-970",
           "./warplab grade fixed.zip --out grades --labs 2 --student 101",
           "./warplab grade --out grades --regrade --student 101"},
          arguments,
          run_with(options, action)};
}

}  // namespace warplab
