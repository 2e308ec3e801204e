#pragma once

#include <string>

#include "grade/options.hpp"

namespace warplab {

// Makes --out a grading folder, unless that would replace a file of the user's, and returns its
// real path. Throws UsageError.
std::string claim_results_folder(const GradeOptions& options);

}  // namespace warplab
