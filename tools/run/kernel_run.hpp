// What the runner does for a kernel lab alone.
#pragma once

#include <string>

#include "course/labs.hpp"
#include "run/gpu.hpp"

namespace warplab {

// Adds the keys of warplab/kernel_record.hpp that depend on the GPU. With `may_shrink`, a virtual
// one times the small cases.
Json fit_kernel_plan(Json plan, const Paths& paths, const Gpu& gpu, bool may_shrink);

// A line for each set of sizes that a fitted plan calls its functions with, and whose they are
// unless all have the same.
std::string sizes_of_calls(const Json& plan);

// Has the lab's judge compare the outputs that are in `folder`, and removes them. The result is
// run.json's "comparison". Throws UsageError if the lab's reference is wrong.
Json compare_outputs(const Paths& paths, const LabInfo& lab, const std::string& folder);

}  // namespace warplab
