#include "vgpu/check/findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace warplab::vgpu {
namespace {

constexpr std::size_t kMaxFindings = 100;

std::string title_of(const Finding& finding) {
  const std::string times =
      finding.count > 1 ? " (" + counted(static_cast<long long>(finding.count), "time") + ")" : "";
  return (finding.is_note ? "Note: " : "Error: ") + finding.headline + times;
}

}  // namespace

std::string Finding::text_of_mention(std::size_t index) const {
  const Mention& mention = mentions[index];
  const bool is_quoted_above = index > 0 && mentions[index - 1].where == mention.where;
  const std::string source = is_quoted_above ? "" : mention.where.text();
  return fmt::format("  {} at {}{}\n", mention.what, mention.where.name(), mention.rest) +
         (source.empty() ? "" : "    | " + source + "\n");
}

std::string Finding::text() const {
  std::string lines = title_of(*this) + ".\n";
  for (std::size_t i = 0; i < mentions.size(); ++i) {
    lines += text_of_mention(i);
  }
  return lines + (cure.empty() ? "" : "  " + cure + "\n");
}

Finding& Findings::add(const std::string& key, FunctionRef<Finding()> make) {
  if (on_add_) {
    on_add_();
  }
  auto known = by_key_.find(key);
  if (known == by_key_.end()) {
    Finding finding = make();
    std::string kept_key = key;
    if (findings_.size() >= kMaxFindings) {
      kept_key = finding.is_note ? "more notes" : "more errors";
      finding = {"more",
                 finding.is_note,
                 fmt::format("There is more, but only {} findings are listed", kMaxFindings),
                 {},
                 ""};
    }
    known = by_key_.emplace(kept_key, nullptr).first;
    if (known->second == nullptr) {
      known->second = &findings_.emplace_back(std::move(finding));
    }
  }
  ++known->second->count;
  return *known->second;
}

void Findings::add_limit(const std::string& what) {
  add(what, [&] { return Finding{"limit", true, what, {}, ""}; }).count = 1;
}

bool Findings::has_race_at(const SourceLine& line) const {
  return std::any_of(findings_.begin(), findings_.end(), [&](const Finding& race) {
    return race.kind == "race" && !race.is_note &&
           (race.mentions.at(0).where == line || race.mentions.at(1).where == line);
  });
}

// Memory is also unwritten for a read that comes too early, and after work that failed.
bool Findings::is_effect_of_another(const Finding& finding) const {
  if (finding.kind != "uninitialized") {
    return false;
  }
  const auto first = std::find_if(findings_.begin(), findings_.end(), [&](const Finding& other) {
    return &other == &finding || (other.kind == kLostWork && !other.is_note);
  });
  const SourceLine& where = finding.mentions.at(0).where;
  return (&*first != &finding && contains(finding.headline, "global memory")) ||
         (where.line != 0 && has_race_at(where));
}

std::vector<const Finding*> Findings::all() const {
  std::vector<const Finding*> causes;
  for (const Finding& finding : findings_) {
    if (!is_effect_of_another(finding)) {
      causes.push_back(&finding);
    }
  }
  return causes;
}

U64 Findings::error_count() const {
  U64 count = 0;
  for (const Finding& finding : findings_) {
    count += finding.is_note ? 0 : finding.count;
  }
  return count;
}

bool Findings::has_errors() const {
  return std::any_of(findings_.begin(), findings_.end(),
                     [](const Finding& finding) { return !finding.is_note; });
}

std::string Findings::take_new_text() {
  std::string text;
  for (; taken_ < findings_.size(); ++taken_) {
    text += is_effect_of_another(findings_[taken_]) ? "" : findings_[taken_].text();
  }
  return text;
}

std::string Findings::summary() const {
  std::string lines;
  long long errors = 0;
  long long notes = 0;
  for (const Finding* finding : all()) {
    ++(finding->is_note ? notes : errors);
    lines += "  " + title_of(*finding) +
             (finding->mentions.empty() ? "" : ", at " + finding->mentions[0].where.name()) + "\n";
  }
  return lines.empty() ? ""
                       : fmt::format("Summary: {} and {}.\n{}", counted(errors, "error"),
                                     counted(notes, "note"), lines);
}

}  // namespace warplab::vgpu
