// The frame that every call to the runtime API runs in.
#include <algorithm>
#include <cmath>
#include <optional>

#include "vgpu/check/task_order.hpp"
#include "vgpu/runtime/context.hpp"
#include "vgpu/runtime/program_time.hpp"
#include "vgpu/runtime/signals.hpp"

namespace warplab::vgpu {
namespace {

thread_local int call_depth = 0;

// Keeps the program's clocks and the host's simulated cycle in step. The clocks must show at least
// the simulated time since work was last queued. So what the host does meanwhile overlaps the work.
class HostTime {
 public:
  void enter(Context& context) {
    Streams& streams = context.streams();
    if (const double slept = take_slept_microseconds(); slept > 0) {
      // From this thread's own last call, so that threads sleep side by side.
      streams.advance_host_to(std::min(last_cycle(), streams.host_cycle()) +
                              streams.cycles_in(slept));
    }
    entry_ = {program_nanoseconds(), streams.host_cycle()};
    resets_ = context.resets();
    work_ = streams.work_submitted();
  }

  void leave(Context& context) {
    Streams& streams = context.streams();
    last_cycle() = streams.host_cycle();
    if (context.resets() != resets_) {
      anchor_ = {program_nanoseconds(), streams.host_cycle()};
    } else if (streams.work_submitted() != work_ || anchor_.nanoseconds == 0) {
      anchor_ = entry_;
    }
    const double milliseconds = streams.milliseconds_between(anchor_.cycle, streams.host_cycle());
    advance_clocks_to(anchor_.nanoseconds + std::llround(milliseconds * 1e6), Waiting::kBusy);
  }

 private:
  struct Moment {
    S64 nanoseconds;
    S64 cycle;
  };

  static S64& last_cycle() {
    thread_local S64 cycle = 0;
    return cycle;
  }

  Moment anchor_ = {};
  Moment entry_ = {};
  U64 resets_ = 0;
  U64 work_ = 0;
};

HostTime host_time;

// The host's memory is watched, and its clocks run, only while the program's own code does.
void enter_library(Context& context) {
  context.mutex.lock();
  if (context.host_checks) {
    context.host_checks->accesses.take(context.host_checks->pages.stop());
  }
  host_time.enter(context);
}

void leave_library(Context& context, bool is_for_callback) {
  host_time.leave(context);
  if (context.host_checks && context.sticky == cudaSuccess) {
    if (PageWatch::Ranges ranges = context.host_checks->accesses.pages_in_use(is_for_callback);
        !ranges.empty()) {
      catch_signals();  // The program may have installed a handler of its own since.
      context.host_checks->pages.start(std::move(ranges));
    }
  }
  context.mutex.unlock();
}

class CallFrame {
 public:
  explicit CallFrame(Context& context) : context_(context) {
    if (call_depth++ == 0) {
      context_.host_thread.note_call_begin();
      enter_library(context_);
      if (context_.checks && !HostThread::is_current()) {
        context_.checks->tasks->on_call_begin();
      }
    }
  }
  CallFrame(const CallFrame&) = delete;
  CallFrame& operator=(const CallFrame&) = delete;

  ~CallFrame() {
    if (call_depth == 1) {
      context_.host_thread.note_call_end();
      leave_library(context_, HostThread::is_current());
    }
    --call_depth;
  }

 private:
  Context& context_;
};

enum class CallKind : std::uint8_t { kWork, kQuery, kInternal };

void check_permission(const Context& context, CallKind kind) {
  if (kind != CallKind::kInternal && HostThread::is_in_callback()) {
    refuse("a host function or a callback must not call CUDA",
           "Queue that work in the stream after the function, or signal another thread to do it.",
           cudaErrorNotPermitted);
  }
  if (kind == CallKind::kWork) {
    context.require_available();
    require(context.sticky == cudaSuccess, context.sticky);
  }
}

cudaError_t run_call(FunctionRef<void(Context&)> body, CallKind kind) {
  // A nested call takes no pause of its own, so that leave_call_for() has only one to end.
  std::optional<ClockPause> pause;
  if (!is_in_call()) {
    pause.emplace();
  }
  Context& context = Context::get();
  const CallFrame frame(context);
  cudaError_t status = cudaSuccess;
  try {
    check_permission(context, kind);
    body(context);
    return cudaSuccess;
  } catch (const CallError& error) {
    status = error.status;
    if (context.checks && (status != context.sticky || !error.reason.empty())) {
      report_failure(context.checks->findings, error);
      context.flush_findings();
    }
  } catch (const KernelFault& fault) {
    context.take_fault(fault);
    status = context.sticky;
  } catch (const std::bad_alloc&) {
    stop("The host has run out of memory.");
  } catch (const ReadError& error) {
    stop(std::string("Cannot read the kernels: ") + error.what() + ".");
  }
  failed_calls() += status != cudaErrorNotReady ? 1 : 0;
  return status == cudaErrorNotReady ? status : last_error() = status;
}

}  // namespace

cudaError_t call(FunctionRef<void(Context&)> body) { return run_call(body, CallKind::kWork); }

cudaError_t query(FunctionRef<void(Context&)> body) { return run_call(body, CallKind::kQuery); }

void internal_call(FunctionRef<void(Context&)> body) { run_call(body, CallKind::kInternal); }

cudaError_t failed_call(const char* reason, cudaError_t status) {
  return query([&](Context&) { require(false, reason, status); });
}

bool is_in_call() { return call_depth > 0; }

void leave_call_for(Context& context, FunctionRef<void()> wait) {
  leave_library(context, true);
  resume_clocks();
  wait();
  pause_clocks();
  enter_library(context);
}

std::atomic<int>& failed_calls() {
  static std::atomic<int> count = 0;
  return count;
}

cudaError_t& last_error() {
  thread_local cudaError_t error = cudaSuccess;
  return error;
}

}  // namespace warplab::vgpu
