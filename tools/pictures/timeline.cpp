#include <algorithm>
#include <cmath>

#include "pictures/figures.hpp"
#include "pictures/timeline_layout.hpp"
#include "support/sorting.hpp"
#include "warplab/json.hpp"

namespace warplab {
namespace {

TimelineLayout lay_out(const Timeline& timeline) {
  std::vector<Timeline::Bar> bars;
  std::copy_if(timeline.bars.begin(), timeline.bars.end(), std::back_inserter(bars),
               [](const Timeline::Bar& bar) {
                 return std::isfinite(bar.end_cycle - bar.start_cycle) &&
                        bar.start_cycle <= bar.end_cycle;
               });
  stable_sort(bars, [](const auto& a, const auto& b) { return a.start_cycle < b.start_cycle; });

  TimelineLayout layout;
  layout.row_name = timeline.row_name;
  for (Timeline::Bar bar : bars) {
    bar.end_cycle -= bars.front().start_cycle;
    bar.start_cycle -= bars.front().start_cycle;
    layout.end_cycle = std::max(layout.end_cycle, bar.end_cycle);
    std::vector<TimelineLayout::Track>& tracks = layout.rows[bar.row];
    const auto free_track = std::find_if(tracks.begin(), tracks.end(), [&](const auto& track) {
      return track.back().end_cycle <= bar.start_cycle;
    });
    if (free_track == tracks.end()) {
      tracks.push_back({bar});
    } else {
      free_track->push_back(bar);
    }
  }
  return layout;
}

// A row is a process and a track is a thread, because events of one thread must not overlap.
// Ids start at 1: to Perfetto, 0 is the idle task.
std::string chrome_trace(const TimelineLayout& layout, double cycles_per_microsecond) {
  Json events = Json::array();
  const auto add_name = [&](const char* kind, int process, int thread, const std::string& name) {
    events.push(Json::object({{"ph", "M"},
                              {"name", kind},
                              {"pid", process},
                              {"tid", thread},
                              {"args", Json::object({{"name", name}})}}));
  };
  int process = 0;
  int thread = static_cast<int>(layout.rows.size());
  for (const auto& row : layout.rows) {
    add_name("process_name", ++process, 0, layout.row_name + " " + std::to_string(row.first));
    for (std::size_t track = 0; track < row.second.size(); ++track) {
      add_name("thread_name", process, ++thread, "place " + std::to_string(track));
      for (const Timeline::Bar& bar : row.second[track]) {
        // Whole nanoseconds, so that rounding cannot make neighbours overlap.
        const double start_ns = std::ceil(1000 * bar.start_cycle / cycles_per_microsecond);
        const double end_ns = std::floor(1000 * bar.end_cycle / cycles_per_microsecond);
        events.push(Json::object({{"ph", "X"},
                                  {"name", bar.label},
                                  {"pid", process},
                                  {"tid", thread},
                                  {"ts", start_ns / 1000},
                                  {"dur", std::max(0.0, end_ns - start_ns - 1) / 1000}}));
      }
    }
  }
  return Json::object({{"format", kFormat}, {"displayTimeUnit", "ns"}, {"traceEvents", events}})
      .compact();
}

}  // namespace

Picture draw(const Timeline& timeline) {
  const TimelineLayout layout = lay_out(timeline);
  return {timeline_text(layout), timeline_svg(layout),
          chrome_trace(layout, timeline.cycles_per_microsecond)};
}

}  // namespace warplab
