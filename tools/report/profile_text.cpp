#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/profile_report.hpp"
#include "run/lab_profile.hpp"
#include "support/paths.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostKernelsShown = 8;
constexpr std::size_t kCostliestLines = 3;

std::string share_text(double share) { return fmt::format("{:.0f}%", 100 * share); }

std::string time_text(double microseconds) {
  return microseconds < 1e3   ? fmt::format("{:.1f} us", microseconds)
         : microseconds < 1e6 ? fmt::format("{:.2f} ms", microseconds / 1e3)
                              : fmt::format("{:.2f} s", microseconds / 1e6);
}

// "32 x 8 threads"
std::string extent_text(const Json& extent, const std::string& noun) {
  std::vector<std::string> sizes;
  for (const Json& size : extent.items()) {
    sizes.push_back(with_commas(size.wide_integer()));
  }
  while (sizes.size() > 1 && sizes.back() == "1") {
    sizes.pop_back();
  }
  return join(sizes, " x ") + " " + noun + (sizes.size() == 1 && sizes[0] == "1" ? "" : "s");
}

std::string row(const char* label, const std::string& text) {
  return hang(fmt::format("  {:<11}", label), printable(text));
}

std::string launch_row(const Json& launch) {
  const long long count = launch["count"].wide_integer();
  const std::string shape =
      extent_text(launch["grid"], "block") + " of " + extent_text(launch["block"], "thread");
  if (launch["is_mixed"].boolean()) {
    return row("Launches", fmt::format("{} that differ, so figures are means. The longest has {}",
                                       with_commas(count), shape));
  }
  return count == 1 ? row("Launch", shape)
                    : row("Launches", fmt::format("{}, each of {}", with_commas(count), shape));
}

std::string occupancy_text(const Json& launch) {
  const double theoretical = launch["theoretical_occupancy"].number();
  const std::string limit = launch["occupancy_limit"].text();
  const std::string limited_by = limit == "shared"      ? " (limited by shared memory)"
                                 : limit == "registers" ? " (limited by registers)"
                                 : limit == "blocks"    ? " (limited by blocks an SM)"
                                                        : " (limited by the block's size)";
  return fmt::format("{} theoretical{}, ~{} achieved, in {:.{}f} waves", share_text(theoretical),
                     theoretical < 1 ? limited_by : "",
                     share_text(launch["achieved_occupancy"].number()), launch["waves"].number(),
                     launch["waves"].number() < 0.01 ? 4 : 2);
}

std::string memory_rows(const Json& launch) {
  const auto count = [&](const std::string& key) {
    return with_commas(launch[key].wide_integer());
  };
  std::string text;
  for (const auto& kind :
       {std::make_pair("Loads", "global_load_"), std::make_pair("Stores", "global_store_")}) {
    const std::string prefix = kind.second;
    if (launch[prefix + "requests"].wide_integer() != 0) {
      text += row(kind.first,
                  fmt::format("{}, {} (ideal {})",
                              counted(launch[prefix + "requests"].wide_integer(), "global request"),
                              counted(launch[prefix + "sectors"].wide_integer(), "sector"),
                              count(prefix + "sectors_ideal")));
    }
  }
  if (launch["shared_wavefronts"].wide_integer() != 0) {
    text += row("Shared", fmt::format("{} wavefronts (ideal {})", count("shared_wavefronts"),
                                      count("shared_wavefronts_ideal")));
  }
  return text;
}

// The longest first, without the cycles in which a warp issues.
std::vector<std::string> stall_reasons(const Json& stalls) {
  std::vector<std::string> reasons = stalls.keys();
  reasons.erase(std::remove(reasons.begin(), reasons.end(), "selected"), reasons.end());
  stable_sort(reasons, [&](const std::string& a, const std::string& b) {
    return stalls[a].number() > stalls[b].number();
  });
  return reasons;
}

std::string stalls_row(const Json& stalls) {
  constexpr std::size_t kMostReasons = 3;
  std::vector<std::string> parts;
  for (const std::string& reason : stall_reasons(stalls)) {
    if (parts.size() < kMostReasons && stalls[reason].number() >= 0.005) {
      parts.push_back(fmt::format("~{} {}", share_text(stalls[reason].number()), reason));
    }
  }
  return parts.empty() ? "" : row("Stalls", join(parts, ", "));
}

// "line 14", with its file unless that is the kernel's only one.
std::string place_text(const Json& place, const std::set<std::string>& files) {
  const int line = place["line"].integer();
  const std::string file = place["file"].text();
  if (line == 0) {
    return "code without lines";
  }
  return files.size() == 1 && files.count(file) != 0 ? fmt::format("line {}", line)
                                                     : fmt::format("{}:{}", base_name(file), line);
}

std::string lines_text(std::vector<Json> lines, const std::set<std::string>& files) {
  stable_sort(lines, [](const Json& a, const Json& b) {
    return a["share_of_cycles"].number() > b["share_of_cycles"].number();
  });
  lines.resize(std::min(lines.size(), kCostliestLines));
  std::string text =
      fmt::format("  Costliest lines{}, by the warps' cycles that they cause\n",
                  files.size() == 1 ? " of " + printable(base_name(*files.begin())) : "");
  for (const Json& line : lines) {
    if (line["share_of_cycles"].number() < 0.005) {
      break;
    }
    const std::string shown =
        fmt::format("   {:>5} {}: {}", "~" + share_text(line["share_of_cycles"].number()),
                    place_text(line, files),
                    line["line"].integer() != 0 ? line["text"].text() : "functions of the toolkit");
    text +=
        printable(shown.size() > kTerminalColumns ? shown.substr(0, kTerminalColumns - 3) + "..."
                                                  : shown) +
        "\n";
  }
  return text;
}

std::string advice_text(const std::vector<Json>& advice, const std::set<std::string>& files) {
  std::string text = advice.empty() ? "  No advice: none of the usual faults costs it much.\n"
                                    : "  Advice, in order of estimated gain\n";
  for (std::size_t i = 0; i < advice.size(); ++i) {
    text += hang(fmt::format("    {}. ", i + 1),
                 printable(place_text(advice[i], files) + ": " + advice[i]["text"].text()));
  }
  return text;
}

std::string kernel_text(const Json& launch, double program_microseconds) {
  const std::vector<Json> lines = launch["lines"].items();
  std::set<std::string> files;
  for (const Json& line : lines) {
    if (line["line"].integer() != 0) {
      files.insert(line["file"].text());
    }
  }
  const double share = all_microseconds(launch) / program_microseconds;
  return wrap(printable(head(launch["kernel"].text(), 1, 3 * kTerminalColumns)), 0) +
         launch_row(launch) +
         row("Time",
             fmt::format(
                 "~{}{}{}", time_text(launch["microseconds"].number()),
                 launch["count"].wide_integer() > 1 ? " each" : "",
                 share < 1 ? fmt::format(", ~{} of all kernels' time", share_text(share)) : "")) +
         row("Bound by", launch["bound"]["text"].text()) +
         row("Occupancy", occupancy_text(launch)) + memory_rows(launch) +
         stalls_row(launch["stalls"]) + lines_text(lines, files) +
         advice_text(launch["advice"].items(), files);
}

// The longest, in the program's order. A lab launches a kernel that times itself in many ways, and
// one of those is enough.
std::vector<std::size_t> choose_launches(const std::vector<Json>& launches, bool is_of_lab) {
  const std::vector<std::size_t> order =
      stable_order(launches.size(), [&](std::size_t a, std::size_t b) {
        return all_microseconds(launches[a]) > all_microseconds(launches[b]);
      });
  std::vector<std::size_t> chosen;
  std::set<std::string> kernels;
  for (const std::size_t index : order) {
    const bool is_repeat = !kernels.insert(launches[index]["kernel"].text()).second;
    const bool is_left_out = is_repeat && is_of_lab && launches[index]["reads_clock"].boolean();
    if (!is_left_out && chosen.size() < kMostKernelsShown) {
      chosen.push_back(index);
    }
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace

std::string profile_text(const ProfileReport& report) {
  const std::vector<Json> launches = report.profile["launches"].items();
  if (launches.empty()) {
    return report.is_of_lab
               ? "\nNo kernel with a line of yours ran. Write one of the steps first.\n"
               : "\nNo kernel ran to its end.\n";
  }
  double microseconds = 0;
  for (const Json& launch : launches) {
    microseconds += all_microseconds(launch);
  }
  const std::vector<std::size_t> shown = choose_launches(launches, report.is_of_lab);
  std::string text;
  for (const std::size_t index : shown) {
    text += "\n" + kernel_text(launches[index], microseconds);
  }
  if (launches.size() > shown.size()) {
    text += fmt::format("\nThe page has {} more.\n", launches.size() - shown.size());
  }
  text +=
      "\n" + wrap(printable(fmt::format(
                      "All of this is of a virtual GPU, {}. Requests, sectors and wavefronts "
                      "are counted. What bounds a kernel and figures with ~ are estimated.{}",
                      report.profile["device"]["name"].text(),
                      report.nsight_commands.empty() ? "" : " For the same counters on hardware:")),
                  0);
  for (const std::string& command : report.nsight_commands) {
    text += "  " + printable(command) + "\n";
  }
  return text;
}

}  // namespace warplab
