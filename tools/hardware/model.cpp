#include "hardware/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "hardware/occupancy.hpp"
#include "support/problems.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"
#include "warplab/json.hpp"

namespace warplab {
namespace {

using Figures = std::map<std::string, Json>;

struct Count {
  const char* key;
  int Model::* field;
  int least;
  int most;
  bool is_optional = false;  // Then Model has its default.
};

constexpr int kMaxCycles = 100000;
constexpr int kMaxKhz = 100000000;
constexpr int kMaxMicroseconds = 10000000;

constexpr std::array<Count, 43> kCounts = {{
    {"major", &Model::major, 1, 99},
    {"minor", &Model::minor, 0, 9},
    {"sm_count", &Model::sm_count, 1, 512},
    {"sm_id_stride", &Model::sm_id_stride, 1, 64, true},
    {"clock_khz", &Model::clock_khz, 1000, kMaxKhz},
    {"memory_mib", &Model::memory_mib, 1, 1 << 20},
    {"memory_clock_khz", &Model::memory_clock_khz, 0, kMaxKhz},
    {"memory_bus_bits", &Model::memory_bus_bits, 0, 65536},
    {"concurrent_kernels", &Model::concurrent_kernels, 1, 1024},
    {"copy_engines", &Model::copy_engines, 1, 16},
    {"block_start_cycles", &Model::block_start_cycles, 0, kMaxCycles},
    {"block_interval_cycles", &Model::block_interval_cycles, 0, kMaxCycles, true},
    {"timer_hz", &Model::timer_hz, 1000, 1000000000},
    {"timer_step_ticks", &Model::timer_step_ticks, 1, 1000000},
    {"issue_interval_cycles", &Model::issue_interval_cycles, 1, 32},
    {"int_lanes", &Model::int_lanes, 1, 1024},
    {"multiply_lanes", &Model::multiply_lanes, 1, 1024},
    {"sfu_lanes", &Model::sfu_lanes, 1, 1024},
    {"conversion_lanes", &Model::conversion_lanes, 1, 1024},
    {"load_store_lanes", &Model::load_store_lanes, 1, 1024},
    {"alu_latency_cycles", &Model::alu_latency_cycles, 1, kMaxCycles},
    {"fp64_latency_cycles", &Model::fp64_latency_cycles, 1, kMaxCycles},
    {"sfu_latency_cycles", &Model::sfu_latency_cycles, 1, kMaxCycles},
    {"branch_cycles", &Model::branch_cycles, 1, kMaxCycles},
    {"shared_latency_cycles", &Model::shared_latency_cycles, 1, kMaxCycles},
    {"shared_banks", &Model::shared_banks, 1, 32},
    {"l1_kib", &Model::l1_kib, 0, 4096},
    {"l1_latency_cycles", &Model::l1_latency_cycles, 1, kMaxCycles},
    {"texture_kib", &Model::texture_kib, 1, 4096, true},
    {"texture_latency_cycles", &Model::texture_latency_cycles, 1, kMaxCycles, true},
    {"l2_kib", &Model::l2_kib, 0, 1 << 20},
    {"l2_usable_kib", &Model::l2_usable_kib, 0, 1 << 20},
    {"l2_partitions", &Model::l2_partitions, 1, 2, true},
    {"l2_latency_cycles", &Model::l2_latency_cycles, 1, kMaxCycles},
    {"l2_bytes_per_cycle", &Model::l2_bytes_per_cycle, 0, 1 << 20},
    {"dram_latency_cycles", &Model::dram_latency_cycles, 1, kMaxCycles},
    {"slowest_clock_percent", &Model::slowest_clock_percent, 10, 1000, true},
    {"fastest_clock_percent", &Model::fastest_clock_percent, 10, 1000, true},
    {"clock_hold_microseconds", &Model::clock_hold_microseconds, 10, kMaxMicroseconds, true},
    {"display_slice_microseconds", &Model::display_slice_microseconds, 0, kMaxMicroseconds, true},
    {"display_pause_microseconds", &Model::display_pause_microseconds, 10, kMaxMicroseconds, true},
    {"calls_per_batch", &Model::calls_per_batch, 0, 256, true},
    {"batch_microseconds", &Model::batch_microseconds, 0, kMaxMicroseconds, true},
}};

using Amount = std::pair<const char*, double Model::*>;
constexpr std::array<Amount, 3> kAmounts = {{{"dram_gb_per_s", &Model::dram_gb_per_s},
                                             {"host_gb_per_s", &Model::host_gb_per_s},
                                             {"launch_microseconds", &Model::launch_microseconds}}};

std::vector<std::string> figure_names() {
  std::vector<std::string> names = {"name", "integrated", "dual_issue"};
  for (const Count& count : kCounts) {
    names.emplace_back(count.key);
  }
  for (const Amount& amount : kAmounts) {
    names.emplace_back(amount.first);
  }
  return names;
}

void add_figures(const Json& document, Figures& figures, Problems& problems) {
  problems.each(document, "figures", [&](const Json& group) {
    problems.check_keys(group, {"source", "borrowed", "values"});
    problems.attempt([&] {
      if (!group.has("source") && !group.has("borrowed")) {
        group.reject(R"(has neither a "source" nor says where it is "borrowed" from)");
      }
    });
    problems.check_keys(group["values"], figure_names(), "is not a figure of a model");
    for (const std::string& key : group["values"].keys()) {
      figures[key] = group["values"][key];
    }
  });
}

void add_base(const Json& based_on, const std::string& built_in, Figures& figures,
              Problems& problems) {
  const std::string base = fmt::format("{}/{}.json", built_in, based_on.text());
  if (!is_file(base)) {
    based_on.reject("is not one of the models that ./warplab gpus lists");
  }
  add_figures(read_document(base), figures, problems);
}

// Adds the names of the figures that it needs and does not find to `lacking`.
Model model_of(const Figures& figures, std::vector<std::string>& lacking, Problems& problems) {
  Model model;
  const auto take = [&](const char* key, FunctionRef<void(const Json&)> read) {
    if (figures.count(key) == 0) {
      lacking.push_back(fmt::format("\"{}\"", key));
    } else {
      problems.attempt([&] { read(figures.at(key)); });
    }
  };
  take("name", [&](const Json& figure) { model.name = figure.text().substr(0, 200); });
  take("integrated", [&](const Json& figure) { model.integrated = figure.boolean(); });
  take("dual_issue", [&](const Json& figure) { model.dual_issue = figure.boolean(); });
  for (const Count& count : kCounts) {
    if (!count.is_optional || figures.count(count.key) != 0) {
      take(count.key, [&](const Json& figure) {
        model.*count.field = integer_between(figure, count.least, count.most);
      });
    }
  }
  for (const Amount& amount : kAmounts) {
    take(amount.first, [&](const Json& figure) {
      const bool is_sane = figure.number() >= 0.01 && figure.number() <= 1e6;
      if (!is_sane) {
        figure.reject("is not between 0.01 and 1000000");
      }
      model.*amount.second = figure.number();
    });
  }
  for (int sm = 0; sm < model.sm_count; ++sm) {
    model.sm_ids.push_back(sm * model.sm_id_stride);
  }
  model.sm_id_limit = model.sm_count * model.sm_id_stride;
  model.architecture = find_architecture(model.major, model.minor);
  return model;
}

}  // namespace

Model read_model(const std::string& path, const std::string& built_in, bool warns) {
  Problems problems;
  const Json document = problems.open(path);
  problems.check_keys(document, {"format", "based_on", "figures"});
  Figures figures;
  const bool has_base = !document.has("based_on") || problems.attempt([&] {
    add_base(document["based_on"], built_in, figures, problems);
  });
  add_figures(document, figures, problems);

  std::vector<std::string> lacking;
  Model model = model_of(figures, lacking, problems);
  const auto require = [&](bool holds, const std::string& complaint) {
    if (!holds) {
      problems.attempt([&] { document.reject(complaint); });
    }
  };
  require(lacking.empty() || !has_base,
          fmt::format("lacks the figure{} {}", lacking.size() > 1 ? "s" : "", join(lacking, ", ")));
  require(model.slowest_clock_percent <= model.fastest_clock_percent,
          "has a slowest_clock_percent above its fastest_clock_percent");
  require(model.major == 0 || fp32_lanes(model.major, model.minor).has_value(),
          fmt::format("has capability {}.{}, whose lanes are not known", model.major, model.minor));
  if (warns) {
    problems.print_warnings();
  }
  problems.throw_errors();
  return model;
}

// Since Kepler, 32 registers a thread allow full occupancy, and today's ptxas uses that many
// freely. An older SM has fewer to spare, so a kernel keeps its share of that budget instead.
int carry_registers_over(const Model& model, int registers, int target, int max_threads) {
  const Architecture& sm = *model.architecture;
  if (target == model.capability()) {
    return registers;
  }
  constexpr int kModernBudget = 32;
  const int budget = std::min(kModernBudget, sm.registers / (sm.max_warps * 32) / 2 * 2);
  registers = std::clamp(registers * budget / kModernBudget, 1, sm.max_registers_per_thread);
  // As ptxas would, spill what keeps the launch bound's block from being launched.
  const int threads = std::min(max_threads, sm.max_threads_per_block);
  while (threads > 0 && registers > 1 && occupancy(sm, {threads, registers, 0}).blocks() == 0) {
    --registers;
  }
  return registers;
}

}  // namespace warplab
