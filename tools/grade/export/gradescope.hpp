// Gradescope's autograder: the zip that it is made from, and the results that it reads.
#pragma once

#include "grade/export/export.hpp"
#include "grade/results/scored_student.hpp"
#include "grade/run/grading.hpp"

namespace warplab {

int export_gradescope(const Paths& paths, const ExportOptions& options);

// The times in submission_metadata.json. Throws FileError or JsonError.
Delivery read_gradescope_metadata(const std::string& path);

// results.json
Json gradescope_results(const Grading& grading, const ScoredStudent& student);

}  // namespace warplab
