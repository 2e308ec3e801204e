#include "vgpu/runtime/system_calls.hpp"

#include "vgpu/runtime/context.hpp"

namespace warplab::vgpu {

void open_watched_pages(U64 address, std::size_t bytes, bool writes) {
  if (Context* context = Context::existing(); context != nullptr && context->host_checks) {
    context->host_checks->pages.take_system_call(address, bytes, writes);
  }
}

}  // namespace warplab::vgpu
