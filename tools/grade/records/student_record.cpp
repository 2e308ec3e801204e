#include "grade/records/student_record.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <stdexcept>

#include "course/workspace.hpp"
#include "grade/records/graded.hpp"
#include "support/bytes.hpp"
#include "support/csv.hpp"
#include "support/errors.hpp"
#include "support/json_lists.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

std::string record_path(const std::string& out, const Student& student) {
  return student_folder(out, student) + "/student.json";
}

void read_record(const std::string& path, StudentRecord& record) {
  try {
    const Json json = read_document(path);
    record.student.name = json["name"].text();
    record.student.id = json["id"].text();
    record.earlier_ids = texts_of(json["earlier_ids"]);
    for (const std::string& lab : json["labs"].keys()) {
      record.labs[lab] = read_history(json["labs"][lab]);
      if (json["labs"][lab].has("delivery")) {
        record.deliveries[lab] = read_delivery(json["labs"][lab]["delivery"]);
      }
    }
  } catch (const std::runtime_error& error) {
    throw UsageError(fmt::format(
        "{}\nIf the file is damaged, delete it. The student's scores then stay, and only the "
        "memory of their earlier submissions is lost.",
        error.what()));
  }
}

// By the name of their feedback. A spreadsheet may have saved the file again.
std::map<std::string, Student> students_in_grades(const std::string& out) {
  std::map<std::string, Student> students;
  const std::string text = is_file(out + "/grades.csv") ? read_text(out + "/grades.csv") : "";
  for (const char delimiter : kCsvDelimiters) {
    std::map<std::string, std::size_t> columns;
    for (const CsvRow& row : parse_csv(text, delimiter).rows) {
      const auto cell = [&](const char* title) {
        return columns.count(title) == 0 ? "" : row.text(columns[title]);
      };
      if (columns.count("feedback") != 0) {
        students[cell("feedback")] = {"", cell("student"), cell("id"), cell("late") == "late"};
        continue;
      }
      for (std::size_t column = 0; column < row.cells.size(); ++column) {
        columns[row.text(column)] = column;
      }
    }
  }
  return students;
}

std::time_t time_of_grading(const GradedLab& graded) {
  std::tm parts = {};
  const std::string started = graded.runs.empty() ? "" : graded.runs[0].result.started;
  return strptime(started.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts) == nullptr ? 0 : timegm(&parts);
}

void rebuild_histories(const std::string& folder, const std::vector<LabInfo>& course,
                       StudentRecord& record) {
  for (const LabInfo& lab : course) {
    if (const std::optional<GradedLab> graded = load_undamaged(folder, lab)) {
      History& history = record.labs[lab.id];
      history.late = record.student.late;
      history.is_refused = !graded->hand_in.problem.empty() && !graded->hand_in.is_absent;
      if (graded->hand_in.problem.empty()) {
        history.make_current(
            {content_of(folder, lab), {Origin::Clock::kGraded, time_of_grading(*graded), 0, ""}});
      }
    }
  }
  record.student.late = false;
}

}  // namespace

Delivery StudentRecord::delivery_of(const std::vector<LabInfo>& among) const {
  Delivery found;
  bool has_sources = false;
  for (const LabInfo& lab : among) {
    if (deliveries.count(lab.id) != 0 && (labs.at(lab.id).current || !has_sources)) {
      found = deliveries.at(lab.id);
      has_sources = labs.at(lab.id).current.has_value();
    }
  }
  return found;
}

std::string StudentRecord::download_of_sources(const std::string& lab) const {
  return deliveries.count(lab) != 0 && labs.at(lab).current ? deliveries.at(lab).download_name : "";
}

std::vector<StudentRecord> open_records(const std::string& out,
                                        const std::vector<LabInfo>& course) {
  make_folders(out + "/students");
  std::optional<std::map<std::string, Student>> listed;
  std::vector<std::string> unlisted;
  std::vector<StudentRecord> records;
  for (const std::string& key : list_folder(out + "/students")) {
    StudentRecord record = {{key, key, "", false}, {}, {}, {}};
    const std::string folder = student_folder(out, record.student);
    if (is_file(record_path(out, record.student))) {
      read_record(record_path(out, record.student), record);
      records.push_back(record);
    } else if (is_folder(folder + "/graded")) {
      if (!listed) {
        listed = students_in_grades(out);
      }
      if (const auto row = listed->find(feedback_name(record.student)); row != listed->end()) {
        record.student = {key, row->second.name, row->second.id, row->second.late};
      } else if (!listed->empty()) {
        unlisted.push_back(key);
      }
      rebuild_histories(folder, course, record);
      save_record(out, record);
      records.push_back(record);
    }
  }
  if (!unlisted.empty()) {
    std::cerr << hang("note: ",
                      printable("These have results but no row in grades.csv, and get one; "
                                "--remove drops a student: " +
                                join(unlisted, ", ")));
  }
  return records;
}

void save_record(const std::string& out, const StudentRecord& record) {
  Json labs = Json::object();
  for (const auto& lab : record.labs) {
    Json entry = history_json(lab.second);
    if (record.deliveries.count(lab.first) != 0) {
      entry.set("delivery", delivery_json(record.deliveries.at(lab.first)));
    }
    labs.set(lab.first, entry);
  }
  const Json json = Json::object({{"format", kFormat},
                                  {"name", record.student.name},
                                  {"id", record.student.id},
                                  {"earlier_ids", json_array(record.earlier_ids)},
                                  {"labs", labs}});
  make_folders(student_folder(out, record.student));
  write_text(record_path(out, record.student), json.pretty() + "\n");
}

void remove_student(const std::string& out, const Student& student) {
  const std::string folder = student_folder(out, student);
  const std::string bin = out + "/students/.removed";
  remove_file(out + "/" + feedback_name(student));
  // In one step, so that a kill leaves no half of a student.
  remove_tree(bin);
  if (std::rename(folder.c_str(), bin.c_str()) != 0 && errno != ENOENT) {
    throw MachineError(fmt::format("Cannot remove {}: {}", folder, std::strerror(errno)));
  }
  remove_tree(bin);
}

std::string content_of(const std::string& workspace, const LabInfo& lab) {
  std::string all;
  for (const std::string& name : lab.handed_in()) {
    if (const auto bytes = read_bytes(workspace + "/" + lab_file(lab, name))) {
      all += name + text_fingerprint(*bytes);
    }
  }
  return text_fingerprint(all);
}

}  // namespace warplab
