#include "run/lab_profile.hpp"

#include <fmt/core.h>

#include "judge/runs.hpp"
#include "run/lab_needs.hpp"
#include "run/own_model.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// The library writes far less, whatever the program.
constexpr std::size_t kMostProfileBytes = std::size_t{256} << 20U;

// The student's process wrote the profile, so its texts are cut short.
std::string one_line(const std::string& text) {
  constexpr std::size_t kMostBytes = 400;
  return printable(text.substr(0, std::min(text.find('\n'), kMostBytes)));
}

Json advice_on_longest_kernel(const Json& profile) {
  Json longest = Json::array();
  double most_microseconds = 0;
  for (const Json& launch : profile["launches"].items()) {
    const double microseconds = all_microseconds(launch);
    if (!launch["reads_clock"].boolean() && microseconds > most_microseconds) {
      most_microseconds = microseconds;
      longest = launch["advice"];
    }
  }
  constexpr std::size_t kMostAdvice = 2;
  Json kept = Json::array();
  for (const Json& advice : longest.items()) {
    const std::string id = one_line(advice["id"].text());
    // The smaller plan of a virtual GPU has another tail than the run that was timed.
    if (id != "done" && id != "tail" && kept.items().size() < kMostAdvice) {
      kept.push(Json::object({{"id", id},
                              {"file", one_line(base_name(advice["file"].text()))},
                              {"line", advice["line"].integer()},
                              {"text", one_line(advice["text"].text())}}));
    }
  }
  return kept;
}

}  // namespace

double all_microseconds(const Json& launch) {
  return launch["microseconds"].number() * launch["count"].number();
}

Json read_profile(const std::string& path) {
  const std::string text = is_file(path) ? read_raw(path, kMostProfileBytes) : "";
  return text.empty() ? Json() : Json::parse(text, "the profile");
}

LabProfile profile_lab(Runner runner, const LabInfo& lab, const std::string& scratch,
                       const std::optional<Json>& plan) {
  runner.gpu.is_profiled = true;
  runner.gpu.environment.push_back(student_files_setting(lab.sources));
  const ScratchFolder folder(scratch);
  const Json fitted = plan ? runner.fit_to_gpu(lab, *plan, false) : runner.plan_for(lab);
  const Outcome outcome = runner.run_unjudged(lab, folder.path(), fitted);
  return {outcome, read_profile(account_file(folder.path())), fitted};
}

Runner on_virtual_gpu(Runner runner, const LabInfo& lab) {
  runner.gpu = gpu_for_lab(runner.paths, lab, runner.gpu, runner.seed);
  if (!runner.gpu.is_virtual()) {
    const VirtualGpu model =
        choose_model_of(runner.paths, read_device(runner.gpu.probe["device"])).gpu;
    runner.gpu = open_without_probe(runner.paths, model, runner.seed, runner.gpu.watchdog);
  }
  return runner;
}

// The verdict stands without a profile, so nothing here may change it.
bool add_profile_to_run(const Runner& runner, const LabInfo& lab, const std::string& folder) try {
  Json run = read_document(folder + "/run.json");
  if (!is_ordinary(lab)) {
    return false;
  }
  const Json profile = profile_lab(on_virtual_gpu(runner, lab), lab, folder + "/profile").profile;
  run.set("profile", Json::object({{"gpu", one_line(profile["device"]["name"].text())},
                                   {"command", fmt::format("./warplab profile {}", lab.word())},
                                   {"advice", advice_on_longest_kernel(profile)}}));
  write_text(folder + "/run.json", run.pretty() + "\n");
  return true;
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace warplab
