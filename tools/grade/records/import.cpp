#include "grade/records/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <tuple>

#include "course/workspace.hpp"
#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/lists.hpp"
#include "grade/records/graded.hpp"
#include "grade/records/identity.hpp"
#include "grade/records/rostered.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/fields.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

// The student of --one, and of an archive with the name that `submit` gave it.
constexpr const char* kUnnamed = "submission";

std::vector<Submission> submissions_of(const IntakeOptions& options, const std::string& out,
                                       std::vector<StudentRecord>& records) {
  if (options.source.empty()) {
    return {};
  }
  const std::string source = real_path(options.source);
  if (!options.student.empty()) {
    const StudentRecord* known = find_student(records, options.student);
    if (known == nullptr) {
      std::cerr << hang("note: ",
                        printable(fmt::format("No student here fits \"{}\", so that is a new one.",
                                              options.student)));
    }
    return {{known == nullptr ? student_called(options.student) : known->student, {source}, ""}};
  }
  std::vector<Submission> submissions =
      options.one_student ? std::vector<Submission>{{student_called(kUnnamed), {source}, ""}}
                          : find_submissions(options.source, out + "/scratch");
  if (Student& student = submissions[0].student;
      submissions.size() == 1 && student.key == kUnnamed) {
    const Student owner = student_of(source);
    if (any_of(records,
               [&](const StudentRecord& known) { return known.student.key == owner.key; })) {
      student = owner;
    } else if (!records.empty() && (records.size() > 1 || records[0].student.key != kUnnamed)) {
      std::cerr << hang("warning: ",
                        "Nothing says whose submission this is, so it gets a row of its own. Name "
                        "the student with --student, and drop that row with --remove submission.");
    }
  }
  return submissions;
}

// Feedback goes back to Canvas as a file of the upload's kind. An archive can hold a page, and a
// source at least text.
std::string download_name_of(const Submission& submission) {
  std::string best;
  std::tuple<bool, bool, long long> best_rank(false, false, -1);
  for (const std::string& path : submission.paths) {
    const std::string name = base_name(path);
    if (const std::optional<PlatformName> known = read_platform_name(name, is_folder(path))) {
      const auto rank =
          std::make_tuple(is_archive_name(name), is_compiled(original_name(name)), known->upload);
      best = rank > best_rank ? name : best;
      best_rank = std::max(rank, best_rank);
    }
  }
  return best;
}

void remove_students(const std::vector<std::string>& words, const std::string& out,
                     std::vector<Submission>& submissions, std::vector<StudentRecord>& records) {
  const std::vector<Student> students = map_vector(
      words, [&](const std::string& word) { return require_student(records, word, out).student; });
  for (const Student& student : students) {
    const auto is_theirs = [&](const auto& item) { return item.student.key == student.key; };
    remove_student(out, student);
    records.erase(std::remove_if(records.begin(), records.end(), is_theirs), records.end());
    submissions.erase(std::remove_if(submissions.begin(), submissions.end(), is_theirs),
                      submissions.end());
  }
}

// Returns whether a source has changed.
bool copy_lab(const std::string& from, const std::string& to, const LabInfo& lab) {
  bool has_changed = false;
  for (const std::string& name : lab.handed_in()) {
    const std::optional<std::string> bytes = read_bytes(from + "/" + lab_file(lab, name));
    const std::string path = to + "/" + lab_file(lab, name);
    if (bytes == read_bytes(path)) {
      continue;
    }
    has_changed |= is_among(name, lab.sources);
    if (bytes) {
      make_folders(folder_of(path));
      write_text(path, *bytes);
    } else {
      remove_file(path);
    }
  }
  return has_changed;
}

// One submission on its way from `incoming` to the student's `folder`.
struct Importer {
  std::string incoming;
  std::string folder;
  bool late;
  bool replaces;
  bool inherits;  // Whether the saved files are known to be this student's.
  // Every lab has an answers.md, so one without a source needs the student and the lab named.
  bool takes_answers_alone;

  // Returns why the lab is not imported. Empty if it is.
  std::string offer(const LabInfo& lab, HandIn hand_in, History& history) const {
    const Version version = {content_of(incoming, lab), hand_in.origin};
    add_saved_files(lab, history, hand_in);
    const bool is_whole = hand_in.problem.empty();
    const std::optional<GradedLab> saved = load_undamaged(folder, lab);
    std::string reason;
    if (is_whole && !replaces) {
      reason = history.why_older(version);
    } else if (history.current || (saved && history.is_refused && hand_in.is_absent)) {
      reason = hand_in.problem;
    }
    if (reason.empty()) {
      take(lab, hand_in, saved);
      note(hand_in, version, history);
      return reason;
    }
    if (is_whole) {
      history.pass_over(version);
    }
    if (!saved) {
      save_graded(folder, {{lab.id, "", false, {}}, {}, "", "", ""});
    }
    return reason;
  }

  // A correction of one file does not withdraw the others.
  void add_saved_files(const LabInfo& lab, const History& history, HandIn& hand_in) const {
    const auto is_in = [&](const std::string& workspace, const std::string& name) {
      return is_file(workspace + "/" + lab_file(lab, name));
    };
    std::vector<std::string> names = lab.also_hand_in;
    if (hand_in.is_absent && history.current &&
        any_of(names, [&](const std::string& name) { return is_in(incoming, name); })) {
      if (!takes_answers_alone) {
        hand_in.problem += " To add its answers to the saved sources, give --student and one lab.";
        return;
      }
      names = lab.handed_in();
      hand_in.problem.clear();
      hand_in.is_absent = false;
    }
    for (const std::string& name : names) {
      if (inherits && is_in(folder, name) && !is_in(incoming, name)) {
        const std::string file = "/" + lab_file(lab, name);
        make_folders(folder_of(incoming + file));
        write_text(incoming + file, read_raw(folder + file));
        hand_in.notes.push_back(fmt::format("The {} of an earlier submission is kept.", name));
      }
    }
  }

  // The files go first: after a kill, invalidate_outdated() sees that the verdicts are not theirs.
  void take(const LabInfo& lab, const HandIn& hand_in, std::optional<GradedLab> saved) const {
    if (copy_lab(incoming, folder, lab) || !saved || !hand_in.problem.empty() ||
        !saved->hand_in.problem.empty()) {
      save_graded(folder, {hand_in, {}, "", "", ""});
    } else if (saved->hand_in.notes != hand_in.notes) {
      saved->hand_in = hand_in;
      save_graded(folder, *saved);
    }
  }

  void note(const HandIn& hand_in, const Version& version, History& history) const {
    // Only Canvas says who is late, and a copy that comes another way does not undo that.
    history.late = late || (history.late && hand_in.origin.upload == 0);
    history.is_refused = !hand_in.problem.empty() && !hand_in.is_absent;
    if (hand_in.problem.empty()) {
      history.make_current(version);
    }
  }
};

}  // namespace

ImportResult import_submissions(const IntakeOptions& options, const std::string& out,
                                const std::vector<LabInfo>& labs,
                                const std::vector<LabInfo>& course,
                                std::vector<StudentRecord>& records) {
  const ClassRoster roster(options.roster, out);
  std::vector<Submission> submissions = submissions_of(options, out, records);
  if (options.student.empty() && !options.one_student) {
    roster.give_lasting_names(records, submissions);
  }
  recognise(submissions, records);
  remove_students(options.removed, out, submissions, records);

  ImportResult imported;
  const std::string incoming = out + "/scratch/.incoming";
  for (const Submission& submission : submissions) {
    const Student& student = submission.student;
    StudentRecord& record = *find_student(records, student.key);
    const bool is_unnamed = options.one_student && student.key == kUnnamed;
    if (is_unnamed) {
      // The last one may have been anybody's.
      record = {record.student, {}, {}, {}};
      remove_file(score_history_path(student_folder(out, student)));
    }
    if (!is_folder(student_folder(out, student))) {
      save_record(out, record);
    }
    const Importer importer = {incoming,     student_folder(out, student),
                               student.late, options.replace,
                               !is_unnamed,  !options.student.empty() && labs.size() == 1};
    const std::vector<HandIn> hand_ins = take_in(submission, labs, course, incoming);
    const std::string download_name = download_name_of(submission);
    for (std::size_t i = 0; i < labs.size(); ++i) {
      History& history = record.labs[labs[i].id];
      const std::string before = history.current.value_or(Version{}).content;
      const std::string reason = importer.offer(labs[i], hand_ins[i], history);
      Delivery& delivery = record.deliveries[labs[i].id];
      if (!download_name.empty() && (reason.empty() || delivery.download_name.empty())) {
        delivery.download_name = download_name;
        // A new upload has a time of its own.
        delivery.submitted =
            before == history.current.value_or(Version{}).content ? delivery.submitted : "";
      }
      if (!reason.empty()) {
        imported.passed_over.push_back({student.key, labs[i].id, hand_ins[i], reason});
      }
    }
    save_record(out, record);
    imported.students.push_back(student);
  }
  remove_tree(incoming);
  imported.not_in_roster = roster.note_authors(labs, records);
  return imported;
}

}  // namespace warplab
