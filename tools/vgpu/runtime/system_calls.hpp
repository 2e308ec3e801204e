#pragma once

#include <cstddef>
#include <cstdint>

namespace warplab::vgpu {

// Stops watching the pages of a buffer that a system call is about to use.
void open_watched_pages(std::uint64_t address, std::size_t bytes, bool writes);

}  // namespace warplab::vgpu
