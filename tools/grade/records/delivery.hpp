// What a platform or a roster says of one student's submission of one lab.
#pragma once

#include <string>

#include "grade/intake/roster.hpp"
#include "warplab/json.hpp"

namespace warplab {

struct Delivery {
  // The name that Canvas or Moodle gave it in a download, under which feedback goes back.
  std::string download_name;

  // Times, as Moodle's worksheet or Gradescope's metadata has them.
  std::string submitted;
  std::string extended_to;

  Authors authors;
  bool shares_name = false;  // The worksheet has another participant of that name.
};

Json delivery_json(const Delivery& delivery);

// Throws JsonError.
Delivery read_delivery(const Json& json);

}  // namespace warplab
