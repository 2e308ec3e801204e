#include "vgpu/runtime/graph_work.hpp"

#include <algorithm>

#include "vgpu/runtime/capture.hpp"

namespace warplab::vgpu {
namespace {

// While it is set, the calls that copy and fill leave their task here.
thread_local Task* planned_task = nullptr;

// A node's parameters are checked by the very call that would do its work in a stream.
Task planned_transfer(FunctionRef<cudaError_t()> queue) {
  Task task;
  planned_task = &task;
  const cudaError_t status = queue();
  planned_task = nullptr;
  if (status != cudaSuccess) {
    throw CallError{status, "", "", CallError::Severity::kSilent};  // That call has said why.
  }
  require(task.transfer.has_value(), "a node must copy or fill at least one byte");
  return task;
}

void* address_of(const Transfer::End& end) {
  return end.allocation == nullptr
             ? end.bytes
             : bit_cast<void*>(end.allocation->address + (end.bytes - end.allocation->bytes));
}

cudaMemcpy3DParms copy_of_transfer(const Transfer& transfer) {
  const auto pitched = [&](const Transfer::End& end) {
    const U64 pitch = std::max(end.row_pitch_bytes, transfer.row_bytes);
    return cudaPitchedPtr{address_of(end), pitch, transfer.row_bytes,
                          transfer.slices > 1 ? end.slice_pitch_bytes / pitch : transfer.rows};
  };
  const Transfer::End from = transfer.from.value_or(transfer.to);
  cudaMemcpy3DParms copy = {};
  copy.srcPtr = pitched(from);
  copy.dstPtr = pitched(transfer.to);
  copy.extent = {transfer.row_bytes, transfer.rows, transfer.slices};
  copy.kind =
      static_cast<cudaMemcpyKind>((from.is_on_device() ? cudaMemcpyDeviceToHost : 0) +
                                  (transfer.to.is_on_device() ? cudaMemcpyHostToDevice : 0));
  return copy;
}

// A node fills rows, so slices with gaps between them take a node each.
void capture_fill(Context& context, const Stream& stream, const Transfer& fill) {
  const bool has_gaps = fill.to.slice_pitch_bytes != fill.to.row_pitch_bytes * fill.rows;
  for (U64 z = 0; z < (has_gaps ? fill.slices : 1); ++z) {
    capture_node(
        context, stream,
        cudaMemsetParams{static_cast<char*>(address_of(fill.to)) + (z * fill.to.slice_pitch_bytes),
                         fill.to.row_pitch_bytes, static_cast<std::uint8_t>(fill.value), 1,
                         fill.row_bytes, fill.rows * (has_gaps ? 1 : fill.slices)});
  }
}

}  // namespace

cudaGraphNode_t add_node(Context& context, Graph& graph, const cudaGraphNode_t* dependencies,
                         size_t count, NodeWork work) {
  GraphNode& node = graph.add(std::move(work), context.graphs.nodes(graph, dependencies, count));
  node.origin = context.checks ? std::make_shared<CallSite>(CallSite::here()) : nullptr;
  return node.handle();
}

void change_node(Context& context, GraphNode& node, NodeWork work) {
  require(work.index() == node.work.index(), "the node is of another type");
  if (auto* kernel = std::get_if<KernelCall>(&work)) {
    kernel->is_cooperative = node.as<KernelCall>().is_cooperative;
    kernel->priority = node.as<KernelCall>().priority;
    launch_task(context, *kernel);
  }
  node.work = std::move(work);
}

Task copy_task(const cudaMemcpy3DParms& copy) {
  const auto is_plain = [](cudaArray_t array, const cudaPos& at) {
    return array == nullptr && at.x == 0 && at.y == 0 && at.z == 0;
  };
  // One row may be longer than any pitch.
  const bool is_one_row = copy.extent.height == 1 && copy.extent.depth == 1 &&
                          is_plain(copy.srcArray, copy.srcPos) &&
                          is_plain(copy.dstArray, copy.dstPos);
  return planned_transfer([&] {
    return is_one_row ? cudaMemcpyAsync(copy.dstPtr.ptr, copy.srcPtr.ptr, copy.extent.width,
                                        copy.kind, nullptr)
                      : cudaMemcpy3DAsync(&copy, nullptr);
  });
}

Task fill_task(const cudaMemsetParams& fill) {
  require(is_one_of(fill.elementSize, 1U, 2U, 4U), "an element must have 1, 2 or 4 bytes");
  require(bit_cast<U64>(fill.dst) % fill.elementSize == 0,
          "the destination is not aligned to the size of an element");
  require(fill.width <= kMaxHostBytes, "the width is too large");
  const size_t row_bytes = fill.width * fill.elementSize;
  require(fill.height <= 1 || fill.pitch >= row_bytes, "a row is wider than its pitch");
  Task task = planned_transfer([&] {
    const auto value = static_cast<int>(fill.value);
    return fill.height == 1
               ? cudaMemsetAsync(fill.dst, value, row_bytes, nullptr)
               : cudaMemset2DAsync(fill.dst, fill.pitch, value, row_bytes, fill.height, nullptr);
  });
  if (task.transfer && fill.value != 0) {
    task.transfer->value = static_cast<int>(fill.value);
    task.transfer->value_bytes = fill.elementSize;
  }
  return task;
}

Task host_task(const cudaHostNodeParams& function) {
  require(function.fn != nullptr, "the function is null");
  Task task;
  const auto run = [function](int status) {
    if (status == cudaSuccess) {
      function.fn(function.userData);
    }
  };
  task.callback = {run, function.userData};
  return task;
}

cudaMemcpy3DParms planned_copy(FunctionRef<cudaError_t()> queue) {
  return copy_of_transfer(
      *planned_transfer(queue).transfer);  // NOLINT(bugprone-unchecked-optional-access)
}

bool divert_transfer(Context& context, cudaStream_t handle, Task& task) {
  if (planned_task != nullptr) {
    *planned_task = std::move(task);
    return true;
  }
  const Stream& stream = context.find_stream(handle);
  if (!task.transfer || !is_capturing(context, stream)) {
    return false;
  }
  if (task.transfer->from) {
    capture_node(context, stream, copy_of_transfer(*task.transfer));
  } else {
    capture_fill(context, stream, *task.transfer);
  }
  return true;
}

}  // namespace warplab::vgpu
