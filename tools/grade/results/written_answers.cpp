#include "grade/results/written_answers.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include "course/pristine.hpp"
#include "course/workspace.hpp"
#include "grade/intake/names.hpp"
#include "grade/lists.hpp"
#include "support/digits.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::vector<std::string> words_in(std::string text) {
  for (char& c : text) {
    const auto byte = static_cast<unsigned char>(c);
    c = std::isalnum(byte) != 0 || byte >= 0x80 ? c : '/';
  }
  return parts_of(lowered(text));
}

// Empty unless `line` is a heading below the title.
std::string heading_in(const std::string& line) {
  return starts_with(line, "##") ? line.substr(std::min(line.find_first_not_of("# "), line.size()))
                                 : "";
}

// 0 unless `line` starts a numbered item. "2.5 times" does not.
int item_number(const std::string& line) {
  const std::size_t end = line.find_first_of(".)");
  return end == std::string::npos || is_digits(line.substr(end + 1, 1))
             ? 0
             : whole_number(line.substr(0, end), 2).value_or(0);
}

bool is_table_row(const std::string& line) { return starts_with(line, "|"); }

std::vector<Question> questions_in(const std::string& form) {
  std::vector<Question> questions(1);
  for (const std::string& line : split(form, '\n')) {
    if (!heading_in(line).empty()) {
      questions.push_back({heading_in(line), 0, "", ""});
      continue;
    }
    if (item_number(line) > questions.back().number) {
      questions.push_back({questions.back().heading, item_number(line), "", ""});
    }
    questions.back().blank += line + "\n";
  }
  return questions;
}

// The student's lines under each question. A heading or a number that the form lacks is just text.
std::vector<std::string> parts_by_question(const std::vector<Question>& questions,
                                           const std::string& text) {
  std::vector<std::string> parts(questions.size());
  auto current = questions.begin();
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> heading = words_in(heading_in(line));
    const int number = item_number(line);
    const auto next = std::find_if(questions.begin(), questions.end(), [&](const Question& other) {
      return heading.empty() ? number > current->number && other.number == number &&
                                   other.heading == current->heading
                             : words_in(other.heading) == heading;
    });
    current = next == questions.end() ? current : next;
    if (heading.empty() || next == questions.end()) {
      parts.at(static_cast<std::size_t>(current - questions.begin())) += line + "\n";
    }
  }
  return parts;
}

// Words count, and not lines, since an editor may have wrapped the form anew.
std::vector<std::string> added_words(const std::string& text, const std::string& blank) {
  const std::vector<std::string> given = words_in(blank);
  std::multiset<std::string> unseen(given.begin(), given.end());
  return filtered(words_in(text), [&](const std::string& word) {
    const auto seen = unseen.find(word);
    if (seen == unseen.end()) {
      return true;
    }
    unseen.erase(seen);
    return false;
  });
}

Answer answer_in(const std::string& part, const Question& question) {
  if (added_words(part, question.blank).empty()) {
    return {};
  }
  const std::vector<std::string> given = split(question.blank, '\n');
  std::string text;
  std::string prose;
  for (const std::string& line : split(part, '\n')) {
    text += is_table_row(line) || line.empty() || !is_among(line, given) ? line + "\n" : "";
    prose += is_table_row(line) ? "" : line + "\n";
  }
  if (question.number != 0 && starts_with(text, given.at(0))) {
    text.erase(0, given[0].size());
  }
  text.erase(text.find_last_not_of(" \n") + 1);
  text.erase(0, text.find_first_not_of(" \n"));
  const auto is_word = [](const std::string& word) { return !is_digits(word); };
  return {text, join(filtered(added_words(prose, question.blank), is_word), " ")};
}

}  // namespace

AnswerForm::AnswerForm(const Paths& paths, const LabInfo& lab) {
  const std::string name = lab.answers_file();
  if (name.empty()) {
    return;
  }
  file_ = lab_file(lab, name);
  // A course that is not under git cannot tell an edited form from a blank one.
  const std::optional<std::string> blank = read_pristine(paths, lab, name);
  questions_ = questions_in(blank ? *blank : read_bytes(paths.course + "/" + file_).value_or(""));
  const std::vector<Question> handout =
      questions_in(read_bytes(paths.course + "/" + lab_file(lab, "README.md")).value_or(""));
  for (Question& question : questions_) {
    const auto asked = std::find_if(handout.begin(), handout.end(), [&](const Question& other) {
      return other.heading == question.heading && other.number == question.number;
    });
    const bool is_bare = question.number != 0 && words_in(question.blank).size() == 1;
    question.text = is_bare && asked != handout.end() ? asked->blank : question.blank;
  }
}

std::vector<Answer> AnswerForm::answers_in(const std::string& workspace) const {
  std::vector<Answer> answers;
  if (file_.empty() || !is_file(workspace + "/" + file_)) {
    return answers;
  }
  const auto parts = parts_by_question(questions_, read_text(workspace + "/" + file_));
  for (std::size_t i = 0; i < parts.size(); ++i) {
    answers.push_back(answer_in(parts[i], questions_[i]));
  }
  // What precedes the questions is the form's instructions, which differ between handouts.
  if (std::any_of(parts.begin() + 1, parts.end(), [](const auto& part) { return !part.empty(); })) {
    answers[0].prose.clear();
  }
  return answers;
}

}  // namespace warplab
