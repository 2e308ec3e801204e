#include "judge/kernel/checks.hpp"

#include <fmt/core.h>

#include <cmath>

#include "hardware/counters.hpp"
#include "judge/kernel/entry_run.hpp"
#include "judge/kernel/fouls.hpp"
#include "judge/status.hpp"
#include "judge/timing.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// A bar counts against a student only on a card where the solution clears it by this factor.
constexpr double kMarginOfControl = 1.1;

std::string amount_text(double amount) {
  return amount >= 100 ? with_commas(std::llround(amount)) : fmt::format("{:.3g}", amount);
}

std::string baseline_text(const Entry& entry) {
  return entry.baseline == "copy" ? "a copy of as many bytes" : "the given " + entry.baseline;
}

std::string speed_text(double share) {
  return share < 2 ? fmt::format("{:.0f}% of", 100 * share) : fmt::format("{:.3g} times", share);
}

void check_results(const Evidence& run, const std::string& name) {
  const std::string fault = EntryRun(run, name).fault();
  ASSERT_TRUE(fault.empty()) << kFindingMark << fault;
}

std::string where_most_are(const Json& counters, const std::string& id) {
  if (!counters.has(id) || counters[id]["line"].text().empty()) {
    return "";
  }
  const double share = counters[id]["on_line"].number() / total_of(counters, id);
  return fmt::format("{} come from {}", share == 1 ? "All" : fmt::format("{:.0f}%", 100 * share),
                     counters[id]["line"].text());
}

void check_limit(const Limit& limit, const std::string& call, Sizes values, const Json& counters) {
  for (const CounterInfo& counter : counter_table()) {
    values.emplace(counter.id, total_of(counters, counter.id));
  }
  const CounterInfo* counter = find_counter(limit.counter);
  if (counter == nullptr) {
    skip("This release has no counter " + limit.counter + ".");
  }
  const double total = total_of(counters, limit.counter);
  const double units = limit.per.of(values);
  const std::string unit = limit.unit.empty() ? join(limit.per.factors, " x ") : limit.unit;
  const std::string per = unit.empty() ? "" : " per " + unit;
  const std::string quotient =
      per.empty() || units == 0 ? ""
                                : fmt::format(", which is {}{}", amount_text(total / units), per);
  ASSERT_TRUE(limit.is_most ? total <= limit.bound * units : total >= limit.bound * units)
      << kFindingMark
      << fmt::format("Counted {} {} in {}{}. This step {} {}{}.\n{}{}", amount_text(total),
                     counter->noun, call, quotient,
                     limit.is_most ? "allows at most" : "needs at least", amount_text(limit.bound),
                     per, limit.is_most ? where_most_are(counters, limit.counter) : "",
                     limit.cure.empty() && limit.is_most ? counter->cure : limit.cure);
}

void check_counters(const Evidence& run, const std::string& name) {
  const EntryRun own(run, name);
  own.require_right();
  const std::vector<Json> counters = own.counters();
  const int sm_count = run.noted("checker")["sm_count"].integer();
  for (const Limit& limit : own.entry().limits) {
    for (std::size_t i = 0; i < own.entry().small.size() && !testing::Test::HasFailure(); ++i) {
      const Case& sizes = own.entry().small[i];
      const std::string text = sizes.text(sm_count);
      check_limit(limit, text.empty() ? name : fmt::format("{} with {}", name, text),
                  sizes.on(sm_count), counters.at(i));
    }
  }
}

void check_speed(const Evidence& run, const std::string& name) {
  const EntryRun own(run, name);
  own.require_right();
  if (run.has_debug_kernels()) {
    skip("The kernels were compiled with -G, so their speed means nothing.");
  }
  const Entry& entry = own.entry();
  for (const TimedCase& timed : own.times()) {
    const bool is_fast = timed.speed() >= entry.speed * (run.is_control() ? kMarginOfControl : 1);
    timed.require_undisturbed(is_fast);
    ASSERT_TRUE(is_fast) << Finding{
        fmt::format("Timed {} with {}, in turn with {}", name,
                    timed.sizes.text(plan_of(run).sm_count), baseline_text(entry)),
        fmt::format("at least {} its speed", speed_text(entry.speed)),
        fmt::format("{} it ({:.1f} us against {:.1f} us)", speed_text(timed.speed()),
                    1e3 * timed.time.ms, 1e3 * timed.time.baseline_ms),
        fmt::format("./warplab profile {} shows where its time goes.", run.noted("lab").text())};
  }
}

}  // namespace

void add_kernel_invariants(const Evidence& evidence) {
  for (const Entry& entry : plan_of(evidence).entries) {
    const std::string name = entry.name;
    add_invariant(name + kResultsSuffix, entry.step, entry.claim,
                  [name](const Evidence& run) { check_results(run, name); });
    // A tour makes no checker's run.
    if (!entry.limits.empty() && !(evidence.is_solution() && evidence.noted("checker").is_null())) {
      add_invariant(name + "_counters", entry.step, name + " keeps to the step's counters",
                    [name](const Evidence& run) { check_counters(run, name); });
    }
    if (entry.speed > 0) {
      add_invariant(name + "_speed", entry.step,
                    fmt::format("{} has at least {} the speed of {}", name, speed_text(entry.speed),
                                entry.baseline == "copy" ? "a copy" : entry.baseline),
                    [name](const Evidence& run) {
                      check_timing(run, [&](const Evidence& timed) { check_speed(timed, name); });
                    });
    }
  }
}

}  // namespace warplab
