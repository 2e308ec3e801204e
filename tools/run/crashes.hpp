// Going on after a step that crashed, so that the others are still judged.
#pragma once

#include <functional>
#include <string>

#include "course/labs.hpp"
#include "warplab/json.hpp"

namespace warplab {

// The step, the call and the error from the record in `folder`, which the student's process wrote.
// Null unless it says that the program stopped in a step.
Json unfinished_record(const LabInfo& lab, const std::string& folder);

// While the program stops in a step, adds that to `skip_steps` in plan.json and calls `run_again`,
// which returns the new `ending`. Returns run.json's "crashes", each with its ending and record.
// As a hang costs the whole time limit, it gives up after the second.
Json run_without_crashing_steps(const LabInfo& lab, const std::string& folder, Json& ending,
                                const std::function<Json()>& run_again);

// Whether a watchdog stopped a kernel of the program that wrote `record`.
bool met_watchdog(const Json& record);

// Whether that crash is a limit or a watchdog, which another run would only meet again.
bool is_hang(const Json& crash);

}  // namespace warplab
