// The file of --roster: whose a folder is, and who is in which group.
#pragma once

#include <string>
#include <vector>

#include "grade/intake/intake.hpp"

namespace warplab {

// All that a gradebook may call one person: names, logins, ids and email addresses.
using Labels = std::vector<std::string>;

// The people behind a submission.
struct Authors {
  Labels person;  // Empty if the submission is named for a group, or nothing is known.
  std::string group;
  std::vector<Labels> members;  // Of the group.

  bool empty() const { return person.empty() && members.empty(); }
};

class Roster {
 public:
  Roster() = default;

  // Throws UsageError or FileError.
  explicit Roster(const std::string& path);

  bool empty() const { return entries_.empty(); }

  void forget_groups();

  // For each of `students`, the name that stays the same from lab to lab: LOGIN for lab2-LOGIN.
  // Empty for a student of Canvas or Moodle, or one who is not listed.
  std::vector<std::string> lasting_names(const std::vector<Student>& students) const;

  // For each of `students`. One who is not listed gets no person and no group.
  std::vector<Authors> authors_of(const std::vector<Student>& students) const;

 private:
  struct Entry {
    std::string folder;
    std::string login;
    Labels labels;
    std::string group;
  };

  struct Fit {
    const Entry* entry = nullptr;
    bool is_group = false;
    std::string prefix;  // What came before the login or the group in the name.
  };

  Fit fit_by_ending(const std::string& name) const;
  Fit fit_by_label(const Student& student) const;
  std::vector<Fit> fits_of(const std::vector<Student>& students) const;

  std::vector<Entry> entries_;
};

}  // namespace warplab
