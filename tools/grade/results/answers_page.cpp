// answers.html. Each question reads the students' files again, so that memory stays flat.
#include <fmt/core.h>

#include "grade/results/class_files.hpp"
#include "grade/results/draft.hpp"
#include "grade/results/written_answers.hpp"
#include "report/report.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

Markup question_title(const Question& question) {
  if (question.heading.empty()) {
    return markup("<h3>Before the first question</h3>\n");
  }
  return markup(
      "<h3>{}{}</h3>\n<pre class=\"question\">{}</pre>\n", question.heading,
      question.number == 0 ? "" : fmt::format(", {}", question.number),
      question.text.substr(std::min(question.text.find_first_not_of('\n'), question.text.size())));
}

void add_question(const ClassResults& results, const std::vector<Student>& students,
                  const AnswerForm& form, std::size_t index, Draft& page) {
  const Question& question = form.questions()[index];
  bool has_title = false;
  const auto add = [&](const Markup& html) {
    page.add(((has_title ? Markup() : question_title(question)) + html).str());
    has_title = true;
  };
  std::vector<std::string> untouched;
  for (const Student& student : students) {
    const Answer answer = form.answers_in(student_folder(results.out, student)).at(index);
    if (answer.text.empty()) {
      untouched.push_back(student.key);
    } else {
      add(markup("<div class=\"answer\"><b>{}</b><pre>{}</pre></div>\n", student.key,
                 head(answer.text, 200, 4000)));
    }
  }
  // A heading that only has items under it asks nothing itself.
  const bool asks = index > 0 && question.blank.find_first_not_of('\n') != std::string::npos;
  if (asks && !untouched.empty()) {
    add(markup("<p class=\"note\"><b>Untouched:</b> {}</p>\n", join(untouched, ", ")));
  }
}

void add_answers(const Paths& paths, const ClassResults& results, const LabInfo& lab, Draft& page) {
  const AnswerForm form(paths, lab);
  std::vector<Student> students;
  std::vector<std::string> absent;
  for (const StudentRecord& record : results.students) {
    if (!form.answers_in(student_folder(results.out, record.student)).empty()) {
      students.push_back(record.student);
    } else if (record.labs.count(lab.id) != 0) {
      absent.push_back(record.student.key);
    }
  }
  Markup html =
      markup("<h2 id=\"{}\">Lab {:02}: {}</h2>\n<p>The answers are worth {} points.</p>\n", lab.id,
             lab.number, lab.title, points_text(results.policy.answers_worth(lab)));
  if (!absent.empty()) {
    html +=
        markup("<p class=\"note\"><b>No {}:</b> {}</p>\n", lab.answers_file(), join(absent, ", "));
  }
  page.add(html.str());
  for (std::size_t index = 0; index < form.questions().size(); ++index) {
    add_question(results, students, form, index, page);
  }
}

}  // namespace

void write_answers_page(const Paths& paths, const ClassResults& results) {
  const std::string gap = "<main></main>";
  const std::string frame =
      page_html(paths, "written answers",
                markup("<header><h1>Written answers</h1><p class=\"note\">Enter their points under "
                       "<code>answers</code> in marks.csv.</p></header>\n{}",
                       Markup::trusted(gap)),
                false);
  const std::size_t middle = frame.find(gap) + gap.find("</");
  Draft page(results.out + "/answers.html");
  page.add(frame.substr(0, middle));
  for (const LabInfo& lab : results.labs) {
    if (!lab.answers_file().empty()) {
      add_answers(paths, results, lab, page);
    }
  }
  page.add(frame.substr(middle));
  page.finish();
}

}  // namespace warplab
