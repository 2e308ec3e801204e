#include "grade/marks/marks_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/sheet.hpp"
#include "grade/lists.hpp"
#include "grade/marks/cell_numbers.hpp"
#include "grade/records/score.hpp"
#include "support/bytes.hpp"
#include "support/errors.hpp"
#include "support/suggest.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr double kMostPoints = 1e6;
constexpr double kMostExtensionDays = 366;  // More is a date that a spreadsheet shows as a number.
constexpr int kMostLikelyDaysOff = 180;     // From the deadline. More suggests a wrong year.
constexpr std::size_t kMostCellsNamed = 20;

std::vector<std::string> entry_titles() {
  return {"answers", "adjustment", "override", "extension", "submitted", "comment"};
}

std::vector<std::string> mark_titles() {
  std::vector<std::string> titles = entry_titles();
  titles.insert(titles.begin(), {"student", "name", "lab"});
  return titles;
}

// A spreadsheet drops the leading zeros of a key that is a number.
std::string comparable(const std::string& student) {
  std::string plain = lowered(composed(student));
  return plain.erase(0, is_digits(plain) ? plain.find_first_not_of('0') : 0);
}

// The key of the one record that `student` names, or else empty.
std::string key_named_by(const std::string& student, const std::vector<StudentRecord>& records) {
  const std::string plain = comparable(student);
  const std::vector<std::function<bool(const Student&)>> tests = {
      [&](const Student& known) { return known.key == student; },
      [&](const Student& known) { return comparable(known.key) == plain; },
      [&](const Student& known) { return comparable(known.name) == plain; }};
  for (const auto& test : tests) {
    const auto fits = [&](const StudentRecord& record) { return test(record.student); };
    if (std::count_if(records.begin(), records.end(), fits) == 1) {
      return std::find_if(records.begin(), records.end(), fits)->student.key;
    }
  }
  return "";
}

class MarksReader {
 public:
  MarksReader(const std::string& path, const std::vector<LabInfo>& course, const Policy& policy,
              const Deadlines& deadlines, const std::vector<StudentRecord>& records)
      : sheet_(read_sheet(path, mark_titles())),
        course_(course),
        policy_(policy),
        deadlines_(deadlines),
        records_(records) {
    for (const std::string& title : mark_titles()) {
      columns_[title] = sheet_.column(title);
    }
  }

  ClassMarks read() {
    check_header();
    const bool has_header = errors_.empty();
    for (row_ = sheet_.header + 1; has_header && row_ < sheet_.file.rows.size(); ++row_) {
      read_row();
    }
    if (!errors_.empty()) {
      throw UsageError(printable(head(join(errors_, "\n"), kMostCellsNamed, 600)) +
                       "No result was written. Correct that, and run the command again.");
    }
    return marks_;
  }

 private:
  void check_header() {
    const CsvRow& header = sheet_.titles();
    // Another column may then be that one, under a new title.
    const bool lacks_a_column = any_of(entry_titles(), [&](const std::string& title) {
      return columns_[title] == std::string::npos;
    });
    for (std::size_t at = 0; at < header.cells.size(); ++at) {
      const std::string meant = near_miss(header.text(at), entry_titles());
      if (!meant.empty() && columns_[meant] == std::string::npos) {
        errors_.push_back(fmt::format("{} is not a known column. Did you mean {}?",
                                      sheet_.place(sheet_.header, at), meant));
      } else if (lacks_a_column && !header.text(at).empty() &&
                 !is_among(plain_title(header.text(at)), mark_titles())) {
        marks_.notes.push_back(fmt::format("{} is not read. The columns that count are {}.",
                                           sheet_.place(sheet_.header, at),
                                           join(entry_titles(), ", ")));
      }
    }
    for (const char* title : {"student", "lab"}) {
      if (columns_[title] == std::string::npos) {
        errors_.push_back(fmt::format("{} has no column \"{}\".", sheet_.path, title));
      }
    }
  }

  std::string cell(const std::string& title) const {
    return sheet_.file.rows[row_].text(columns_.at(title));
  }

  std::string about(const std::string& title, const std::string& remark) const {
    return fmt::format("{}: \"{}\" {}.", sheet_.place(row_, columns_.at(title)),
                       cell(title).substr(0, 60), remark);
  }

  void read_cell(const std::string& title, const std::function<void(const std::string&)>& take) {
    try {
      if (!cell(title).empty()) {
        take(cell(title));
      }
    } catch (const UnreadableValue& error) {
      errors_.push_back(about(title, error.what()));
    }
  }

  HandMarks read_points(const LabInfo& lab) {
    HandMarks marks;
    marks.comment = cell("comment");
    const double answers_worth = policy_.answers_worth(lab);
    read_cell("answers", [&](const std::string& text) {
      if (answers_worth == 0 && number_in(text) > 0) {
        throw UnreadableValue(
            "is more than the answers are worth, which is nothing until course.json sets "
            "\"answers\" under \"grading\"");
      }
      marks.answers = number_between(text, 0, answers_worth);
    });
    read_cell("adjustment", [&](const std::string& text) {
      marks.adjustment = number_between(text, -kMostPoints, kMostPoints);
      if (std::abs(marks.adjustment) > policy_.worth(lab) + answers_worth) {
        marks_.notes.push_back(about("adjustment", "is more than the lab is worth, and counts"));
      }
    });
    read_cell("override", [&](const std::string& text) {
      marks.override_points = number_between(text, 0, kMostPoints);
      if (*marks.override_points > policy_.worth(lab) + answers_worth) {
        marks_.notes.push_back(about("override", "is more than the lab is worth, and counts"));
      }
    });
    return marks;
  }

  void read_times(const LabInfo& lab, HandMarks& marks) {
    const bool has_deadline = deadlines_.count(lab.id) != 0;
    const std::string zone = has_deadline ? deadlines_.at(lab.id).time_zone : "UTC";
    read_cell("extension", [&](const std::string& text) {
      if (number_in(text)) {
        marks.extension_days = number_between(text, 0, kMostExtensionDays);
      } else if (text.find_first_of("-/.,") == std::string::npos) {
        throw UnreadableValue("is neither a number of days, such as 2, nor a new deadline");
      } else {
        marks.extended_to = read_due_time(text, zone);
      }
    });
    read_cell("submitted",
              [&](const std::string& text) { marks.submitted = read_time(text, zone); });
    for (const char* title : {"extension", "submitted"}) {
      if (!has_deadline && !cell(title).empty()) {
        marks_.notes.push_back(about(title, "has no effect, as the lab has no deadline"));
      }
    }
  }

  void note_unlikely_times(const HandMarks& marks, LocalTime due, bool is_flagged_late) {
    const auto note = [&](const char* title, const std::string& remark) {
      marks_.notes.push_back(about(title, remark));
    };
    const auto note_if_far = [&](const char* title, LocalTime time) {
      if (const LocalTime days = std::abs(time - due) / kMinutesInDay; days > kMostLikelyDaysOff) {
        note(title, fmt::format("is {} days from the deadline, and counts. Check its year", days));
      }
    };
    if (marks.extension_days > 1 && marks.extension_days != std::floor(marks.extension_days)) {
      note("extension", "counts as a number of days. If it is a date, write it as 2030-01-31");
    }
    if (marks.extended_to.value_or(due) < due) {
      note("extension", "has no effect, as the deadline is later");
    } else {
      note_if_far("extension", marks.extended_to.value_or(due));
    }
    note_if_far("submitted", marks.submitted.value_or(due));
    if (is_flagged_late && marks.submitted && *marks.submitted < due) {
      note("submitted", "is before the deadline, and counts, though Canvas says that it is late");
    }
  }

  const LabInfo* lab_of_row() const try {
    return cell("lab").empty() ? nullptr : &find_lab(course_, cell("lab"));
  } catch (const UsageError&) {
    return nullptr;
  }

  void read_row() {
    const bool has_entries =
        any_of(entry_titles(), [&](const std::string& title) { return !cell(title).empty(); });
    const LabInfo* lab = lab_of_row();
    if (lab == nullptr) {
      errors_.insert(errors_.end(), has_entries ? 1 : 0, about("lab", "is not a lab"));
      return;
    }
    const std::pair<std::string, std::string> place = {key_named_by(cell("student"), records_),
                                                       lab->id};
    if (!has_entries) {
      marks_.rows.emplace(place, HandMarks{});
      return;
    }
    HandMarks marks = read_points(*lab);
    read_times(*lab, marks);
    const auto graded = std::find_if(records_.begin(), records_.end(), [&](const auto& record) {
      return record.student.key == place.first && record.labs.count(lab->id) != 0;
    });
    if (graded == records_.end()) {
      const auto keys = map_vector(records_, [](const auto& known) { return known.student.key; });
      marks_.notes.push_back(
          about("student", "has no result for this lab, so the row has no effect") +
          (place.first.empty() ? did_you_mean(cell("student"), keys) : ""));
    } else if (!entered_in_.emplace(place, row_).second) {
      errors_.push_back(about(
          "student", fmt::format("also has marks for this lab in row {}", entered_in_[place] + 1)));
    } else if (deadlines_.count(lab->id) != 0) {
      note_unlikely_times(marks, deadlines_.at(lab->id).due, graded->labs.at(lab->id).late);
    }
    marks_.rows[place] = marks;
  }

  Sheet sheet_;
  const std::vector<LabInfo>& course_;
  const Policy& policy_;
  const Deadlines& deadlines_;
  const std::vector<StudentRecord>& records_;
  std::map<std::string, std::size_t> columns_;
  std::size_t row_ = 0;
  std::map<std::pair<std::string, std::string>, std::size_t> entered_in_;
  std::vector<std::string> errors_;
  ClassMarks marks_;
};

}  // namespace

std::string HandMarks::fingerprint() const {
  if (!answers && !override_points && !submitted && adjustment == 0) {
    return "";
  }
  return text_fingerprint(fmt::format("{} {} {} {} {}", answers.value_or(-1), adjustment,
                                      override_points.value_or(-1), submitted.value_or(-1),
                                      comment));
}

HandMarks ClassMarks::of(const std::string& student, const std::string& lab) const {
  const auto row = rows.find({student, lab});
  return row == rows.end() ? HandMarks{} : row->second;
}

ClassMarks read_marks(const std::string& out, const std::vector<LabInfo>& course,
                      const Policy& policy, const Deadlines& deadlines,
                      const std::vector<StudentRecord>& records) {
  const std::string path = out + "/marks.csv";
  return is_file(path) ? MarksReader(path, course, policy, deadlines, records).read()
                       : ClassMarks{};
}

void add_mark_rows(const std::string& out, const ClassMarks& marks,
                   const std::vector<LabInfo>& labs, const std::vector<StudentRecord>& records) {
  const std::string path = out + "/marks.csv";
  if (!is_file(path)) {
    write_text(path, csv_line(mark_titles()));
  }
  Sheet sheet = read_sheet(path, mark_titles());
  const std::size_t rows_before = sheet.file.rows.size();
  const std::size_t width = sheet.titles().cells.size();
  const std::map<std::string, std::size_t> columns = {{"student", sheet.column("student")},
                                                      {"name", sheet.column("name")},
                                                      {"lab", sheet.column("lab")}};
  for (const LabInfo& lab : labs) {
    for (const StudentRecord& record : records) {
      if (record.labs.count(lab.id) == 0 || marks.rows.count({record.student.key, lab.id}) != 0) {
        continue;
      }
      std::vector<std::string> cells(width);
      cells.at(columns.at("student")) = record.student.key;
      cells.at(columns.at("lab")) = lab.id;
      if (columns.at("name") < width) {
        cells[columns.at("name")] = record.student.name;
      }
      sheet.file.append(cells);
    }
  }
  if (sheet.file.rows.size() > rows_before) {
    write_text(real_path(path), sheet.file.bytes());  // It may be a link to a shared folder.
  }
}

}  // namespace warplab
