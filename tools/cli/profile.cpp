// `profile`: a program or a lab runs on a virtual GPU, which counts and times all that it does.
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

#include "cli/commands.hpp"
#include "cli/own_program.hpp"
#include "cli/simulation.hpp"
#include "course/plans.hpp"
#include "course/workspace.hpp"
#include "report/profile_report.hpp"
#include "run/builder.hpp"
#include "run/kernel_run.hpp"
#include "run/lab_needs.hpp"
#include "run/lab_profile.hpp"
#include "run/own_model.hpp"
#include "run/usable_labs.hpp"
#include "support/errors.hpp"
#include "support/foreground.hpp"
#include "support/paths.hpp"
#include "support/trees.hpp"
#include "vgpu/settings.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr int kStatusOfSignals = 128;  // Plus the signal's number, as a shell has it.

struct ProfileOptions {
  Simulation simulation;
  OwnProgram program;  // Its source may name a lab instead.
  std::string plan;
  std::string out;
  bool json = false;
};

struct ProfiledRun {
  Json profile;
  int status;
  std::vector<std::string> on_hardware;  // Commands, the last of which runs the program.
};

VirtualGpu model_of_real_gpu(const Paths& paths, const GpuChoice& choice) {
  require_toolkit(paths);
  build_given(paths, {kProbeTarget});
  Gpu real;
  real.ordinal = choice.ordinal.value_or(0);
  const Json probe = choice.is_real() ? open_gpu(paths, choice, 0).probe : run_probe(paths, real);
  if (!probe.has("device")) {
    std::cerr << "This machine has no usable GPU. --gpu chooses another model than "
              << kDefaultModel << ".\n";
    return find_virtual_gpu(paths, kDefaultModel);
  }
  const Device device = read_device(probe["device"]);
  const ModelChoice model = choose_model_of(paths, device);
  if (!model.is_of_device) {
    std::cerr << wrap(
        printable(fmt::format("There is no model of your {}, so this takes the "
                              "nearest. To make one: ./warplab tour --save-model FILE",
                              device.name)),
        0);
  }
  return model.gpu;
}

VirtualGpu choose_model(const Paths& paths, const std::string& name) {
  const GpuChoice choice = resolve_gpu(paths, name);
  if (choice.mystery_seed()) {
    throw UsageError("A profile would give away what a mystery GPU withholds. Choose another GPU.");
  }
  return choice.simulated && !choice.ordinal ? *choice.simulated : model_of_real_gpu(paths, choice);
}

std::string shell_line(const std::vector<std::string>& words) {
  return join(map_vector(words, shell_word), " ");
}

ProfiledRun profile_program(const Paths& paths, const ProfileOptions& options) {
  const OwnProgram& program = options.program;
  if (!options.plan.empty()) {
    throw UsageError("--plan is for a lab, and " + program.source + " is a file.");
  }
  program.require_readable();
  Simulation simulation = options.simulation;
  simulation.skips_checks = true;
  const VirtualGpu gpu = choose_model(paths, simulation.gpu);
  Command command = make_command(compile_own_program(paths, program, gpu.model),
                                 simulation.environment(paths, own_programs_preload(paths), gpu));
  const ScratchFolder scratch(fmt::format("{}/profile-{}", paths.build, getpid()));
  const std::string file = scratch.path() + "/profile.json";
  command.environment.push_back(fmt::format("{}={}", vgpu::kProfileVariable, file));
  if (options.json) {
    command.in_child = [] { dup2(STDERR_FILENO, STDOUT_FILENO); };
  }
  announce_simulation(gpu);
  const int status = run_in_foreground(command);

  std::vector<std::string> compile = program.nvcc_flags();
  compile.insert(compile.begin(),
                 {"nvcc", "-arch=native", "-lineinfo", "-o", "program", program.source});
  std::vector<std::string> run = program.arguments();
  run.insert(run.begin(), "./program");
  return {read_profile(file),
          WIFSIGNALED(status) ? kStatusOfSignals + WTERMSIG(status) : WEXITSTATUS(status),
          {shell_line(compile), shell_line(run)}};
}

ProfiledRun profile_students_lab(const Paths& paths, const ProfileOptions& options) {
  require_workspace(paths);
  const LabInfo lab = choose_usable_labs(paths, {options.program.source}).labs.at(0);
  if (!options.program.rest.empty()) {
    throw UsageError(fmt::format("A lab is built and run in its own way, so it takes no {}.",
                                 options.program.rest[0]));
  }
  if (!is_ordinary(lab)) {
    throw UsageError(lab.id +
                     " runs on mystery GPUs. A profile would give away what they withhold.");
  }
  std::optional<Json> plan;
  const std::string own_plan = paths.course + "/" + lab_file(lab, plan_name(lab));
  if (!options.plan.empty()) {
    plan = read_plan_to_try(paths.course, lab, options.plan);
  }
  const VirtualGpu chosen = choose_model(paths, options.simulation.gpu);
  require_toolkit(paths);
  require_not_skipped(paths, lab);
  const VirtualGpu gpu =
      stand_in_for(paths, lab, chosen.model.name, chosen.model.capability()).value_or(chosen);
  build_given(paths, given_targets({lab}));
  const int seed = options.simulation.seed.value_or(1);
  const Runner runner = {paths, open_without_probe(paths, gpu, seed, options.simulation.watchdog),
                         false, seed, false};
  if (const std::optional<std::string> complaint = runner.compile(lab)) {
    throw UsageError("The code does not compile:\n" + *complaint);
  }
  announce_simulation(gpu);
  const LabProfile run =
      profile_lab(runner, lab, fmt::format("{}/profile-{}", paths.build, getpid()), plan);
  if (!run.outcome.succeeded()) {
    std::cerr << printable(head(run.outcome.output, 40, 400))
              << fmt::format("The lab did not finish. Next: ./warplab check {}\n", lab.word());
  } else if (is_kernel_lab(lab)) {
    std::cerr << printable(sizes_of_calls(run.plan));
  }
  return {run.profile,
          run.outcome.succeeded() ? kExitPassed : kExitNotPassed,
          {shell_line({paths.program("lab-" + lab.id), "--plan", plan ? options.plan : own_plan})}};
}

bool defines_main(const std::string& source) {
  const std::vector<std::string> lines = split(source, '\n');
  return std::any_of(lines.begin(), lines.end(), [](const std::string& line) {
    const std::string squeezed = replace_all(replace_all(line, " ", ""), "\t", "");
    return starts_with(squeezed, "intmain(") || starts_with(squeezed, "automain(") ||
           starts_with(squeezed, "main(");
  });
}

// A lab's own file stands for its lab, unless it is a whole program.
bool names_lab(const Paths& paths, const std::string& word) {
  if (!is_file(word)) {
    return is_folder(word) || !contains(base_name(word), ".");
  }
  const std::vector<LabInfo> labs = read_lab_folders(paths.course);
  return std::any_of(labs.begin(), labs.end(), [&](const LabInfo& lab) {
    return lab.is_handed_in(base_name(word)) && base_name(folder_of(real_path(word))) == lab.id &&
           !defines_main(read_text(word));
  });
}

// The checks are off, so nothing else has spoken of these. A lab may make calls fail on purpose.
void warn_of_errors(const ProfiledRun& run, bool is_lab) {
  const int failed = is_lab ? 0 : run.profile["failed_calls"].integer();
  std::string error;
  if (run.profile["has_faulted"].boolean()) {
    error = "A kernel stopped at a fault";
  } else if (run.status > kStatusOfSignals) {
    error = fmt::format("The program stopped with status {}", run.status);
  } else if (failed != 0) {
    error = fmt::format("CUDA refused {} or launch{}", counted(failed, "call"),
                        failed == 1 ? "" : "es");
  } else {
    return;
  }
  std::cerr << hang("warning: ",
                    fmt::format("{}, so the profile may not be whole. For the cause and "
                                "its line: ./warplab {}",
                                error, is_lab ? "check" : "sim"));
}

int show_profile(const Paths& paths, const ProfileOptions& options) {
  const std::string folder =
      options.out.empty() ? paths.results_folder() + "/profile" : options.out;
  if (is_file(folder)) {
    throw UsageError(folder + " is a file. Give --out a folder.");
  }
  const bool is_lab = names_lab(paths, options.program.source);
  const ProfiledRun run =
      is_lab ? profile_students_lab(paths, options) : profile_program(paths, options);
  if (run.profile.is_null()) {
    throw UsageError(fmt::format("There is no profile: the program {}.",
                                 run.status == 0
                                     ? "made no call to CUDA"
                                     : fmt::format("stopped with status {}", run.status)));
  }
  warn_of_errors(run, is_lab);
  const ProfileReport report = {run.profile, options.program.source,
                                nsight_commands(run.on_hardware), is_lab};
  const std::string page = folder + "/profile.html";
  make_folders(folder);
  write_text(page, profile_page(paths, report));
  std::cout << (options.json ? public_profile(report).set("report", page).pretty()
                             : profile_text(report) + "Pictures: " + printable(page))
            << '\n';
  return run.status;
}

}  // namespace

Subcommand profile_command() {
  const auto options = std::make_shared<ProfileOptions>();
  return {"profile",
          "Show where your kernels spend their time, and why",
          {"./warplab profile my.cu", "./warplab profile --gpu h100 my.cu -O3 -- 1024",
           "./warplab profile 8"},
          {{"--gpu", &options->simulation.gpu,
            "A model's name or file (default: this machine's GPU, or the nearest model)"},
           {"--out", &options->out, "Folder for profile.html (default: out/profile)"},
           json_flag(options->json),
           {"--plan", &options->plan, "For a lab, an edited copy of its plan.json or lab.json"},
           {"--seed", &options->simulation.seed, "Decides where blocks go (default: 1)"},
           watchdog_option(options->simulation.watchdog),
           Argument("FILE", &options->program.source,
                    "FILE.cu [more files] [nvcc's flags] [-- the program's arguments], or a lab")
               .required()},
          run_with(options, show_profile),
          &options->program.rest,
          Subcommand::OptionInRest::kOurs};
}  // NOLINT(clang-analyzer-cplusplus.NewDeleteLeaks): the std::function owns it.

}  // namespace warplab
