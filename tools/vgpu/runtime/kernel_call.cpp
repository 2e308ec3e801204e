#include "vgpu/runtime/kernel_call.hpp"

#include <fmt/core.h>

#include <cstring>

#include "support/text.hpp"
#include "vgpu/runtime/context.hpp"

namespace warplab::vgpu {
namespace {

constexpr cudaError_t kBadShape =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
constexpr cudaError_t kNoKernel =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction;

// Its size, and the counter of grid.sync(), which needs no reset between launches.
constexpr U64 kGridWorkspaceBytes = 8;

int static_shared_bytes(const Kernel& kernel) {
  return static_cast<int>(kernel.program->static_shared_bytes);
}

void check_threads(const Extent& block, int limit) {
  // In floating point, because three dimensions may overflow 64 bits.
  if (1.0 * block.size[0] * block.size[1] * block.size[2] <= limit) {
    return;
  }
  const std::string shape =
      block.count() == block.size[0]
          ? ""
          : fmt::format(" ({} x {} x {})", block.size[0], block.size[1], block.size[2]);
  refuse(fmt::format("{} threads in a block{}; the limit is {}",
                     with_commas(static_cast<long long>(block.count())), shape, with_commas(limit)),
         "Use more blocks of fewer threads: <<<(n + 255) / 256, 256>>>. The number of blocks comes "
         "first.",
         kBadShape);
}

void check_extent(const Extent& extent, const int* limits, const char* whole, const char* part) {
  for (std::size_t axis = 0; axis < extent.size.size(); ++axis) {
    const U32 size = extent.size[axis];
    if (size == 0) {
      refuse(fmt::format("the {} is empty: it has 0 {} in {}", whole, part, "xyz"[axis]),
             "Round a division up, as in (n + threads - 1) / threads, and launch nothing if n is "
             "0. An unused dimension is 1.",
             kBadShape);
    }
    if (size > static_cast<U32>(limits[axis])) {
      refuse(fmt::format("{} {} in the {}'s {} dimension; the limit is {}", with_commas(size), part,
                         whole, "xyz"[axis], with_commas(limits[axis])),
             "Use another dimension, or let each thread loop over several elements.", kBadShape);
    }
  }
}

void check_cooperative(const Context& context, const Launch& launch, int blocks_per_sm) {
  if (context.properties.cooperativeLaunch == 0) {
    refuse("a cooperative launch needs compute capability 6.0", "Use one launch for each phase.",
           cudaErrorNotSupported);
  }
  const long long most = static_cast<long long>(blocks_per_sm) * context.model.sm_count;
  if (launch.grid.count() > static_cast<U64>(most)) {
    refuse(fmt::format("all {} of a cooperative launch must be resident at once, and only {} fit",
                       counted(static_cast<long long>(launch.grid.count()), "block"),
                       with_commas(most)),
           "Launch at most the number of SMs times cudaOccupancyMaxActiveBlocksPerMultiprocessor, "
           "and let each thread loop over several elements.",
           cudaErrorCooperativeLaunchTooLarge);
  }
}

// Ends the call unless the GPU can run the launch.
Occupancy checked_occupancy(const Context& context, const Kernel& kernel, const Launch& launch,
                            const KernelCall& call) {
  const size_t shared_bytes = call.shared_bytes;
  const cudaDeviceProp& limits = context.properties;
  check_threads(launch.block, limits.maxThreadsPerBlock);
  check_extent(launch.grid, limits.maxGridSize, "grid", "blocks");
  check_extent(launch.block, limits.maxThreadsDim, "block", "threads");
  const auto threads = static_cast<int>(launch.block.count());
  if (kernel.max_threads != 0 && threads > kernel.max_threads) {
    refuse(fmt::format("{} threads in a block; the kernel's __launch_bounds__ allow {}",
                       with_commas(threads), with_commas(kernel.max_threads)),
           "Use smaller blocks, or raise the bound.");
  }
  if (call.is_cooperative) {
    check_cooperative(context, launch,
                      shared_fits(context, kernel, shared_bytes)
                          ? occupancy_of(context, kernel, threads, shared_bytes).blocks()
                          : 0);
  }
  if (!shared_fits(context, kernel, shared_bytes)) {
    const U64 wanted = shared_bytes + kernel.program->static_shared_bytes;
    const long long most = max_dynamic_shared(context, kernel) + static_shared_bytes(kernel);
    const long long opt_in = max_shared_per_block(*context.model.architecture, true);
    refuse(fmt::format("{} bytes of shared memory in a block; the limit is {}",
                       with_commas(static_cast<long long>(wanted)), with_commas(most)),
           "The third launch argument is in bytes, and for one block. Use smaller tiles" +
               (opt_in > most
                    ? ", or allow up to " + with_commas(opt_in) + " with cudaFuncSetAttribute."
                    : "."));
  }
  const Occupancy resident = occupancy_of(context, kernel, threads, shared_bytes);
  if (resident.blocks() == 0) {
    refuse(resident.by_registers == 0
               ? fmt::format("{} threads of {} registers each are more than a block may have",
                             with_commas(threads), kernel.registers)
               : "a block needs more than an SM has",
           "Use smaller blocks, or limit the registers with __launch_bounds__.",
           cudaErrorLaunchOutOfResources);
  }
  return resident;
}

// A managed allocation comes to the GPU with the first launch that has a pointer to it. From Pascal
// on it comes by page faults, which on an H100 reach a sixth of the bus's bandwidth.
double migration_microseconds(Context& context, const Launch& launch) {
  const Model& model = context.model;
  U64 bytes = 0;
  for (std::size_t at = 0; at + sizeof(U64) <= launch.parameters.size(); at += sizeof(U64)) {
    U64 address = 0;
    std::memcpy(&address, &launch.parameters[at], sizeof(address));
    const Allocation* allocation = context.device.memory.find(address, 1);
    if (allocation != nullptr && allocation->kind == Allocation::Kind::kManaged &&
        context.resources.migrated.insert(allocation->physical).second) {
      bytes += allocation->size;
    }
  }
  const double gb_per_s = model.host_gb_per_s / (model.major >= 6 ? 6 : 1);
  return model.integrated ? 0 : static_cast<double>(bytes) / gb_per_s / 1e3;
}

}  // namespace

Kernel& kernel_of(Context& context, const void* function) {
  require(function != nullptr, "the kernel is a null pointer", cudaErrorInvalidDeviceFunction);
  Kernel* kernel = context.modules.kernel(function, context.engine());
  require(kernel != nullptr, "the function is no __global__ kernel", kNoKernel);
  return *kernel;
}

const std::vector<Slot>& parameters_of(const Kernel& kernel) {
  return kernel.program->routines.at(kernel.program->kernel).parameters;
}

int max_dynamic_shared(const Context& context, const Kernel& kernel) {
  return kernel.max_dynamic_shared_bytes.value_or(
      max_shared_per_block(*context.model.architecture, false) - static_shared_bytes(kernel));
}

bool shared_fits(const Context& context, const Kernel& kernel, size_t dynamic_bytes) {
  const int most = max_dynamic_shared(context, kernel);
  return most >= 0 && dynamic_bytes <= static_cast<size_t>(most);
}

Occupancy occupancy_of(const Context& context, const Kernel& kernel, int threads,
                       size_t dynamic_bytes) {
  return occupancy(*context.model.architecture,
                   {threads, kernel.registers,
                    static_shared_bytes(kernel) + static_cast<long long>(dynamic_bytes)});
}

KernelCall with_arguments(Context& context, KernelCall call, void** arguments) {
  launch_task(context, call);
  const Kernel& kernel = kernel_of(context, call.function);
  const std::vector<Slot>& slots = parameters_of(kernel);
  require(arguments != nullptr || slots.empty(), "the pointer to the kernel's arguments is null");
  call.parameters.assign(kernel.program->parameter_bytes, 0);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    require(arguments[i] != nullptr, "the pointer to one of the kernel's arguments is null");
    std::memcpy(call.parameters.data() + slots[i].offset, arguments[i], slots[i].size);
  }
  return call;
}

Task launch_task(Context& context, const KernelCall& call) {
  const Kernel& kernel = kernel_of(context, call.function);
  Task task;
  task.grid = std::make_unique<Grid>();
  task.grid->priority = call.priority.value_or(0);
  task.grid->is_cooperative = call.is_cooperative;
  Launch& launch = task.grid->launch;
  launch.program = kernel.program.get();
  launch.device = &context.device;
  launch.grid = {{call.grid.x, call.grid.y, call.grid.z}};
  launch.block = {{call.block.x, call.block.y, call.block.z}};
  launch.dynamic_shared_bytes = static_cast<U32>(call.shared_bytes);
  launch.parameters = call.parameters;
  try {
    task.grid->occupancy = checked_occupancy(context, kernel, launch, call);
  } catch (CallError& error) {
    error.kernel = launch.kernel_name();
    throw;
  }
  return task;
}

TaskPointer submit(Context& context, Stream& stream, Task task) {
  if (task.grid) {
    task.grid->launch.id = ++context.launches;
    task.grid->migration_microseconds = migration_microseconds(context, task.grid->launch);
    context.resources.library_use.add(*task.grid->launch.program);
  }
  if (task.grid && task.grid->is_cooperative) {
    U64& workspace = context.state_of(stream).grid_workspace;
    if (workspace == 0) {
      const Allocation* allocation = context.device.memory.allocate(
          Allocation::Kind::kVariable, kGridWorkspaceBytes, 1, "the workspace of grid.sync()");
      require(allocation != nullptr, cudaErrorMemoryAllocation);
      workspace = allocation->address;
    }
    task.grid->launch.grid_workspace = workspace;
  }
  return context.streams().submit(stream, std::move(task));
}

}  // namespace warplab::vgpu
