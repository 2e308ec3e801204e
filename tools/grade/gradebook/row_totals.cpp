#include "grade/gradebook/row_totals.hpp"

#include <map>
#include <set>

#include "grade/gradebook/row_owners.hpp"
#include "grade/lists.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

RowTotal total_of(const StudentRow& row, const std::vector<const Mark*>& parts) {
  const auto standings = map_vector(parts, [](const Mark* part) { return part->standing; });
  RowTotal total = {&row, overall_standing(standings), 0, 0, ""};
  for (const Mark* part : parts) {
    total.score += part->score;
    total.labs_handed_in += part->standing == Standing::kMissing ? 0 : 1;
    total.comment += (total.comment.empty() ? "" : " ") + part->comment;
  }
  return total;
}

}  // namespace

RowTotals add_up(const std::vector<StudentRow>& rows, const std::vector<Mark>& marks) {
  std::map<std::string, std::vector<Mark>> marks_by_lab;
  for (const Mark& mark : marks) {
    marks_by_lab[mark.lab].push_back(mark);
  }
  RowTotals found;
  std::map<const StudentRow*, std::vector<const Mark*>> parts;
  std::set<const StudentRow*> disputed;
  for (const auto& lab : marks_by_lab) {
    const RowOwners owners = find_owners(rows, lab.second);
    for (const auto& owned : owners.owned) {
      parts[owned.first].push_back(owned.second);
    }
    disputed.insert(owners.disputed.begin(), owners.disputed.end());
    for (const std::string& student : owners.without_row) {
      if (!is_among(student, found.without_row)) {
        found.without_row.push_back(student);
      }
    }
  }
  for (const StudentRow& row : rows) {
    if (disputed.count(&row) != 0) {
      continue;
    }
    if (parts.count(&row) == 0) {
      found.unclaimed.push_back(&row);
    } else {
      found.totals.push_back(total_of(row, parts[&row]));
    }
  }
  return found;
}

}  // namespace warplab
