#include "warplab/kernel_harness.hpp"

#include <malloc.h>

#include <algorithm>
#include <cstdio>
#include <limits>
#include <random>

#include "arguments.hpp"
#include "given_kernels.hpp"
#include "stopwatch.hpp"
#include "warplab/device_buffer.cuh"
#include "warplab/files.hpp"
#include "warplab/free_memory.hpp"
#include "warplab/lab.hpp"
#include "warplab/steady.hpp"

namespace warplab {
namespace {

using Purpose = KernelPlan::Purpose;

// Each timed case has tens of megabytes of inputs, and new pages cost more than filling them.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

class Harness {
 public:
  Harness(Lab& lab, const std::map<std::string, Binding>& bindings)
      : lab_(lab),
        bindings_(bindings),
        plan_(lab.plan(), lab.attribute(cudaDevAttrMultiProcessorCount)),
        flush_bytes_(2 * static_cast<std::size_t>(lab.attribute(cudaDevAttrL2CacheSize))) {}

  void run() {
    if (!plan_.times_small) {
      keep_freed_memory();
    }
    for (const Entry& entry : plan_.entries) {
      if (!plan_.skips(entry)) {
        lab_.part(entry.name, entry.step, [&] { return run_entry(entry); });
      }
    }
    if (const std::string& record = lab_.record_path(); !record.empty()) {
      write_text(record.substr(0, record.rfind('/') + 1) + kOutputsFile, outputs_);
    } else if (plan_.purpose == Purpose::kByHand) {
      std::puts("This run compared no results. ./warplab check does.");
    }
  }

 private:
  EntryRecord run_entry(const Entry& entry) {
    EntryRecord record = {};
    for (const Case& sizes : plan_.calls_of(entry)) {
      announce(entry, sizes);
      record.calls.push_back(call_once(entry, sizes.on(plan_.sm_count), record.calls.size()));
    }
    for (const Case& timed : plan_.timed_of(entry)) {
      announce(entry, timed);
      const Sizes sizes = timed.on(plan_.sm_count);
      // The copy needs as much again.
      const double bytes = (2 * entry.bytes(sizes)) + static_cast<double>(flush_bytes_);
      if (bytes > static_cast<double>(affordable_bytes())) {
        record.lacks_bytes = static_cast<long long>(bytes);
        break;
      }
      record.times.push_back(time(entry, sizes, record.calls.size() + record.times.size()));
      if (plan_.purpose == Purpose::kByHand) {
        std::printf("%s with %s: %.1f us, and %s %.1f us\n", entry.name.c_str(),
                    timed.text(plan_.sm_count).c_str(), 1e3 * record.times.back().ms,
                    entry.baseline.c_str(), 1e3 * record.times.back().baseline_ms);
      }
    }
    record.has_own_timer = has_own_timer();
    record.seal = seal_of(record, plan_.seed);
    return record;
  }

  void announce(const Entry& entry, const Case& sizes) {
    const std::string text = sizes.text(plan_.sm_count);
    lab_.note_call(entry.name + (text.empty() ? "" : " with " + text));
  }

  CallTime call(const std::string& function, const Arguments& arguments, int gate_threads) {
    const auto binding = bindings_.find(function);
    if (binding == bindings_.end()) {
      throw JsonError("the plan names " + function + ", which the lab's own lab.json does not");
    }
    return stopwatch_.time(function, [&] { arguments.call(binding->second); }, gate_threads);
  }

  long long save(const std::string& outputs) {
    if (outputs_.size() + outputs.size() > kMaxOutputsBytes) {
      throw ReferenceError("The outputs of the lab's cases take more than the limit of 64 MiB.");
    }
    outputs_ += outputs;
    return static_cast<long long>(outputs_.size() - outputs.size());
  }

  CallRecord call_once(const Entry& entry, const Sizes& sizes, std::size_t number) {
    TestCase test(entry, sizes);
    test.make_inputs(plan_.seed_of(entry, number, 0));
    Arguments arguments(entry, sizes, plan_.purpose == Purpose::kJudge);
    arguments.load(test);
    if (plan_.purpose == Purpose::kProfile) {
      flush_cache();
    }
    call(entry.name, arguments, 0);
    const Optional<Trespass> trespass = arguments.find_trespass(&test);
    const long long offset = plan_.purpose == Purpose::kProfile ? 0 : save(arguments.outputs({}));
    return {stopwatch_.last_range(), 0, 0, offset, trespass};
  }

  void flush_cache() {
    if (!zeros_) {
      zeros_ = std::make_unique<DeviceBuffer<char>>(flush_bytes_ + 1);
    }
    launch_cache_flush(zeros_->data(), flush_bytes_);
    CUDA_CHECK(cudaDeviceSynchronize());
  }

  // Each call of the student's has new inputs, and the outputs are kept of the one whose time
  // counts. A copy runs before it, and so does any given baseline, on the inputs of the call
  // before.
  TimeRecord time(const Entry& entry, const Sizes& sizes, std::size_t number) {
    const bool is_copy = entry.baseline == "copy";
    const auto copy_bytes = static_cast<std::size_t>(entry.bytes(sizes));
    const DeviceBuffer<char> copied(copy_bytes + 1);
    TestCase test(entry, sizes);
    Arguments arguments(entry, sizes, plan_.purpose == Purpose::kJudge);
    // With one round nothing varies, the host's delay included.
    const int gate = plan_.rounds == 1 ? 0
                                       : lab_.attribute(cudaDevAttrMultiProcessorCount) *
                                             lab_.attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
    int round = -1;
    const auto load_fresh_inputs = [&] {
      test.make_inputs(plan_.seed_of(entry, number, ++round));
      arguments.load(test);
    };

    std::vector<Attempt> attempts;
    const auto add_given = [&](const std::function<CallTime()>& timed_call) {
      attempts.push_back({[&] { flush_cache(); }, nullptr, [] {}, [=] { return timed_call().ms; }});
    };
    add_given([&] {
      return stopwatch_.time("a copy", [&] { launch_copy(copied.data(), copy_bytes); }, gate);
    });
    if (!is_copy) {
      load_fresh_inputs();
      add_given([&] { return call(entry.baseline, arguments, gate); });
    }
    TimeRecord record = {};
    CallTime last = {};
    std::string outputs;
    Attempt own;
    own.prepare = [&] {
      load_fresh_inputs();
      flush_cache();
    };
    own.time = [&] { return (last = call(entry.name, arguments, gate)).ms; };
    own.keep = [&] {
      // Nothing that ran can know which elements are looked at, unless the run is to be repeatable.
      const long long sample = plan_.rounds > 1 ? std::random_device()() : plan_.seed;
      record.call = {stopwatch_.last_range(), round, sample, 0, arguments.find_trespass(nullptr)};
      record.idle_ms = last.idle_ms;
      outputs = arguments.outputs(sample);
    };
    attempts.push_back(own);
    const std::vector<Steadiness> times = time_in_turn(attempts, plan_.rounds);
    record.call.offset = save(outputs);
    record.copy_ms = times.front().fastest_ms;
    record.baseline_ms = times[times.size() - 2].fastest_ms;
    record.ms = times.back().fastest_ms;
    record.steady = times.back().agreed;
    return record;
  }

  Lab& lab_;
  const std::map<std::string, Binding>& bindings_;
  KernelPlan plan_;
  std::size_t flush_bytes_;
  std::unique_ptr<DeviceBuffer<char>> zeros_;
  Stopwatch stopwatch_;
  std::string outputs_;
};

}  // namespace

int run_kernel_lab(int argc, char** argv, const char* manifest,
                   const std::map<std::string, Binding>& bindings) {
  return run_lab(argc, argv, manifest, [&](Lab& lab) { Harness(lab, bindings).run(); });
}

}  // namespace warplab
