// Finding code that is the same apart from names, comments and layout, and equal written answers.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "course/labs.hpp"
#include "course/paths.hpp"
#include "grade/records/student_record.hpp"
#include "grade/results/written_answers.hpp"

namespace warplab {

// The tokens of C++ source, with every name that is no keyword as the same token. Left out is
// what can be added without changing the code: brackets, semicolons, const, #include and #pragma.
std::string shape_of(const std::string& source);

struct Match {
  std::string lab;
  bool has_reference;
  std::vector<std::string> students;
  std::string what = "code";  // Or "answers".
};

// Keeps only hashes for each student and lab.
class Matcher {
 public:
  Matcher(const Paths& paths, const std::vector<LabInfo>& labs);

  // `workspace` has the lab's sources, as take_in() left them.
  void add(const LabInfo& lab, const StudentRecord& record, const std::string& workspace);

  // Untouched starters are no match, and nor are the members of one group.
  std::vector<Match> matches() const;

 private:
  struct Alike {
    Match match;
    std::set<std::string> parties;  // Groups, and students who are in none.
  };

  void note(const std::string& what, const LabInfo& lab, std::uint64_t hash,
            const StudentRecord& record);

  std::map<std::string, std::uint64_t> starters_;
  std::map<std::string, AnswerForm> forms_;
  std::map<std::tuple<std::string, std::string, std::uint64_t>, Alike> alike_;
};

}  // namespace warplab
