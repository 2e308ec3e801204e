#include "helpers/mistakes.hpp"

#include <fmt/core.h>

#include "course/labs.hpp"
#include "helpers/scratch.hpp"
#include "support/process.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"
#include "warplab/json.hpp"

namespace warplab {
namespace {

std::string field(const std::string& path, const std::string& label) {
  for (const std::string& line : split(read_text(path), '\n')) {
    if (starts_with(line, label)) {
      return line.substr(label.size());
    }
  }
  throw FileError(fmt::format("{} has no line that starts with \"{}\"", path, label));
}

std::vector<Mistake> read_patches(bool need_simulator) {
  std::vector<Mistake> mistakes;
  for (const std::string& lab : list_folder(in_course("tests/mistakes"))) {
    for (const std::string& file : list_folder(in_course("tests/mistakes/" + lab))) {
      const std::string path = in_course(fmt::format("tests/mistakes/{}/{}", lab, file));
      if (contains(read_text(path), "\nNeeds the simulator\n") != need_simulator) {
        continue;
      }
      mistakes.push_back({lab,
                          file.substr(0, file.rfind('.')),
                          field(path, fmt::format("--- a/solutions/{}/", lab)),
                          field(path, "Caught by: "),
                          field(path, "Says: "),
                          "",
                          {}});
      const std::string simulated = "Says when simulated: ";
      mistakes.back().says_when_simulated =
          contains(read_text(path), simulated) ? field(path, simulated) : mistakes.back().says;
      const std::string harmless = "Harmless on: ";
      if (contains(read_text(path), harmless)) {
        mistakes.back().harmless_on = split(field(path, harmless), ' ');
      }
    }
  }
  return mistakes;
}

}  // namespace

bool is_kernel_lab(const std::string& id) {
  static const std::vector<LabInfo> labs = read_labs(kCourse);
  return is_kernel_lab(find_lab(labs, id));
}

std::vector<Mistake> read_mistakes() { return read_patches(false); }

std::vector<Mistake> read_simulator_mistakes() { return read_patches(true); }

void apply_mistake(const Mistake& mistake, const std::string& path) {
  Command command;
  command.words = {"patch",
                   "--fuzz=0",
                   "--reject-file=-",
                   "--output=" + path,
                   in_course(fmt::format("solutions/{}/{}", mistake.lab, mistake.source)),
                   in_course(fmt::format("tests/mistakes/{}/{}.patch", mistake.lab, mistake.name))};
  const Outcome outcome = run_process(command);
  if (!outcome.succeeded()) {
    throw FileError(mistake.name + " does not apply: " + outcome.output);
  }
}

std::vector<Variant> read_variants() {
  std::vector<Variant> variants;
  for (const std::string& lab : list_folder(in_course("tests/variants"))) {
    for (const std::string& file : list_folder(in_course("tests/variants/" + lab))) {
      variants.push_back({lab, file.substr(0, file.rfind('.')),
                          in_course(fmt::format("tests/variants/{}/{}", lab, file))});
    }
  }
  return variants;
}

}  // namespace warplab
