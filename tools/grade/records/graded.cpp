#include "grade/records/graded.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "run/gpu_choice.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// So that the file can be read again, however large a record made its pictures.
constexpr std::size_t kMaxPictureBytes = kMaxFileBytes / 2;

std::string graded_path(const std::string& folder, const std::string& lab) {
  return fmt::format("{}/graded/{}.json", folder, lab);
}

WARPLAB_OBJECT(SavedDevice, (std::string, name), (int, major), (int, minor));

Json run_json(const GradedRun& run, std::size_t picture_bytes) {
  const LabResult& result = run.result;
  Json checks = Json::array();
  for (const CheckResult& check : result.checks) {
    checks.push(check_json(check)
                    .set("message", head(check.message, 200, 1000))
                    .set("follows_from_ending", check.follows_from_ending));
  }
  Json figures = Json::array();
  std::size_t bytes = 0;
  for (const FigureResult& figure : result.figures) {
    bytes += figure.picture.html.size();
    if (bytes <= picture_bytes) {
      figures.push(Json::object({{"id", figure.id},
                                 {"title", figure.title},
                                 {"caption", figure.caption},
                                 {"html", figure.picture.html}}));
    }
  }
  return Json::object({{"gpu", run.gpu},
                       {"mystery_gpus", json_array(result.mystery_gpus)},
                       {"place", result.place},
                       {"device", convert<SavedDevice>(result.device)},
                       {"virtual", result.is_virtual},
                       {"driver", result.driver},
                       {"toolkit", result.toolkit},
                       {"started", result.started},
                       {"seed", result.seed},
                       {"output", result.output.empty() ? "" : head(result.output, 200, 400)},
                       {"checks", checks},
                       {"figures", figures}});
}

GradedRun read_run(const Json& json, const LabInfo& lab) {
  LabResult result = {};
  result.lab = lab;
  result.place = json["place"].text();
  result.device = convert<Device>(decode<SavedDevice>(json["device"]));
  result.is_virtual = json["virtual"].boolean();
  result.driver = json["driver"].text();
  result.toolkit = json["toolkit"].text();
  result.started = json["started"].text();
  result.seed = json["seed"].wide_integer();
  result.output = json["output"].text();
  result.mystery_gpus = texts_of(json["mystery_gpus"]);
  for (const Json& check : json["checks"].items()) {
    result.checks.push_back({check["id"].text(), check["step"].integer(), check["name"].text(),
                             status_named(check["status"].text()), check["message"].text(),
                             check["follows_from_ending"].boolean()});
  }
  for (const Json& figure : json["figures"].items()) {
    result.figures.push_back({figure["id"].text(),
                              figure["title"].text(),
                              figure["caption"].text(),
                              {"", figure["html"].text(), ""}});
  }
  return {json["gpu"].text(), result};
}

}  // namespace

std::string repeating_command(const GradedRun& run) {
  return fmt::format("./warplab check {} --gpu {} --seed {}", run.result.lab.word(),
                     shell_word(gpu_in_handout(run.gpu)), run.result.seed);
}

std::string student_folder(const std::string& out, const Student& student) {
  return fmt::format("{}/students/{}", out, student.key);
}

std::string feedback_name(const Student& student) { return "feedback/" + student.key + ".html"; }

void save_graded(const std::string& folder, const GradedLab& graded) {
  Json runs = Json::array();
  for (const GradedRun& run : graded.runs) {
    runs.push(run_json(run, kMaxPictureBytes / graded.runs.size()));
  }
  const Json json = Json::object({{"format", kFormat},
                                  {"lab", graded.hand_in.lab},
                                  {"problem", graded.hand_in.problem},
                                  {"absent", graded.hand_in.is_absent},
                                  {"notes", json_array(graded.hand_in.notes)},
                                  {"runs", runs},
                                  {"fault", graded.fault},
                                  {"fingerprint", graded.fingerprint},
                                  {"profile", graded.profile}});
  make_folders(folder + "/graded");
  write_text(graded_path(folder, graded.hand_in.lab), json.compact() + "\n");
}

std::optional<GradedLab> load_graded(const std::string& folder, const LabInfo& lab) {
  if (!is_file(graded_path(folder, lab.id))) {
    return std::nullopt;
  }
  const Json json = read_document(graded_path(folder, lab.id));
  return GradedLab{
      {lab.id, json["problem"].text(), json["absent"].boolean(), texts_of(json["notes"])},
      map_vector(json["runs"].items(), [&](const Json& run) { return read_run(run, lab); }),
      json["fault"].text(),
      json["fingerprint"].text(),
      json.has("profile") ? json["profile"].text() : ""};
}

std::optional<GradedLab> load_undamaged(const std::string& folder, const LabInfo& lab) {
  try {
    return load_graded(folder, lab);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace warplab
