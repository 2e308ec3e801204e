// What the checks have found. Equal findings are merged and counted.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "support/function_ref.hpp"
#include "vgpu/check/source.hpp"

namespace warplab::vgpu {

// A line of the source, and its part in a finding, such as "Read by block 0, thread 3".
struct Mention {
  std::string what;
  SourceLine where;
  std::string rest{};  // NOLINT(readability-redundant-member-init): gcc lets it be left out.
};

// The kind of a launch, a copy or a fill that failed, and so left its target unwritten.
constexpr const char* kLostWork = "failed-work";

struct Finding {
  std::string kind;      // A stable id, such as "race".
  bool is_note = false;  // A right program may get a note, and it never changes the status.
  std::string headline;  // One sentence, without its full stop.
  std::vector<Mention> mentions;
  std::string cure;
  U64 count = 0;

  std::string text() const;
  std::string text_of_mention(std::size_t index) const;  // Its lines of text().
};

class Findings {
 public:
  // `on_add` is called before anything is added.
  explicit Findings(std::function<void()> on_add = nullptr) : on_add_(std::move(on_add)) {}

  // Counts one more of the finding that `key` stands for. Only the first is made. The result stays
  // where it is, so that a check can count further ones itself.
  Finding& add(const std::string& key, FunctionRef<Finding()> make);

  // A note that a limit was reached. `what` says what is no longer checked.
  void add_limit(const std::string& what);

  // In the order found, without those that are only the effect of another.
  std::vector<const Finding*> all() const;

  bool has_errors() const;
  U64 error_count() const;  // With repeats.
  bool has_race_at(const SourceLine& line) const;

  // The findings since the last call, in full. Empty if there are none.
  std::string take_new_text();

  // A line for each finding, with its final count. Empty if there are none.
  std::string summary() const;

 private:
  bool is_effect_of_another(const Finding& finding) const;

  std::function<void()> on_add_;
  std::deque<Finding> findings_;
  std::map<std::string, Finding*> by_key_;
  std::size_t taken_ = 0;
};

}  // namespace warplab::vgpu
