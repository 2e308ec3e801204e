// Copying memory, and finding the variables to copy to and from.
#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"
#include "vgpu/runtime/direction.hpp"
#include "vgpu/runtime/regions.hpp"

using namespace warplab::vgpu;

void warplab::vgpu::copy_region(Context& context, const Region& to, const Region& from,
                                const cudaExtent& box, cudaMemcpyKind kind, Queue queue) {
  require(bit_cast<unsigned>(kind) <= cudaMemcpyDefault, "the direction is no cudaMemcpyKind",
          cudaErrorInvalidMemcpyDirection);
  const Transfer::End target = locate(context, to, box, "destination");
  const Transfer::End source = locate(context, from, box, "source");
  check_direction(context, target, source, kind);
  // An H100 refuses every copy to or from what a kernel's malloc() gave, though it allows a fill.
  for (const Allocation* end : {target.allocation, source.allocation}) {
    require(end == nullptr || end->kind != Allocation::Kind::kHeap,
            "the host cannot copy memory from a kernel's malloc()");
  }

  const bool is_pageable = target.allocation == nullptr || source.allocation == nullptr;
  // Pageable memory is staged, so copied twice, and once by a single core of the host.
  constexpr double kStagingGbPerS = 8.6;
  const double bus = context.model.host_gb_per_s;
  double gb_per_s = is_pageable ? std::min(bus / 2, kStagingGbPerS) : bus;
  Task::CopyEngine copy_engine =
      target.is_on_device() ? Task::CopyEngine::kToDevice : Task::CopyEngine::kToHost;
  if (target.is_on_device() && source.is_on_device()) {
    copy_engine = Task::CopyEngine::kOnDevice;
    gb_per_s = context.model.dram_gb_per_s / 2;  // Each byte is read and written.
  }
  // Even cudaMemcpy does not wait for a copy that the host can see neither end of.
  const auto is_seen = [](const Allocation* end) { return end == nullptr || end->is_on_host(); };
  const bool waits = queue ? is_pageable : is_seen(target.allocation) || is_seen(source.allocation);
  submit_transfer(context, {box.width, box.height, box.depth, target, source, 0}, copy_engine,
                  gb_per_s, queue, waits);
}

namespace {

cudaError_t copy_rows(const Region& to, const Region& from, const cudaExtent& box,
                      cudaMemcpyKind kind, Queue queue) {
  return call_unless_empty(box, [&](Context& context) {
    const auto checked = [&](const Region& end) {
      const cudaPitchedPtr whole = {const_cast<void*>(end.start), end.row_pitch_bytes, 0, 0};
      check_pitches(whole, box);
      return part_of_pitched(whole, {}, box);
    };
    copy_region(context, checked(to), checked(from), box, kind, queue);
  });
}

cudaError_t copy_peer(void* to, int to_device, const void* from, int from_device, size_t size,
                      Queue queue) {
  return call_unless_empty({size, 1, 1}, [&](Context& context) {
    require_device(to_device);
    require_device(from_device);
    copy_region(context, {to, 0, 0}, {from, 0, 0}, {size, 1, 1}, cudaMemcpyDeviceToDevice, queue);
  });
}

const Allocation& variable(Context& context, const void* symbol) {
  const Allocation* allocation = context.modules.variable(symbol);
  require(allocation != nullptr, cudaErrorInvalidSymbol);
  return *allocation;
}

// `usual` is the direction of this copy when the other end is on the host.
cudaError_t copy_symbol(const void* symbol, const void* other, size_t size, size_t offset,
                        cudaMemcpyKind kind, cudaMemcpyKind usual, Queue queue) {
  return call_unless_empty({size, 1, 1}, [&](Context& context) {
    const Allocation& whole = variable(context, symbol);
    if (!fits_in(whole.size, offset, size)) {
      refuse(fmt::format("it copies {} from byte {} of `{}`, which has only {}",
                         warplab::counted(static_cast<long long>(size), "byte"), offset, whole.name,
                         warplab::with_commas(static_cast<long long>(whole.size))),
             "Check the size and the offset, which are both in bytes.");
    }
    if (kind != usual && kind < cudaMemcpyDeviceToDevice) {
      refuse("the direction puts the symbol on the host, but it is in device memory",
             "Leave the direction out.", cudaErrorInvalidMemcpyDirection);
    }
    const Region part = {bit_cast<const void*>(whole.address + offset), 0, 0};
    const Region rest = {other, 0, 0};
    const bool writes = usual == cudaMemcpyHostToDevice;
    copy_region(context, writes ? part : rest, writes ? rest : part, {size, 1, 1}, kind, queue);
  });
}

}  // namespace

cudaError_t cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind) {
  return copy_rows({to, 0, 0}, {from, 0, 0}, {size, 1, 1}, kind, std::nullopt);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_rows({to, 0, 0}, {from, 0, 0}, {size, 1, 1}, kind, stream);
}

cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rows({to, to_pitch, 0}, {from, from_pitch, 0}, {width, height, 1}, kind,
                   std::nullopt);
}

cudaError_t cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy_rows({to, to_pitch, 0}, {from, from_pitch, 0}, {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           size_t size) {
  return copy_peer(to, to_device, from, from_device, size, std::nullopt);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                size_t size, cudaStream_t stream) {
  return copy_peer(to, to_device, from, from_device, size, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
  return copy_symbol(symbol, from, size, offset, kind, cudaMemcpyHostToDevice, std::nullopt);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(symbol, from, size, offset, kind, cudaMemcpyHostToDevice, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
  return copy_symbol(symbol, to, size, offset, kind, cudaMemcpyDeviceToHost, std::nullopt);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_symbol(symbol, to, size, offset, kind, cudaMemcpyDeviceToHost, stream);
}

cudaError_t cudaGetSymbolAddress(void** address, const void* symbol) {
  return answer<call>(address, [&](Context& context) {
    return bit_cast<void*>(variable(context, symbol).address);
  });
}

cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol) {
  return answer<call>(size, [&](Context& context) { return variable(context, symbol).size; });
}
