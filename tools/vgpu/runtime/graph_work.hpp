// The work of a graph's nodes: from the program's parameters, and into tasks.
// Each function ends the call if the work could not be done.
#pragma once

#include "vgpu/runtime/context.hpp"

namespace warplab::vgpu {

cudaGraphNode_t add_node(Context& context, Graph& graph, const cudaGraphNode_t* dependencies,
                         size_t count, NodeWork work);

// Gives a node other parameters of the same type.
void change_node(Context& context, GraphNode& node, NodeWork work);

Task copy_task(const cudaMemcpy3DParms& copy);
Task fill_task(const cudaMemsetParams& fill);
Task host_task(const cudaHostNodeParams& function);

// The copy that `queue` asks of the runtime, which is checked but not queued.
cudaMemcpy3DParms planned_copy(FunctionRef<cudaError_t()> queue);

MemoryAllocation allocation_work(Context& context, size_t bytes);
MemoryFree free_work(Context& context, const Graph& graph, const void* pointer);

// Notes what a launch of `exec` allocates and frees.
void apply_memory_nodes(Context& context, const GraphExec& exec);

void launch_graph(Context& context, GraphExec& exec, Stream& stream);

}  // namespace warplab::vgpu
