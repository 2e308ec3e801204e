#include "grade/records/identity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iostream>
#include <map>
#include <set>

#include "grade/intake/names.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/errors.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"
#include "warplab/hash.hpp"

namespace warplab {
namespace {

struct Person {
  Student student;
  std::vector<std::string> earlier_ids;
  Spelling name;
  bool shares_name = false;

  bool has_id(const std::string& id) const { return id == student.id || is_among(id, earlier_ids); }
};

using Rule = bool (*)(const Person& incoming, const Person& known);
using Pairs = std::map<std::size_t, std::size_t>;  // The record's index by the submission's.

// Adds those who are still unpaired and fit each other alone.
void pair_up(const std::vector<Person>& incoming, const std::vector<Person>& known, Rule rule,
             Pairs& pairs) {
  std::vector<std::vector<std::size_t>> fits(incoming.size());
  std::vector<int> claims(known.size());
  for (const auto& pair : pairs) {
    ++claims[pair.second];
  }
  for (std::size_t i = 0; i < incoming.size(); ++i) {
    for (std::size_t k = 0; k < known.size() && pairs.count(i) == 0; ++k) {
      if (rule(incoming[i], known[k])) {
        fits[i].push_back(k);
        ++claims[k];
      }
    }
  }
  for (std::size_t i = 0; i < incoming.size(); ++i) {
    if (fits[i].size() == 1 && claims[fits[i][0]] == 1) {
      pairs[i] = fits[i][0];
    }
  }
}

bool has_name_of(const Person& a, const Person& b) {
  return !a.student.id.empty() && !b.student.id.empty() && a.name.equals(b.name);
}

void note_namesakes(const Person& incoming, const std::vector<Person>& known) {
  const auto namesakes =
      filtered(known, [&](const Person& other) { return has_name_of(incoming, other); });
  if (!namesakes.empty()) {
    const auto keys = map_vector(namesakes, [](const Person& other) { return other.student.key; });
    std::cerr << hang("note: ",
                      printable(fmt::format("{0} has the name of {1}, and is taken to be another "
                                            "student. If that is wrong, --remove {0}, and grade "
                                            "that submission with --student.",
                                            incoming.student.key, join(keys, " and "))));
  }
}

Pairs pairs_of(const std::vector<Person>& incoming, const std::vector<Person>& known) {
  // The surest first. An id alone is not enough, since Moodle numbers groups and participants
  // alike.
  const std::array<Rule, 5> same_person = {
      [](const Person& a, const Person& b) {
        return b.has_id(a.student.id) && a.student.name == b.student.name;
      },
      [](const Person& a, const Person& b) {
        return !a.student.id.empty() && b.has_id(a.student.id) && a.name.agrees_with(b.name);
      },
      [](const Person& a, const Person& b) { return a.student.key == b.student.key; },
      [](const Person& a, const Person& b) {
        return (a.student.id + b.student.id).empty() && a.name.equals(b.name);
      },
      [](const Person& a, const Person& b) {
        return a.student.id.empty() != b.student.id.empty() && a.name.resembles(b.name);
      }};
  Pairs pairs;
  for (const Rule rule : same_person) {
    pair_up(incoming, known, rule, pairs);
  }
  // Moodle numbers the participants anew in each assignment. A known name with a new id is
  // otherwise another person's, so this holds only if it does for most of a download.
  Pairs renumbered = pairs;
  pair_up(
      incoming, known,
      [](const Person& a, const Person& b) { return has_name_of(a, b) && !b.shares_name; },
      renumbered);
  std::size_t count = 0;
  for (std::size_t i = 0; i < incoming.size(); ++i) {
    const auto is_namesake = [&](const Person& other) { return has_name_of(incoming[i], other); };
    count += pairs.count(i) == 0 && any_of(known, is_namesake) ? 1 : 0;
  }
  return count > 1 && count * 2 > incoming.size() ? renumbered : pairs;
}

// A platform's name and id are what its gradebook has.
void adopt(StudentRecord& record, const Student& student) {
  std::vector<std::string>& ids = record.earlier_ids;
  if (!student.id.empty()) {
    ids.insert(ids.end(), record.student.id.empty() ? 0 : 1, record.student.id);
    ids.erase(std::remove(ids.begin(), ids.end(), student.id), ids.end());
    record.student = {record.student.key, student.name, student.id, false};
  } else if (record.student.id.empty() && record.student.key == student.key) {
    record.student.name = student.name;
  }
}

}  // namespace

void recognise(std::vector<Submission>& submissions, std::vector<StudentRecord>& records) {
  const std::vector<Person> incoming = map_vector(submissions, [](const Submission& submission) {
    return Person{submission.student, {}, Spelling(submission.student.name)};
  });
  std::vector<Person> known;
  std::set<std::string> keys;
  for (const StudentRecord& record : records) {
    known.push_back(
        {record.student, record.earlier_ids, Spelling(record.student.name),
         any_of(record.deliveries, [](const auto& lab) { return lab.second.shares_name; })});
    keys.insert(lowered(record.student.key));
  }
  const Pairs pairs = pairs_of(incoming, known);
  for (std::size_t i = 0; i < submissions.size(); ++i) {
    Student& student = submissions[i].student;
    if (pairs.count(i) == 0) {
      note_namesakes(incoming[i], known);
      while (!keys.insert(lowered(student.key)).second) {
        student.key += fmt::format("-{:x}", stable_hash(student.name + "/" + student.id));
      }
      records.push_back({{student.key, student.name, student.id, false}, {}, {}, {}});
      continue;
    }
    StudentRecord& record = records[pairs.at(i)];
    if (student.name != record.student.name && student.key != record.student.key) {
      std::cerr << hang("note: ", printable(fmt::format("{} is taken to be {}.", student.key,
                                                        record.student.key)));
    }
    adopt(record, student);
    student.key = record.student.key;
  }
  std::sort(records.begin(), records.end(), [](const StudentRecord& a, const StudentRecord& b) {
    return a.student.key < b.student.key;
  });
}

StudentRecord* find_student(std::vector<StudentRecord>& records, const std::string& word) {
  const Spelling name(word);
  const std::vector<std::function<bool(const Student&)>> tests = {
      [&](const Student& student) { return student.key == word; },
      [&](const Student& student) { return !word.empty() && student.id == word; },
      [&](const Student& student) { return name.resembles(Spelling(student.name)); }};
  for (const auto& test : tests) {
    StudentRecord* found = nullptr;
    std::vector<std::string> keys;
    for (StudentRecord& record : records) {
      if (test(record.student)) {
        found = &record;
        keys.push_back(record.student.key);
      }
    }
    if (keys.size() > 1) {
      throw UsageError(fmt::format("\"{}\" fits several students. Give one of these: {}", word,
                                   join(keys, ", ")));
    }
    if (found != nullptr) {
      return found;
    }
  }
  return nullptr;
}

StudentRecord& require_student(std::vector<StudentRecord>& records, const std::string& word,
                               const std::string& out) {
  StudentRecord* record = find_student(records, word);
  if (record == nullptr) {
    const auto keys = map_vector(records, [](const auto& known) { return known.student.key; });
    throw UsageError(fmt::format("{} has no student \"{}\", so nothing was changed.{}", out, word,
                                 did_you_mean(word, keys)));
  }
  return *record;
}

}  // namespace warplab
