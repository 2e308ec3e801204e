#include "grade/results/results.hpp"

#include <fmt/core.h>

#include "grade/gradebook/gradebook.hpp"
#include "grade/results/class_files.hpp"
#include "grade/results/class_tally.hpp"
#include "grade/results/draft.hpp"
#include "grade/results/feedback.hpp"
#include "grade/results/open_points.hpp"
#include "grade/results/score_history.hpp"
#include "support/errors.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

Json student_json(const ScoredStudent& scored) {
  return Json::object({{"student", scored.student.name},
                       {"key", scored.student.key},
                       {"score", scored.standing == Standing::kError ? Json() : Json(scored.score)},
                       {"max_score", scored.max_score},
                       {"status", name_of(scored.standing)}});
}

void write_matches(const std::string& out, const std::vector<Match>& matches) {
  std::string text =
      csv_line({"lab", "group", "student", "matches_reference", "group_size", "what"});
  for (std::size_t i = 0; i < matches.size(); ++i) {
    for (const std::string& student : matches[i].students) {
      text += csv_line({matches[i].lab, std::to_string(i + 1), student,
                        matches[i].has_reference ? "yes" : "no",
                        std::to_string(matches[i].students.size()), matches[i].what});
    }
  }
  write_text(out + "/matches.csv", text);
}

void add_scores(const ScoredStudent& scored, ScoreTable& scores) {
  for (const ScoredLab& lab : scored.labs) {
    const Standing standing = lab.score.standing;
    scores[{scored.student.key, lab.lab.id}] =
        standing <= Standing::kFail ? points_text(lab.score.score) : name_of(standing);
  }
}

}  // namespace

void ClassSummary::add_list(const std::string& title, const std::vector<std::string>& items) {
  text += items.empty() ? "" : "\n" + title + ":\n";
  for (const std::string& item : items) {
    text += hang("  - ", printable(item));
  }
}

ScoreTable scores_of(const ClassResults& results) {
  ScoreTable scores;
  for (const StudentRecord& record : results.students) {
    add_scores(score_student(results, record, results.labs), scores);
  }
  return scores;
}

void note_present_scores(const ClassResults& results) {
  for (const StudentRecord& record : results.students) {
    update_score_history(score_student(results, record, results.labs), results.reason);
  }
}

ClassSummary write_results(const Paths& paths, const ClassResults& results) {
  const std::string& out = results.out;
  make_folders(out + "/feedback");
  make_folders(out + "/students");
  const std::string edited_grades = keep_edited_grades(out);
  add_mark_rows(out, results.marks, results.labs, results.students);
  Draft history(out + "/history.csv");
  history.add(history_header());
  Draft grades(out + "/grades.csv");
  Draft junit(out + "/junit.xml");
  grades.add(grades_header(results.labs));
  junit.add("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"warplab\">\n");

  ClassSummary summary;
  ClassTally tally;
  OpenPoints open_points;
  Matcher matcher(paths, results.labs);
  Json students = Json::array();
  std::vector<Mark> marks;
  for (const StudentRecord& record : results.students) {
    const Student& student = record.student;
    const ScoredStudent scored = score_student(results, record, results.labs);
    const std::vector<PastScore> past = update_score_history(scored, results.reason);
    history.add(history_lines(student, past));
    write_text(out + "/" + feedback_name(student), feedback_html(paths, scored));
    grades.add(grades_line(scored, results.labs));
    junit.add(junit_suites(scored));
    tally.add(scored);
    students.push(student_json(scored));
    open_points.add(scored, past);
    for (const ScoredLab& lab : scored.labs) {
      matcher.add(lab.lab, record, scored.folder);
    }
    add_scores(scored, summary.scores);
    if (!results.gradebook.empty()) {
      const std::vector<Mark> own = gradebook_marks(results, record, scored);
      marks.insert(marks.end(), own.begin(), own.end());
    }
  }
  junit.add("</testsuites>\n");
  junit.finish();
  history.finish();
  grades.finish();
  note_grades_file(out);
  write_answers_page(paths, results);

  const std::vector<Match> matches = matcher.matches();
  write_matches(out, matches);
  write_text(out + "/summary.html", tally.html(paths, matches));
  summary.json = tally.json(matches).set("students", students).set("grades", out + "/grades.csv");
  summary.text =
      tally.text(matches) +
      fmt::format(
          "\nGrades:   {0}/grades.csv\nSummary:  {0}/summary.html\n"
          "Answers:  {0}/answers.html\nMarks:    {0}/marks.csv\nFeedback: {0}/feedback/\n",
          out);
  summary.json.set("marks", out + "/marks.csv").set("answers", out + "/answers.html");
  const std::vector<std::string> zip_notes = write_feedback_zip(paths, results, summary);
  if (!results.gradebook.empty()) {
    write_gradebook(results, marks, summary);
  }
  std::vector<std::string> notes = open_points.notes();
  notes.insert(notes.end(), results.marks.notes.begin(), results.marks.notes.end());
  notes.insert(notes.end(), zip_notes.begin(), zip_notes.end());
  if (!edited_grades.empty()) {
    notes.push_back(fmt::format(
        "grades.csv was edited, and each run writes it anew. Your version is kept as {}. To change "
        "a score, use marks.csv.",
        edited_grades));
  }
  summary.add_list("To look at", notes);
  summary.json.set("notes", json_array(notes));
  const std::vector<std::string> commands = write_similarity_folder(paths, results);
  if (!commands.empty() && results.students.size() > 1) {
    summary.text += "\nTo find code that is only similar, use Dolos or JPlag:\n  " +
                    join(commands, "\n  ") + "\n";
  }
  summary.text = printable(summary.text);
  return summary;
}

}  // namespace warplab
