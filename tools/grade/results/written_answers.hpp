// A lab's answers.md, taken apart into its questions.
#pragma once

#include <string>
#include <vector>

#include "course/labs.hpp"
#include "course/paths.hpp"

namespace warplab {

// The text under a heading, or one numbered item of it. The first is all before any heading.
struct Question {
  std::string heading;
  int number;         // 0 unless it is an item.
  std::string blank;  // Its part of the form, as handed out.
  std::string text;   // The same, or the handout's item where the form has only the number.
};

struct Answer {
  std::string text;   // Without the form's own lines. Empty if it is untouched.
  std::string prose;  // The student's words, in lower case, without tables and numbers.
};

class AnswerForm {
 public:
  // It has no questions if the lab has no Markdown file to hand in.
  AnswerForm(const Paths& paths, const LabInfo& lab);

  const std::vector<Question>& questions() const { return questions_; }

  // One for each question. None if `workspace` lacks the file.
  std::vector<Answer> answers_in(const std::string& workspace) const;

 private:
  std::string file_;
  std::vector<Question> questions_;
};

}  // namespace warplab
