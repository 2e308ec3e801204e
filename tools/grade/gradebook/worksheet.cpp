#include "grade/gradebook/worksheet.hpp"

#include <fmt/core.h>

#include <set>

#include "grade/gradebook/row_owners.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "grade/marks/local_time.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

struct WorksheetTimes {
  std::size_t submitted_column;
  std::size_t status_column;

  explicit WorksheetTimes(const Gradebook& book)
      : submitted_column(column_titled(book, {"last modified (submission)"})),
        status_column(column_titled(book, {"status"})) {}

  std::string submitted(const CsvRow& row) const {
    return row.text(submitted_column) == "-" ? "" : row.text(submitted_column);
  }

  // The status then ends in "Extension granted until: TIME".
  std::string extended_to(const CsvRow& row) const {
    const std::string status = row.text(status_column);
    const std::size_t colon = status.find(": ", status.find("Extension"));
    return colon == std::string::npos ? "" : status.substr(colon + 2);
  }
};

// Its identifier is "Participant 12", in the teacher's language.
bool is_participant(const StudentRow& row) { return !row.id.empty() && row.identifier != row.id; }

Labels labels_of(const StudentRow& row) {
  Labels labels = row.logins;
  labels.push_back(row.name.empty() ? row.identifier : row.name);
  return labels;
}

Authors authors_in(const std::vector<StudentRow>& rows, const StudentRow& own, bool is_group) {
  Authors authors = {is_group ? Labels() : labels_of(own), own.group, {}};
  for (const StudentRow& row : rows) {
    if (row.group == own.group) {
      authors.members.push_back(labels_of(row));
    }
  }
  return authors;
}

}  // namespace

void check_worksheet_times(const Gradebook& book) {
  const WorksheetTimes times(book);
  for (const StudentRow& row : student_rows(book)) {
    const CsvRow& cells = book.file.rows[row.row];
    for (const auto& time : {std::make_pair(times.submitted_column, times.submitted(cells)),
                             std::make_pair(times.status_column, times.extended_to(cells))}) {
      try {
        if (!time.second.empty()) {
          read_time(time.second, "UTC");
        }
      } catch (const UnreadableValue& error) {
        throw UsageError(printable(fmt::format(
            "{}: \"{}\" {}.\nOr download the worksheet again, in English, and leave it unopened.",
            book.place(row.row, time.first), time.second, error.what())));
      }
    }
  }
}

void learn_from_worksheet(const Gradebook& book, const std::vector<LabInfo>& labs,
                          std::vector<StudentRecord>& records) {
  const WorksheetTimes times(book);
  const std::vector<StudentRow> rows = student_rows(book);
  const std::vector<Mark> marks = map_vector(records, [&](const StudentRecord& record) {
    return Mark{record.student,
                record.earlier_ids,
                Standing::kPass,
                0,
                "",
                record.delivery_of(labs).authors.person,
                false,
                ""};
  });
  std::set<std::pair<std::string, std::string>> seen;
  for (const auto& owned : find_owners(rows, marks).owned) {
    const StudentRow& row = *owned.first;
    StudentRecord& record = records.at(static_cast<std::size_t>(owned.second - marks.data()));
    const bool is_group = Spelling(record.student.name).has_letters_of(Spelling(row.group));
    for (const LabInfo& lab : labs) {
      if (!is_participant(row) || record.labs.count(lab.id) == 0) {
        continue;
      }
      Delivery& delivery = record.deliveries[lab.id];
      // Moodle numbers the participants anew in each assignment, so this lab is another's.
      const auto download = read_platform_name(delivery.download_name, true);
      if (download && !is_group && download->student.id != row.id) {
        continue;
      }
      if (const std::string time = times.submitted(book.file.rows[row.row]); !time.empty()) {
        delivery.submitted = time;
        // A group has the extension of any of its members.
        const std::string extended_to = times.extended_to(book.file.rows[row.row]);
        const bool is_first_row = seen.emplace(record.student.key, lab.id).second;
        delivery.extended_to =
            is_first_row || !extended_to.empty() ? extended_to : delivery.extended_to;
      }
      delivery.shares_name = !is_group && any_of(rows, [&](const StudentRow& other) {
        return &other != &row && other.name == row.name;
      });
      if (!row.group.empty()) {
        delivery.authors = authors_in(rows, row, is_group);
      }
    }
  }
}

std::vector<LabInfo> labs_of_worksheet(const Gradebook& book, const std::vector<LabInfo>& labs,
                                       const std::vector<StudentRecord>& records) {
  const std::vector<StudentRow> rows = filtered(student_rows(book), is_participant);
  return filtered(labs, [&](const LabInfo& lab) {
    return any_of(records, [&](const StudentRecord& record) {
      const auto download = read_platform_name(record.download_of_sources(lab.id), true);
      return download && any_of(rows, [&](const StudentRow& row) {
               return row.id == download->student.id &&
                      Spelling(download->student.name).agrees_with(Spelling(row.name));
             });
    });
  });
}

}  // namespace warplab
