#include "run/crashes.hpp"

#include <set>

#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr int kMostHangs = 2;
constexpr std::size_t kMostTextBytes = 2000;

}  // namespace

Json unfinished_record(const LabInfo& lab, const std::string& folder) try {
  const Json record = read_document(folder + "/record.json");
  const int step = record["step"].integer();
  if (record["complete"].boolean() || step < 1 || step > static_cast<int>(lab.steps.size())) {
    return {};
  }
  Json kept = Json::object({{"complete", false}, {"step", step}});
  if (record.has("call")) {
    kept.set("call", record["call"].text().substr(0, kMostTextBytes));
  }
  for (const char* key : {"error", "cuda_error"}) {
    if (record.has("error")) {
      kept.set(key, record[key].text().substr(0, kMostTextBytes));
    }
  }
  return kept;
} catch (const std::runtime_error&) {
  return {};
}

bool met_watchdog(const Json& record) {
  return record.has("cuda_error") && record["cuda_error"].text() == "cudaErrorLaunchTimeout";
}

bool is_hang(const Json& crash) {
  return ends_with(crash["ending"]["kind"].text(), "_limit") || met_watchdog(crash["record"]);
}

Json run_without_crashing_steps(const LabInfo& lab, const std::string& folder, Json& ending,
                                const std::function<Json()>& run_again) {
  Json crashes = Json::array();
  Json plan = read_document(folder + "/plan.json");
  std::set<int> skipped;
  for (const int step :
       plan.has("skip_steps") ? decode_all<int>(plan["skip_steps"]) : std::vector<int>()) {
    skipped.insert(step);
  }
  for (int hangs = 0;;) {
    const Json record = unfinished_record(lab, folder);
    if (record.is_null() || ending["kind"].text() == "machine_fault") {
      return crashes;
    }
    const Json crash = Json::object({{"ending", ending}, {"record", record}});
    hangs += is_hang(crash) ? 1 : 0;
    if (!skipped.insert(record["step"].integer()).second || skipped.size() == lab.steps.size() ||
        hangs == kMostHangs) {
      return crashes;
    }
    crashes.push(crash);
    write_text(folder + "/plan.json", plan.set("skip_steps", json_array(skipped)).compact() + "\n");
    remove_file(folder + "/record.json");
    ending = run_again();
  }
}

}  // namespace warplab
