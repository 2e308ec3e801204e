#include "grade/records/rostered.hpp"

#include <algorithm>

#include "grade/lists.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {

ClassRoster::ClassRoster(const std::string& path, std::string out)
    : out_(std::move(out)), is_new_(!path.empty()) {
  const std::string copy = out_ + "/.warplab-roster.csv";
  if (is_new_) {
    roster_ = Roster(path);
    write_text(copy, read_raw(path));
  } else if (is_file(copy)) {
    roster_ = Roster(copy);
    roster_.forget_groups();
  }
}

void ClassRoster::give_lasting_names(const std::vector<StudentRecord>& records,
                                     std::vector<Submission>& submissions) const {
  const std::vector<std::string> names =
      roster_.lasting_names(map_vector(submissions, [](const auto& one) { return one.student; }));
  std::vector<Submission> merged;
  for (std::size_t i = 0; i < names.size(); ++i) {
    Submission submission = submissions[i];
    const auto has_its_key = [&](const auto& other) {
      return other.student.key == submission.student.key;
    };
    if (!names[i].empty() && !any_of(records, has_its_key)) {
      submission.student = student_called(names[i]);
    }
    if (const auto first = std::find_if(merged.begin(), merged.end(), has_its_key);
        first != merged.end()) {
      first->paths.insert(first->paths.end(), submission.paths.begin(), submission.paths.end());
      first->refusal = first->refusal.empty() ? submission.refusal : first->refusal;
    } else {
      merged.push_back(submission);
    }
  }
  submissions = merged;
}

std::vector<std::string> ClassRoster::note_authors(const std::vector<LabInfo>& labs,
                                                   std::vector<StudentRecord>& records) const {
  std::vector<std::string> unlisted;
  const std::vector<Authors> authors =
      roster_.authors_of(map_vector(records, [](const auto& record) { return record.student; }));
  for (std::size_t i = 0; i < records.size() && !roster_.empty(); ++i) {
    StudentRecord& record = records[i];
    const auto own =
        filtered(labs, [&](const LabInfo& lab) { return record.labs.count(lab.id) != 0; });
    unlisted.insert(unlisted.end(), is_new_ && authors[i].empty() && !own.empty() ? 1 : 0,
                    record.student.key);
    for (const LabInfo& lab : own) {
      Authors& known = record.deliveries[lab.id].authors;
      known = is_new_ || known.empty() ? authors[i] : known;
    }
    save_record(out_, record);
  }
  return unlisted;
}

}  // namespace warplab
