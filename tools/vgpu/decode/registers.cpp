// PTX uses a new register for almost every result. Sharing rows keeps a warp in the host's cache.
// This is a linear scan over each register's span, from its first to its last live instruction.
#include <algorithm>
#include <limits>
#include <queue>

#include "support/sorting.hpp"
#include "vgpu/decode/flow.hpp"

namespace warplab::vgpu {
namespace {

struct LiveRange {
  int first = std::numeric_limits<int>::max();
  int last = -1;
  std::uint8_t rows = 1;
  std::vector<int> read_unwritten_in;  // Blocks that need the value from before them.
  std::vector<int> written_in;         // Blocks that replace it, in order.
  U32 row = 0;

  bool is_live_at_entry() const { return first == 0; }

  void include(int position) {
    first = std::min(first, position);
    last = std::max(last, position);
  }
};

// `starts` gets each block's first position, and the end.
std::vector<LiveRange> find_uses(const Flow& flow, std::vector<int>& starts) {
  std::vector<LiveRange> ranges(flow.registers);
  int position = 0;
  for (int block = 0; block < static_cast<int>(flow.blocks.size()); ++block) {
    starts.push_back(position++);
    for (const Instruction& instruction : flow.blocks[block].code) {
      const auto touch = [&](Value value) -> LiveRange& {
        LiveRange& range = ranges[value.row];
        range.include(position);
        range.rows = std::max(range.rows, value.rows);
        return range;
      };
      for_each_read(instruction, [&](Value value) {
        LiveRange& range = touch(value);
        if (range.written_in.empty() || range.written_in.back() != block) {
          range.read_unwritten_in.push_back(block);
        }
      });
      for_each_write(instruction, [&](Value value) {
        LiveRange& range = touch(value);
        if (!instruction.is_predicated()) {
          range.written_in.push_back(block);
        }
      });
      ++position;
    }
    ++position;
  }
  starts.push_back(position);
  return ranges;
}

// Walks back from each read to the writes that reach it.
void extend_across_blocks(const Flow& flow, const std::vector<int>& starts,
                          std::vector<LiveRange>& ranges) {
  std::vector<std::vector<int>> predecessors(flow.blocks.size());
  for (std::size_t block = 0; block < flow.blocks.size(); ++block) {
    for (const int next : flow.blocks[block].successors) {
      predecessors[next].push_back(static_cast<int>(block));
    }
  }
  std::vector<const LiveRange*> visited_by(flow.blocks.size());
  for (LiveRange& range : ranges) {
    std::vector<int>& pending = range.read_unwritten_in;
    while (!pending.empty()) {
      const int block = pending.back();
      pending.pop_back();
      if (visited_by[block] == &range) {
        continue;
      }
      visited_by[block] = &range;
      range.include(starts[block]);
      for (const int before : predecessors[block]) {
        range.include(starts[before + 1] - 1);
        if (!std::binary_search(range.written_in.begin(), range.written_in.end(), before)) {
          pending.push_back(before);
        }
      }
    }
  }
}

U32 scan(std::vector<LiveRange>& ranges) {
  const std::vector<std::size_t> order =
      stable_order(ranges.size(),
                   [&](std::size_t a, std::size_t b) { return ranges[a].first < ranges[b].first; });
  std::priority_queue<std::pair<int, std::size_t>> ending;  // The earliest end is on top.
  std::array<std::vector<U32>, 3> spare;                    // By width.
  U32 rows = 0;
  for (const std::size_t index : order) {
    LiveRange& range = ranges[index];
    for (; !ending.empty() && -ending.top().first < range.first; ending.pop()) {
      const LiveRange& ended = ranges[ending.top().second];
      spare[ended.rows].push_back(ended.row);
    }
    if (spare[range.rows].empty()) {
      spare[range.rows].push_back(rows);
      rows += range.rows;
    }
    range.row = spare[range.rows].back();
    spare[range.rows].pop_back();
    ending.emplace(-range.last, index);
  }
  return rows;
}

std::vector<LiveRange> find_live_ranges(const Flow& flow) {
  std::vector<int> starts;
  std::vector<LiveRange> ranges = find_uses(flow, starts);
  extend_across_blocks(flow, starts, ranges);
  return ranges;
}

}  // namespace

std::vector<U32> find_unset_registers(const Flow& flow) {
  const std::vector<LiveRange> ranges = find_live_ranges(flow);
  std::vector<U32> unset;
  for (U32 number = 0; number < ranges.size(); ++number) {
    if (ranges[number].is_live_at_entry()) {
      unset.push_back(number);
    }
  }
  return unset;
}

void mark_unread_results(Flow& flow) {
  std::vector<bool> is_read(flow.registers);
  for_each_instruction(flow, [&](const Instruction& instruction) {
    for_each_read(instruction, [&](Value value) { is_read[value.row] = true; });
  });
  for_each_instruction(flow, [&](Instruction& instruction) {
    instruction.has_unread_result = instruction.kind == Kind::kAtomic &&
                                    instruction.outputs.size() == 1 &&
                                    !is_read[instruction.outputs[0].row];
  });
}

void allocate_rows(Flow& flow, const std::vector<U32>& unset_registers, Routine& routine) {
  std::vector<LiveRange> ranges = find_live_ranges(flow);
  routine.rows = scan(ranges);
  for (const U32 number : unset_registers) {
    if (ranges[number].is_live_at_entry()) {
      routine.unset_rows.push_back(ranges[number].row);
    }
  }
  const auto rename = [&](Value& value) { value.row = ranges[value.row].row; };
  for_each_instruction(flow, [&](Instruction& instruction) {
    for_each_read(instruction, rename);
    for_each_write(instruction, rename);
  });
}

}  // namespace warplab::vgpu
