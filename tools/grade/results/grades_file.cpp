// grades.csv
#include <fmt/core.h>

#include <algorithm>

#include "course/workspace.hpp"
#include "grade/results/class_files.hpp"
#include "support/bytes.hpp"
#include "support/csv.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

std::string grades_note_path(const std::string& out) { return out + "/.warplab-grades.json"; }

std::string grades_note(const std::string& grades) {
  return Json::object({{"format", kFormat}, {"fingerprint", text_fingerprint(grades)}}).compact() +
         "\n";
}

std::string score_cell(Standing standing, double score) {
  return standing == Standing::kError ? "" : points_text(score);
}

// Why the program did not compile or run to its end, in a line. Empty if it did.
std::string ending_remark(const LabScore& score) {
  for (const ScoredCheck& scored : score.checks) {
    const std::vector<std::string> lines = split(scored.check.message, '\n');
    if (scored.check.step != 0 || scored.check.status != Status::kFail || lines.empty()) {
      continue;
    }
    if (!ends_with(lines[0], ":") || lines.size() == 1) {
      return lines[0];
    }
    // The compiler's warnings may come first.
    const auto error = std::find_if(lines.begin() + 1, lines.end(), [](const std::string& line) {
      return !starts_with(line, " ") && contains(line, "error:");
    });
    return lines[0] + " " + (error == lines.end() ? lines[1] : *error);
  }
  return "";
}

}  // namespace

std::string grades_header(const std::vector<LabInfo>& labs) {
  std::vector<std::string> cells = {"student", "score", "max_score", "status", "id", "late"};
  for (const LabInfo& lab : labs) {
    cells.push_back(lab.id);
  }
  cells.insert(cells.end(), {"feedback", "notes"});
  return csv_line(cells);
}

std::string grades_line(const ScoredStudent& scored, const std::vector<LabInfo>& labs) {
  const Student& student = scored.student;
  std::vector<std::string> cells = {student.name,
                                    score_cell(scored.standing, scored.score),
                                    points_text(scored.max_score),
                                    name_of(scored.standing),
                                    student.id,
                                    student.late ? "late" : ""};
  std::vector<std::string> notes;
  std::map<std::string, std::string> lab_cells;
  for (const ScoredLab& lab : scored.labs) {
    lab_cells[lab.lab.id] = score_cell(lab.score.standing, lab.score.score);
    std::vector<std::string> remarks = lab.graded.hand_in.notes;
    const std::string reason =
        lab.score.reason.empty() ? ending_remark(lab.score) : lab.score.reason;
    if (!reason.empty()) {
      remarks.insert(remarks.begin(), reason.substr(0, 1000));
    }
    remarks.insert(remarks.end(), lab.account.lines.begin(), lab.account.lines.end());
    if (!remarks.empty()) {
      notes.push_back(fmt::format("Lab {:02}: {}", lab.lab.number, join(remarks, " ")));
    }
  }
  for (const LabInfo& lab : labs) {
    cells.push_back(lab_cells[lab.id]);
  }
  cells.insert(cells.end(), {feedback_name(student), join(notes, " ")});
  return csv_line(cells);
}

std::string keep_edited_grades(const std::string& out) {
  const std::optional<std::string> grades = read_bytes(out + "/grades.csv");
  const std::optional<std::string> note = read_bytes(grades_note_path(out));
  if (!grades || !note || *note == grades_note(*grades)) {
    return "";
  }
  for (int number = 1;; ++number) {
    if (std::string copy = fmt::format("{}/grades-edited-{}.csv", out, number); !is_file(copy)) {
      write_text(copy, *grades);
      return copy;
    }
  }
}

void note_grades_file(const std::string& out) {
  write_text(grades_note_path(out), grades_note(read_raw(out + "/grades.csv")));
}

}  // namespace warplab
