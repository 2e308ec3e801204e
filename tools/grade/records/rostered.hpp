// Applying a roster to a grading folder.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/roster.hpp"
#include "grade/records/student_record.hpp"

namespace warplab {

class ClassRoster {
 public:
  // The grading folder `out` keeps a copy of the file `path`. If that is empty, the last copy says
  // who the students are, but not their groups, which may have changed.
  ClassRoster(const std::string& path, std::string out);

  // Several folders of one person become one submission. A folder that was graded without a roster
  // stays its own student.
  void give_lasting_names(const std::vector<StudentRecord>& records,
                          std::vector<Submission>& submissions) const;

  // Saves who is behind each record's `labs`. Returns the keys of those whom a new roster lacks.
  std::vector<std::string> note_authors(const std::vector<LabInfo>& labs,
                                        std::vector<StudentRecord>& records) const;

 private:
  std::string out_;
  bool is_new_;
  Roster roster_;
};

}  // namespace warplab
