#include "grade/results/matches.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "course/pristine.hpp"
#include "grade/intake/names.hpp"
#include "grade/lists.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"
#include "warplab/hash.hpp"

namespace warplab {
namespace {

constexpr const char* kKeywords =
    " asm auto bool break case char continue default do double else false float "
    "for if int long return short sizeof static struct switch template true unsigned void "
    "volatile while __device__ __global__ __shared__ __syncthreads ";

constexpr const char* kLeftOut = " ; { } ( ) const constexpr ";

// Two students may well give the same answer of a few words.
constexpr std::size_t kLeastTellingBytes = 40;

// Those of one party are not flagged for equal work, so only a clear group counts.
std::string party_of(const StudentRecord& record, const LabInfo& lab) {
  const Student& student = record.student;
  std::string group = record.delivery_of({lab}).authors.group;
  for (const NameInGroup& reading : names_in_group(student)) {
    if (group.empty() && !reading.may_be_first_name && contains(reading.name, " ")) {
      group = reading.group;
    }
  }
  return group.empty() ? "student " + student.key : "group " + group;
}

bool is_in_word(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

std::size_t position_after(const std::string& source, const std::string& end, std::size_t from) {
  const std::size_t at = source.find(end, from);
  return at == std::string::npos ? source.size() : at + end.size();
}

std::size_t end_of_token(const std::string& source, std::size_t at) {
  const char first = source[at];
  std::size_t end = at + 1;
  if (source.compare(at, 2, "//") == 0 || source.compare(at, 2, "/*") == 0) {
    return position_after(source, source[end] == '/' ? "\n" : "*/", at + 2);
  }
  const std::size_t word = std::min(source.find_first_not_of(" \t", end), source.size());
  if (first == '#' &&
      (source.compare(word, 7, "include") == 0 || source.compare(word, 6, "pragma") == 0)) {
    return position_after(source, "\n", at);
  }
  if (first == '"' || first == '\'') {
    while (end < source.size() && source[end] != first && source[end] != '\n') {
      end += source[end] == '\\' ? 2 : 1;
    }
    return std::min(end + 1, source.size());
  }
  const bool is_number = std::isdigit(static_cast<unsigned char>(first)) != 0;
  while (is_in_word(first) &&
         (is_in_word(source[end]) || (is_number && (source[end] == '.' || source[end] == '\'')))) {
    ++end;
  }
  return end;
}

std::uint64_t hash_in(const std::string& folder, const LabInfo& lab) {
  std::string shapes;
  for (const std::string& name : lab.sources) {
    const std::string path = fmt::format("{}/{}", folder, name);
    shapes += is_file(path) ? shape_of(read_text(path)) : "";
  }
  return stable_hash(shapes);
}

}  // namespace

std::string shape_of(const std::string& source) {
  std::string shape;
  for (std::size_t at = 0; at < source.size();) {
    const std::string token = source.substr(at, end_of_token(source, at) - at);
    const auto first = static_cast<unsigned char>(token[0]);
    at += token.size();
    const bool is_skipped_text = token.size() > 1 && (first == '/' || first == '#');
    if (std::isspace(first) != 0 || is_skipped_text || contains(kLeftOut, " " + token + " ")) {
      continue;
    }
    if (is_in_word(first) && std::isdigit(first) == 0 && !contains(kKeywords, " " + token + " ")) {
      shape += "name ";
    } else {
      shape += token + " ";
    }
  }
  return shape;
}

Matcher::Matcher(const Paths& paths, const std::vector<LabInfo>& labs) {
  for (const LabInfo& lab : labs) {
    starters_[lab.id] = hash_in(pristine_folder(paths.course, lab.id), lab);
    forms_.emplace(lab.id, AnswerForm(paths, lab));
    if (const std::string solution = paths.course + "/solutions/" + lab.id; is_folder(solution)) {
      alike_[std::make_tuple(lab.id, "code", hash_in(solution, lab))].match.has_reference = true;
    }
  }
}

void Matcher::add(const LabInfo& lab, const StudentRecord& record, const std::string& workspace) {
  const std::uint64_t hash = hash_in(workspace + "/labs/" + lab.id, lab);
  if (hash != starters_.at(lab.id) && hash != stable_hash("")) {
    note("code", lab, hash, record);
  }
  std::set<std::string> texts;
  std::string whole;
  for (const Answer& answer : forms_.at(lab.id).answers_in(workspace)) {
    texts.insert(answer.prose);
    whole += answer.prose;
  }
  texts.insert(whole);
  for (const std::string& text : texts) {
    if (text.size() >= kLeastTellingBytes) {
      note("answers", lab, stable_hash(text), record);
    }
  }
}

void Matcher::note(const std::string& what, const LabInfo& lab, std::uint64_t hash,
                   const StudentRecord& record) {
  Alike& alike = alike_[std::make_tuple(lab.id, what, hash)];
  alike.match.lab = lab.id;
  alike.match.what = what;
  alike.match.students.push_back(record.student.key);
  alike.parties.insert(party_of(record, lab));
}

std::vector<Match> Matcher::matches() const {
  std::vector<Match> found;
  for (const auto& entry : alike_) {
    const Match& match = entry.second.match;
    const bool is_repeat = any_of(found, [&](const Match& other) {
      return other.lab == match.lab && other.what == match.what && other.students == match.students;
    });
    if (entry.second.parties.size() > (match.has_reference ? 0U : 1U) && !is_repeat) {
      found.push_back(match);
    }
  }
  return found;
}

}  // namespace warplab
