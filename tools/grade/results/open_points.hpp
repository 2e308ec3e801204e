#pragma once

#include <map>
#include <string>
#include <vector>

#include "grade/results/score_history.hpp"

namespace warplab {

// What still keeps scores from being final.
class OpenPoints {
 public:
  void add(const ScoredStudent& scored, const std::vector<PastScore>& history);

  std::vector<std::string> notes() const;

 private:
  using KeysByLab = std::map<std::string, std::vector<std::string>>;

  KeysByLab stale_;
  KeysByLab flagged_;
  KeysByLab untimed_;
  KeysByLab unmarked_;
};

}  // namespace warplab
