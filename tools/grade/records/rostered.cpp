#include "grade/records/rostered.hpp"

#include <algorithm>

#include "grade/lists.hpp"
#include "warplab/fields.hpp"

namespace warplab {

void give_lasting_names(const Roster& roster, const std::vector<StudentRecord>& records,
                        std::vector<Submission>& submissions) {
  const std::vector<std::string> names =
      roster.lasting_names(map_vector(submissions, [](const auto& one) { return one.student; }));
  for (std::size_t i = 0; i < names.size(); ++i) {
    Student& student = submissions[i].student;
    const auto is_known = [&](const StudentRecord& known) {
      return known.student.key == student.key;
    };
    if (!names[i].empty() && std::count(names.begin(), names.end(), names[i]) == 1 &&
        !any_of(records, is_known)) {
      student = student_called(names[i]);
    }
  }
}

std::vector<std::string> note_authors(const Roster& roster, const std::string& out,
                                      const std::vector<LabInfo>& labs,
                                      std::vector<StudentRecord>& records) {
  const std::vector<Authors> authors =
      roster.authors_of(map_vector(records, [](const auto& record) { return record.student; }));
  std::vector<std::string> unlisted;
  for (std::size_t i = 0; i < records.size(); ++i) {
    StudentRecord& record = records[i];
    const auto own =
        filtered(labs, [&](const LabInfo& lab) { return record.labs.count(lab.id) != 0; });
    const bool is_unlisted = authors[i].person.empty() && authors[i].members.empty();
    unlisted.insert(unlisted.end(), is_unlisted && !own.empty() ? 1 : 0, record.student.key);
    for (const LabInfo& lab : own) {
      record.deliveries[lab.id].authors = authors[i];
    }
    save_record(out, record);
  }
  return unlisted;
}

}  // namespace warplab
