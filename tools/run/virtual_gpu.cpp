#include "run/virtual_gpu.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <cstdlib>
#include <utility>

#include "hardware/mystery.hpp"
#include "run/builder.hpp"
#include "support/errors.hpp"
#include "support/sorting.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"
#include "vgpu/settings.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::string models_folder(const Paths& paths) { return paths.course + "/tools/vgpu/models"; }

std::vector<std::string> model_names(const Paths& paths) {
  std::vector<std::string> names;
  for (const std::string& file : list_folder(models_folder(paths))) {
    if (ends_with(file, ".json")) {
      names.push_back(file.substr(0, file.rfind('.')));
    }
  }
  return names;
}

std::pair<long, long> modified(const std::string& file) {
  struct stat status = {};
  stat(file.c_str(), &status);
  return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

}  // namespace

std::string in_front_of(const char* variable, const std::string& first) {
  const char* rest = std::getenv(variable);
  return fmt::format("{}={}{}{}", variable, first, rest != nullptr && *rest != '\0' ? ":" : "",
                     rest != nullptr ? rest : "");
}

std::vector<VirtualGpu> virtual_gpus(const Paths& paths) {
  std::vector<VirtualGpu> gpus;
  for (const std::string& name : model_names(paths)) {
    gpus.push_back(find_virtual_gpu(paths, name));
  }
  stable_sort(gpus, [](const VirtualGpu& a, const VirtualGpu& b) {
    return a.model.capability() < b.model.capability();
  });
  return gpus;
}

VirtualGpu find_virtual_gpu(const Paths& paths, const std::string& choice) {
  const std::string built_in = fmt::format("{}/{}.json", models_folder(paths), choice);
  const std::string path = !contains(choice, "/") && is_file(built_in) ? built_in : choice;
  if (!is_file(path)) {
    const std::vector<std::string> names = model_names(paths);
    std::vector<std::string> choices = names;
    choices.insert(choices.end(), {"auto", "real", "mystery:SEED"});
    throw UsageError(fmt::format(
        "\"{}\" is neither a model nor a model's file.{} The models are {} and mystery:SEED.",
        choice, did_you_mean(choice, choices), join(names, ", ")));
  }
  return {choice, real_path(path), read_model(path, models_folder(paths), true), std::nullopt};
}

VirtualGpu mystery_gpu(int seed) {
  return {fmt::format("mystery:{}", seed), "", mystery_model(seed), seed};
}

// LD_PRELOAD cannot hold a path with a space in it, so the library is found by its name.
Preload virtual_gpu_preload(const Paths& paths) {
  const std::string sanitizer =
      paths.sanitizer_library.empty() ? "" : paths.sanitizer_library + ":";
  // For `sim`: nvcc cannot give its linker an rpath with a space in it.
  const std::string runtime = paths.cudart_folder.empty() ? "" : ":" + paths.cudart_folder;
  return {sanitizer + vgpu::kLibrary, paths.build + "/lib" + runtime};
}

std::vector<std::string> virtual_gpu_environment(const Paths& paths, const Preload& preload,
                                                 const VirtualGpu& gpu, int seed,
                                                 std::optional<int> watchdog) {
  std::vector<std::string> environment = {
      in_front_of("LD_PRELOAD", preload.libraries),
      in_front_of("LD_LIBRARY_PATH", preload.folders),
      "CUDA_VISIBLE_DEVICES=",  // Whatever gets past the library must not reach a real GPU.
      fmt::format("{}={}", vgpu::kModelVariable, gpu.path),
      fmt::format("{}={}", vgpu::kMysteryVariable,
                  gpu.mystery_seed ? std::to_string(*gpu.mystery_seed) : ""),
      fmt::format("{}={}", vgpu::kModelsVariable, models_folder(paths)),
      fmt::format("{}={}", vgpu::kSeedVariable, seed)};
  if (watchdog) {
    environment.push_back(fmt::format("{}={}", vgpu::kWatchdogVariable, *watchdog));
  }
  return environment;
}

std::vector<std::string> prepare_virtual_gpu(const Paths& paths, const VirtualGpu& gpu, int seed,
                                             std::optional<int> watchdog) {
  build_given(paths, {"warplab-vgpu"});
  std::vector<std::string> environment = virtual_gpu_environment(
      paths, virtual_gpu_preload(paths), gpu, seed, watchdog.value_or(vgpu::kDefaultWatchdog));
  environment.push_back(engine_setting("timed"));
  return environment;
}

std::string engine_setting(const char* otherwise) {
  const char* engine = std::getenv(vgpu::kEngineVariable);
  return fmt::format("{}={}", vgpu::kEngineVariable,
                     engine != nullptr && *engine != '\0' ? engine : otherwise);
}

std::string student_files_setting(const std::vector<std::string>& names) {
  return fmt::format("{}=/{}/", vgpu::kStudentFilesVariable, join(names, "/"));
}

void allow_for_simulation(Command& command, const std::string& file, int most_extensions) {
  command.environment.push_back(fmt::format("{}={}", vgpu::kHeartbeatVariable, real_path(file)));
  command.deserves_more_time = [file, last = modified(file), left = most_extensions]() mutable {
    const auto now = modified(file);
    return std::exchange(last, now) != now && left-- > 0;
  };
}

std::string virtual_gpu_messages(const std::string& output) {
  const std::string prefix = vgpu::kMessagePrefix;
  std::string messages;
  for (const std::string& line : split(output, '\n')) {
    messages += contains(line, prefix) ? line.substr(line.find(prefix) + prefix.size()) + "\n" : "";
  }
  return head(messages, 8, 400);
}

}  // namespace warplab
