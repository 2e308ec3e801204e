#include "grade/results/scored_student.hpp"

#include <stdexcept>

#include "grade/lists.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

GradedLab graded_or_faulty(const std::string& folder, const LabInfo& lab) {
  GradedLab nothing = {{lab.id, "", false, {}}, {}, "", "", ""};
  try {
    return load_graded(folder, lab).value_or(nothing);
  } catch (const std::runtime_error& error) {
    nothing.fault = error.what();
    return nothing;
  }
}

Circumstances circumstances_of(const ClassResults& results, const StudentRecord& record,
                               const LabInfo& lab) {
  const auto deadline = results.deadlines.find(lab.id);
  return {results.policy.answers_worth(lab),
          deadline == results.deadlines.end() ? std::nullopt
                                              : std::optional<Deadline>(deadline->second),
          record.delivery_of({lab}), record.labs.at(lab.id).late,
          results.marks.of(record.student.key, lab.id)};
}

}  // namespace

ScoredStudent score_student(const ClassResults& results, const StudentRecord& record,
                            const std::vector<LabInfo>& labs) {
  const Student& student = record.student;
  ScoredStudent scored = {student, student_folder(results.out, student), {}, Standing::kError, 0,
                          0};
  for (const LabInfo& lab : labs) {
    const bool is_shown =
        any_of(results.labs, [&](const LabInfo& one) { return one.id == lab.id; });
    if (!is_shown || record.labs.count(lab.id) == 0) {
      continue;
    }
    GradedLab graded = graded_or_faulty(scored.folder, lab);
    LabScore score = score_lab(lab, results.policy.worth(lab), graded);
    const ScoreAccount account = finish_score(circumstances_of(results, record, lab), score);
    scored.student.late |= account.is_late;
    scored.score += score.score;
    scored.max_score += score.max_score;
    scored.labs.push_back({lab, std::move(graded), std::move(score), account});
  }
  scored.standing = overall_standing(
      map_vector(scored.labs, [](const ScoredLab& lab) { return lab.score.standing; }));
  return scored;
}

}  // namespace warplab
