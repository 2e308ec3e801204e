#include "vgpu/check/report_file.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "vgpu/engine/streams.hpp"
#include "vgpu/execute/block.hpp"
#include "vgpu/settings.hpp"
#include "warplab/files.hpp"
#include "warplab/json.hpp"

namespace warplab::vgpu {
namespace {

// With these the file stays below 2 MiB on a GPU of 132 SMs.
constexpr std::size_t kMaxListedLaunches = 500;
constexpr std::size_t kMaxKernelNameBytes = 200;

// A program that never calls the runtime, or leaves by _exit(), has launched nothing that counts.
// Shells that have this library preloaded do not link the runtime, and leave the file alone.
__attribute__((constructor)) void write_empty_report() {
  const char* path = std::getenv(kReportVariable);
  if (path == nullptr || dlsym(RTLD_DEFAULT, "cudaGetErrorName") == nullptr) {
    return;
  }
  if (std::FILE* file = std::fopen(path, "w")) {
    static_cast<void>(std::fprintf(
        file, R"({"format":%d,"findings":[],"launches":[],"is_cut_short":false})", kFormat));
    static_cast<void>(std::fclose(file));
  }
}

bool has_sm_id_read(const Program& program) {
  return std::any_of(program.code.begin(), program.code.end(), [](const Instruction& instruction) {
    return instruction.kind == Kind::kSpecial && instruction.variant<Special>() == Special::kSm;
  });
}

Json finding_json(const Finding& finding) {
  Json mentions = Json::array();
  for (std::size_t i = 0; i < finding.mentions.size(); ++i) {
    const Mention& mention = finding.mentions[i];
    mentions.push(Json::object({{"what", mention.what},
                                {"file", mention.where.file},
                                {"line", mention.where.line},
                                {"place", mention.where.name()},
                                {"text", finding.text_of_mention(i)}}));
  }
  return Json::object({{"kind", finding.kind},
                       {"is_note", finding.is_note},
                       {"headline", finding.headline},
                       {"mentions", mentions},
                       {"text", finding.text()}});
}

Json shape_json(const std::array<U32, 3>& size) { return Json::array({size[0], size[1], size[2]}); }

}  // namespace

void ReportFile::on_launch_begin(const Task& task) {
  const Launch& launch = task.grid->launch;
  const auto key = std::make_tuple(launch.kernel_name().substr(0, kMaxKernelNameBytes),
                                   launch.grid.size, launch.block.size);
  if (launches_.size() == kMaxListedLaunches && launches_.count(key) == 0) {
    is_cut_short_ = true;
    return;
  }
  Launches& alike = launches_[key];
  ++alike.count;
  alike.reads_sm_id = alike.reads_sm_id || has_sm_id_read(*launch.program);
  running_[&launch] = &alike;
}

void ReportFile::on_block_begin(const Block& block) {
  if (const auto listed = running_.find(block.launch); listed != running_.end()) {
    ++listed->second->blocks_by_sm[block.sm->id];
  }
}

void ReportFile::on_launch_end(const Task& task) { running_.erase(&task.grid->launch); }

void ReportFile::write(const Findings* findings, Json account) const {
  Json found = Json::array();
  for (const Finding* finding :
       findings != nullptr ? findings->all() : std::vector<const Finding*>()) {
    found.push(finding_json(*finding));
  }
  Json launches = Json::array();
  for (const auto& alike : launches_) {
    Json placement = Json::array();
    for (const auto& sm : alike.second.blocks_by_sm) {
      placement.push(Json::array({sm.first, sm.second}));
    }
    launches.push(Json::object({{"kernel", std::get<0>(alike.first)},
                                {"grid", shape_json(std::get<1>(alike.first))},
                                {"block", shape_json(std::get<2>(alike.first))},
                                {"count", alike.second.count},
                                {"reads_sm_id", alike.second.reads_sm_id},
                                {"blocks_by_sm", placement}}));
  }
  write_text(path_, account.set("format", kFormat)
                        .set("findings", found)
                        .set("launches", launches)
                        .set("is_cut_short", is_cut_short_)
                        .compact());
}

}  // namespace warplab::vgpu
