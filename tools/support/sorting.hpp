// A stable sort that is compiled once. Each use of std::stable_sort adds a tenth of a second to the
// first build.
#pragma once

#include <cstddef>
#include <vector>

#include "support/function_ref.hpp"

namespace warplab {

// The indices below `count`, sorted. Equal ones keep their order.
std::vector<std::size_t> stable_order(std::size_t count,
                                      FunctionRef<bool(std::size_t, std::size_t)> is_before);

template <typename Item, typename IsBefore>
void stable_sort(std::vector<Item>& items, const IsBefore& is_before) {
  const auto by_item = [&](std::size_t a, std::size_t b) { return is_before(items[a], items[b]); };
  std::vector<Item> sorted;
  sorted.reserve(items.size());
  for (const std::size_t index : stable_order(items.size(), by_item)) {
    sorted.push_back(std::move(items[index]));
  }
  items.swap(sorted);
}

}  // namespace warplab
