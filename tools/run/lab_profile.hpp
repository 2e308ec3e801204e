// Profiling the kernels of a student's lab.
#pragma once

#include <optional>
#include <string>

#include "run/runner.hpp"
#include "run/virtual_gpu.hpp"

namespace warplab {

struct LabProfile {
  Outcome outcome;
  Json profile;  // Of the kernels that have a line of the student's. Null if the program left none.
  Json plan;     // As it was fitted to the GPU.
};

// Runs the lab's program, which must be built, on the runner's virtual GPU. `scratch` is removed.
LabProfile profile_lab(Runner runner, const LabInfo& lab, const std::string& scratch,
                       const std::optional<Json>& plan = std::nullopt);

// `runner`, on the model of its GPU if that is a real one.
Runner on_virtual_gpu(Runner runner, const LabInfo& lab);

// Adds "profile" to the run.json in `folder`: the advice on the student's longest kernel that reads
// no clock, as those that do are slow on purpose. Returns false if there is none to be had.
bool add_profile_to_run(const Runner& runner, const LabInfo& lab, const std::string& folder);

// Of all the launches that one item of a profile's "launches" stands for.
double all_microseconds(const Json& launch);

// Null if the library has not written one to `path`.
Json read_profile(const std::string& path);

}  // namespace warplab
