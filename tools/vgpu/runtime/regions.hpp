// What copies and fills share.
#pragma once

#include <optional>

#include "vgpu/runtime/context.hpp"

namespace warplab::vgpu {

struct Region {
  const void* start;
  size_t row_pitch_bytes;
  size_t slice_pitch_bytes;
};

// No stream means that the call waits, as cudaMemcpy does.
using Queue = std::optional<cudaStream_t>;

inline bool is_empty(const cudaExtent& box) {
  return box.width == 0 || box.height == 0 || box.depth == 0;
}

inline bool fits_in(U64 size, U64 offset, U64 count) {
  return offset <= size && count <= size - offset;
}

// Runs a copy or a fill. One of no bytes succeeds, whatever its arguments and the GPU's state.
inline cudaError_t call_unless_empty(const cudaExtent& box, FunctionRef<void(Context&)> body) {
  return is_empty(box) ? cudaSuccess : call(body);
}

// Ends the call unless `box`, which is not empty, fits there. `side` is "source" or
// "destination".
Transfer::End locate(Context& context, const Region& region, const cudaExtent& box,
                     const char* side);

// Ends the call unless the rows and slices of `box`, whose width is in bytes, fit at `at`. A pitch
// or a height of 0 sets no limit.
Region part_of_pitched(const cudaPitchedPtr& whole, const cudaPos& at, const cudaExtent& box);

// What NVIDIA's runtime checks first, with a code of its own. The width may be in elements.
void check_pitches(const cudaPitchedPtr& whole, const cudaExtent& box);

// In copy_api.cpp.
void copy_region(Context& context, const Region& to, const Region& from, const cudaExtent& box,
                 cudaMemcpyKind kind, Queue queue);

void submit_transfer(Context& context, const Transfer& transfer, Task::CopyEngine copy_engine,
                     double gb_per_s, Queue queue, bool waits);

}  // namespace warplab::vgpu
