// gradebook.csv
#include <fmt/core.h>

#include "grade/gradebook/worksheet.hpp"
#include "grade/lists.hpp"
#include "grade/results/class_files.hpp"
#include "grade/results/feedback.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

bool is_in_column(const ClassResults& results, const LabInfo& lab) {
  return any_of(results.column_labs, [&](const LabInfo& one) { return one.id == lab.id; });
}

}  // namespace

std::vector<Mark> gradebook_marks(const ClassResults& results, const StudentRecord& record,
                                  const ScoredStudent& scored) {
  std::vector<Mark> marks;
  for (const ScoredLab& lab : scored.labs) {
    if (!is_in_column(results, lab.lab)) {
      continue;
    }
    const Authors authors = record.delivery_of({lab.lab}).authors;
    Mark mark = {record.student,  record.earlier_ids,   lab.score.standing,
                 lab.score.score, lab.lab.id,           authors.person,
                 false,           feedback_comment(lab)};
    if (!authors.person.empty() || authors.members.empty()) {
      marks.push_back(mark);
    }
    mark.is_inherited = true;
    for (const Labels& member : authors.members) {
      mark.labels = member;
      marks.insert(marks.end(), member == authors.person ? 0 : 1, mark);
    }
  }
  return marks;
}

void write_gradebook(const ClassResults& results, const std::vector<Mark>& marks,
                     ClassSummary& summary) {
  double max_score = 0;
  const auto counts = [&](const LabInfo& lab) { return is_in_column(results, lab); };
  for (const LabInfo& lab : filtered(results.labs, counts)) {
    max_score +=
        in_hundredths(results.policy.worth(lab)) + in_hundredths(results.policy.answers_worth(lab));
  }
  Gradebook book = read_gradebook(results.gradebook, results.column);
  const std::vector<LabInfo> its_labs = labs_of_worksheet(book, results.labs, results.students);
  GradebookChanges changes;
  if (its_labs.empty() || any_of(its_labs, counts)) {
    changes = fill_in(book, marks, results.column_labs.size(), max_score);
  } else {
    changes.notes.push_back(
        fmt::format("This is the worksheet of the assignment in which {} was handed in, so nothing "
                    "is filled in. Check --labs and --gradebook.",
                    its_labs[0].id));
  }
  std::string path = results.out + "/gradebook.csv";
  if (is_file(path) && real_path(path) == real_path(results.gradebook)) {
    path = results.out + "/gradebook-filled.csv";
  }
  write_text(path, book.file.bytes());
  summary.text +=
      fmt::format("Upload:   {}, with {} filled in\n", path, counted(changes.filled, "score"));
  Json json = Json::object({{"file", path}, {"filled", changes.filled}});
  const auto list = [&](const char* key, const std::string& title,
                        const std::vector<std::string>& items) {
    summary.add_list(title, items);
    json.set(key, json_array(items));
  };
  list("replaced", "Marks that are replaced in the gradebook", changes.replaced);
  list("kept", "Marks that are left as they were", changes.kept);
  list("without_row", "Graded, but not found in the gradebook", changes.without_row);
  list("without_submission", "In the gradebook without a submission, and left as they were",
       changes.without_submission);
  list("notes", "Before you upload", changes.notes);
  summary.json.set("gradebook", json);
}

}  // namespace warplab
