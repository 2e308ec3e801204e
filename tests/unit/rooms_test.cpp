// The folders of tools/ depend on each other in one direction, as docs/architecture.md lists them.
#include <gtest/gtest.h>

#include <algorithm>

#include "course/given_files.hpp"
#include "helpers/bench.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

TEST(Rooms, AFolderIncludesOnlyThoseBeforeIt) {
  const std::vector<std::string> order = {
      "support",   "hardware",        "pictures",      "judge",        "explain",
      "course",    "doctor",          "run",           "report",       "author",
      "website",   "grade/intake",    "grade/records", "grade/marks",  "grade/sandbox",
      "grade/run", "grade/gradebook", "grade/results", "grade/export", "cli"};
  const auto room_of = [&](const std::string& file) {
    return std::find_if(order.begin(), order.end(),
                        [&](const std::string& room) { return starts_with(file, room + "/"); });
  };
  int includes = 0;
  for (const std::string& file : list_tree(in_course("tools"))) {
    if (room_of(file) == order.end() || !(is_header(file) || is_compiled(file))) {
      continue;
    }
    for (const std::string& header : includes_in(read_text(in_course("tools/" + file)))) {
      if (room_of(header) != order.end()) {
        ++includes;
        EXPECT_TRUE(room_of(header) <= room_of(file)) << file << " includes " << header;
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace warplab
