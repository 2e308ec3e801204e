#include "report/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "hardware/architecture.hpp"
#include "support/errors.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

Json device_json(const LabResult& result) {
  Json device = Json::object(
      {{"name", result.device.name},
       {"virtual", result.is_virtual},
       {"compute_capability", capability_name(result.device.major, result.device.minor)},
       {"driver", result.driver},
       {"toolkit", result.toolkit}});
  return result.mystery_gpus.empty() ? device
                                     : device.set("mystery_gpus", json_array(result.mystery_gpus));
}

Json lab_json(const LabResult& result) {
  Json checks = Json::array();
  for (const CheckResult& check : result.checks) {
    checks.push(check_json(check));
  }
  return Json::object({{"id", result.lab.id},
                       {"code", result.is_solution ? "solution" : "student"},
                       {"device", device_json(result)},
                       {"seed", result.seed},
                       {"status", name_of(result.status())},
                       {"checks", checks}});
}

std::string measured_text(const FactResult& fact) {
  if (!fact.measured.has_value) {
    return "-";
  }
  return fact.decimals == 0 ? with_commas(std::llround(fact.measured.value))
                            : fmt::format("{:.{}f}", fact.measured.value, fact.decimals);
}

Json measured_json(const std::vector<LabResult>& group) {
  Json measured = Json::object();
  for (const LabResult& result : group) {
    for (const FactResult& fact : result.facts) {
      if (fact.measured.has_value && !fact.key.empty()) {
        const double value = fact.measured.value;
        measured.set(fact.key, fact.decimals == 0 ? Json(std::llround(value)) : Json(value));
      }
    }
  }
  return measured;
}

}  // namespace

std::vector<std::vector<LabResult>> group_by_origin(const std::vector<LabResult>& results) {
  std::vector<std::vector<LabResult>> groups;
  for (const LabResult& result : results) {
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const auto& members) {
      return members.front().origin() == result.origin() && members.front().place == result.place;
    });
    if (group == groups.end()) {
      groups.push_back({result});
    } else {
      group->push_back(result);
    }
  }
  return groups;
}

bool is_side_by_side(const std::vector<LabResult>& results) {
  return std::any_of(results.begin(), results.end(),
                     [&](const LabResult& result) { return result.place != results[0].place; });
}

Table facts_table(const std::vector<LabResult>& results) {
  const bool simulated = results.at(0).is_virtual;
  Table table = {{{"", "on paper", simulated ? "simulated" : "measured", "found in"}}};
  for (const LabResult& result : results) {
    for (const FactResult& fact : result.facts) {
      // What one lab only read, a later one may measure.
      auto row = std::find_if(table.rows.begin(), table.rows.end(), [&](const auto& cells) {
        return cells[0] == fact.label && cells[2] == "-";
      });
      if (row == table.rows.end()) {
        row = table.rows.insert(row, {fact.label, "-", "", ""});
      }
      *row = {fact.label, fact.reported.empty() ? (*row)[1] : fact.reported, measured_text(fact),
              fmt::format("lab {}", result.lab.number)};
    }
  }
  return table;
}

Table comparison(const std::vector<std::vector<LabResult>>& groups) {
  Table table;
  // A row that only this GPU has goes under the one that was filled last.
  std::ptrdiff_t next_row = 0;
  const auto set = [&](const std::string& label, std::size_t group, const std::string& text) {
    auto row = std::find_if(table.rows.begin(), table.rows.end(),
                            [&](const auto& cells) { return cells[0] == label; });
    if (row == table.rows.end()) {
      row = table.rows.emplace(table.rows.begin() + next_row, groups.size() + 1, "-");
      row->front() = label;
    }
    next_row = row - table.rows.begin() + 1;
    row->at(group + 1) = text;
  };
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const LabResult& first = groups[group][0];
    set("", group, first.gpu_label());
    set("figures are", group, first.is_virtual ? "simulated" : "measured");
    for (const LabResult& result : groups[group]) {
      for (const FactResult& fact : result.facts) {
        if (fact.measured.has_value) {
          set(fact.label, group, measured_text(fact));
        }
      }
    }
  }
  for (std::size_t group = 0; group < groups.size(); ++group) {
    next_row = static_cast<std::ptrdiff_t>(table.rows.size());
    for (const LabResult& result : groups[group]) {
      set(result.lab.id, group, name_of(result.status()));
    }
  }
  return table;
}

int exit_status(const std::vector<LabResult>& results) {
  Status worst = Status::kSkip;
  for (const LabResult& result : results) {
    worst = std::max(worst, result.status());
  }
  if (worst == Status::kError) {
    return kExitMachine;
  }
  return worst <= Status::kPass ? kExitPassed : kExitNotPassed;
}

Json to_json(const std::vector<LabResult>& results) {
  Json labs = Json::array();
  for (const LabResult& result : results) {
    labs.push(lab_json(result));
  }
  Json gpus = Json::array();
  for (const std::vector<LabResult>& group : group_by_origin(results)) {
    gpus.push(
        Json::object({{"device", device_json(group[0])}, {"measured", measured_json(group)}}));
  }
  return Json::object({{"format", kFormat},
                       {"device", gpus.at(0)["device"]},
                       {"labs", labs},
                       {"measured", gpus.at(0)["measured"]},
                       {"gpus", gpus}});
}

}  // namespace warplab
