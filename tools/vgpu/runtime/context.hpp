// The one virtual GPU of this process, and the frame that every call to the runtime API runs in.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <type_traits>

#include "support/function_ref.hpp"
#include "vgpu/check/checks.hpp"
#include "vgpu/check/report_file.hpp"
#include "vgpu/engine/streams.hpp"
#include "vgpu/profile/profiler.hpp"
#include "vgpu/runtime/call_error.hpp"
#include "vgpu/runtime/graph.hpp"
#include "vgpu/runtime/host_checks.hpp"
#include "vgpu/runtime/host_thread.hpp"
#include "vgpu/runtime/modules.hpp"
#include "vgpu/runtime/resources.hpp"
#include "vgpu/runtime/stream_state.hpp"

namespace warplab::vgpu {

// What a handle stands for.
template <typename Map>
const typename Map::mapped_type& entry_of(const Map& map, typename Map::key_type handle,
                                          const char* reason,
                                          cudaError_t otherwise = cudaErrorInvalidResourceHandle) {
  const auto found = map.find(handle);
  require(found != map.end(), reason, otherwise);
  return found->second;
}

// For a result that the caller need not ask for.
template <typename T>
void give_if_wanted(T* result, const std::common_type_t<T>& value) {
  if (result != nullptr) {
    *result = value;
  }
}

// A program that asks for more of the host's memory is refused.
constexpr U64 kMaxHostBytes = U64{1} << 40U;

class Context {
 public:
  // Made on first use from the WARPLAB_VGPU_* variables, and never destroyed: a program's own
  // destructors may still call the runtime while it exits.
  static Context& get();
  static Context* existing();  // Null before that.

  std::recursive_mutex mutex;
  const Model model;
  const cudaDeviceProp properties;
  DeviceState device;
  std::unique_ptr<Checks> checks;           // Null if they are off.
  std::unique_ptr<HostChecks> host_checks;  // Likewise.
  Ranges* ranges = nullptr;                 // Null unless there is an account to write.
  Modules modules;
  std::map<const void*, std::unique_ptr<Event>> events;
  std::map<U32, StreamState> stream_states;        // By the stream's number.
  std::vector<std::shared_ptr<Capture>> captures;  // That have not ended.
  HostThread host_thread{*this};
  Graphs graphs;
  Resources resources;
  U64 launches = 0;
  cudaError_t sticky = cudaSuccess;  // After a kernel's fault, all work fails with this.

  const Engine& engine() const { return *engine_; }
  Streams& streams() { return *streams_; }
  Stream& find_stream(cudaStream_t handle);
  Stream& stream(cudaStream_t handle);  // For work that cannot be captured into a graph.
  StreamState& state_of(const Stream& stream) { return stream_states[stream.number]; }
  Event& event(cudaEvent_t handle) const {
    return *entry_of(events, handle, "the event was never created, or has been destroyed");
  }

  // Waits for `task`, or for everything, and then writes out what kernels have printed.
  void wait_for(const TaskPointer& task);
  void wait_for_all();

  // Ends a query with "not ready", or else as a wait ends.
  void answer_query(bool is_done);

  void take_fault(const KernelFault& fault);
  void reset();
  U64 resets() const { return resets_; }

  // Ends the call if the device was reset after a fault.
  void require_available() const;

  // Prints the findings that are new.
  void flush_findings() const;

  // Writes the last findings, the report and the summary. With --strict it may end the process.
  enum class Ending : std::uint8_t { kExit, kCrash, kStop };
  void close(Ending ending);

 private:
  Context();
  void start_engine();
  void flush_printed();
  void write_report() const;
  void write_profile() const;
  static void finish_at_exit();

  const std::string engine_name_;
  const EngineOptions options_;
  const bool is_strict_;
  U64 resets_ = 0;
  std::string last_summary_;
  U64 reused_timings_ = 0;  // By the engines before the last reset.
  ReportFile* report_ = nullptr;
  Profiler* profiler_ = nullptr;
  std::string profile_path_;
  std::unique_ptr<Engine> engine_;
  std::unique_ptr<Streams> streams_;
  std::map<std::thread::id, Stream*> thread_streams_;
};

// Runs the body of a call, and turns what it throws into the call's result and the last error.
// A query works even after a kernel's fault; other calls do not.
cudaError_t call(FunctionRef<void(Context&)> body);
cudaError_t query(FunctionRef<void(Context&)> body);

// For the library's own work, at any time and on any thread.
void internal_call(FunctionRef<void(Context&)> body);

// The result of a call that is wrong whatever the GPU's state.
cudaError_t failed_call(const char* reason, cudaError_t status = cudaErrorInvalidValue);

// Whether this thread is in a call.
bool is_in_call();

// Within a call: lets other threads make calls and run the program's code while `wait` runs.
void leave_call_for(Context& context, FunctionRef<void()> wait);

// For as long as one exists, this thread's calls take stream 0 for cudaStreamPerThread.
class PerThreadDefaultStream {
 public:
  PerThreadDefaultStream();
  PerThreadDefaultStream(const PerThreadDefaultStream&) = delete;
  PerThreadDefaultStream& operator=(const PerThreadDefaultStream&) = delete;
  ~PerThreadDefaultStream();
};

// A call or a query that stores what `get` returns in `result`, which must not be null.
template <auto kRun, typename T, typename Get>
cudaError_t answer(T* result, const Get& get) {
  return kRun([&](Context& context) {
    require_result(result);
    *result = get(context);
  });
}

cudaError_t& last_error();
std::atomic<int>& failed_calls();  // Of all threads.

// Writes to standard error.
void say(const std::string& message);

// Says why, and ends the process: there is no right answer to go on with.
[[noreturn]] void stop(const std::string& why);

// Stops because `name` is supported, but not with `feature`.
[[noreturn]] void lacks(const std::string& name, const std::string& feature);

}  // namespace warplab::vgpu
