#include "grade/records/delivery.hpp"

#include "support/json_lists.hpp"
#include "warplab/fields.hpp"

namespace warplab {

Json delivery_json(const Delivery& delivery) {
  const Authors& authors = delivery.authors;
  return Json::object({{"download_name", delivery.download_name},
                       {"submitted", delivery.submitted},
                       {"extended_to", delivery.extended_to},
                       {"person", json_array(authors.person)},
                       {"group", authors.group},
                       {"shares_name", delivery.shares_name},
                       {"members", json_array(map_vector(authors.members, json_array<Labels>))}});
}

Delivery read_delivery(const Json& json) {
  return {json["download_name"].text(),
          json["submitted"].text(),
          json["extended_to"].text(),
          {texts_of(json["person"]), json["group"].text(),
           map_vector(json["members"].items(), texts_of)},
          json["shares_name"].boolean()};
}

}  // namespace warplab
