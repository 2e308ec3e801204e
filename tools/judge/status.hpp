// How a check came out. The names are part of the JSON that scripts read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace warplab {

// From best to worst: a lab's status is the worst of its checks'.
enum class Status : std::uint8_t { kSkip, kPass, kTodo, kFail, kError };

constexpr std::array<const char*, 5> kStatusNames = {"skip", "pass", "todo", "fail", "error"};

// Ends the id of the check that compares the outputs of a kernel lab's function.
constexpr const char* kResultsSuffix = "_results";

inline const char* name_of(Status status) { return kStatusNames[static_cast<std::size_t>(status)]; }

// A name that is none of the five is the machine's fault.
inline Status status_named(const std::string& name) {
  for (std::size_t i = 0; i < kStatusNames.size(); ++i) {
    if (name == kStatusNames[i]) {
      return static_cast<Status>(i);
    }
  }
  return Status::kError;
}

}  // namespace warplab
