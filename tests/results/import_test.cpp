// One grading folder over a term. Nothing is compiled: what counts is which files it ends up with.
#include "grade/records/import.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "course/workspace.hpp"
#include "grade/intake/archive.hpp"
#include "grade/records/graded.hpp"
#include "grade/results/changes.hpp"
#include "helpers/bench.hpp"
#include "support/errors.hpp"
#include "support/paths.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr const char* kOne = "device_query.cu";
constexpr const char* kTwo = "count_sms_and_warps.cu";

class Term : public testing::Test, public Scratch {
 protected:
  // Writes lab 02's source. `start` is its folder with a slash, or what a platform puts before it.
  void hand_in(const std::string& start, const std::string& code, int year) const {
    write(start + kTwo, code);
    ASSERT_TRUE(
        shell(fmt::format("touch -d {}-06-01 {}", year, shell_word(start + kTwo))).succeeded());
  }

  void pack(const std::string& folder, const std::string& archive) const {
    make_folders(folder_of(*this / archive));
    ASSERT_TRUE(shell(fmt::format("cd {} && {} -E tar cf {} --format=zip -- *", folder,
                                  shell_word(paths.cmake), shell_word(*this / archive)))
                    .succeeded());
  }

  // As `submit` would have made it in that year.
  void submit(const std::string& archive, const std::string& code, int year) const {
    hand_in("work/labs/" + course[1].id + "/", code, year);
    pack("work", archive);
  }

  // Takes `source` in, and gives "KEY=CODE" for all in the folder.
  std::string grade(const std::string& source, IntakeOptions options = {}) {
    options.source = source.empty() ? "" : *this / source;
    records = open_records(*this / "out", course);
    imported = import_submissions(options, *this / "out", labs, course, records);
    records = open_records(*this / "out", course);
    std::vector<std::string> all;
    all.reserve(records.size());
    for (const StudentRecord& record : records) {
      all.push_back(record.student.key + "=" + kept(record.student.key, course[1]));
    }
    return join(all, " ");
  }

  std::string kept(const std::string& key, const LabInfo& lab) const {
    return read_bytes(*this / "out/students/" + key + "/" + lab_file(lab, lab.sources[0]))
        .value_or("none");
  }

  std::string why() const { return imported.passed_over.at(0).reason; }

  static IntakeOptions of_student(const std::string& student) {
    IntakeOptions options;
    options.student = student;
    return options;
  }

  Paths paths = read_paths(kBuild);
  std::vector<LabInfo> course = measuring_labs();
  std::vector<LabInfo> labs = {course[1]};
  std::vector<StudentRecord> records;
  ImportResult imported;
};

class TermWithArchives : public Term {
 protected:
  void SetUp() override {
    if (!can_read_archives()) {
      GTEST_SKIP() << "This build has no libarchive.";
    }
  }
};

TEST_F(Term, ARegradeLeavesTheOthersAndOutlastsTheOldDownload) {
  hand_in("class/a/", "a1", 2020);
  hand_in("class/b/", "b1", 2020);
  hand_in("later/a/", "a2", 2021);
  EXPECT_EQ(grade("class"), "a=a1 b=b1");
  EXPECT_EQ(grade("later/a"), "a=a2 b=b1");
  hand_in("class/a/", "a1", 2022);  // As a copy is dated.
  EXPECT_EQ(grade("class"), "a=a2 b=b1");
  EXPECT_SAYS(why(), "seen before");

  IntakeOptions insisting;
  insisting.replace = true;
  EXPECT_EQ(grade("class", insisting), "a=a1 b=b1");
  EXPECT_EQ(grade("later"), "a=a1 b=b1");
}

TEST_F(Term, TheLaterDateWinsInEitherOrder) {
  hand_in("new/a/", "a2", 2021);
  hand_in("old/a/", "a1", 2020);
  grade("new");
  EXPECT_EQ(grade("old"), "a=a2");
  EXPECT_SAYS(why(), "It was saved 2020-06-01 00:00:00, and the one that counts was saved 2021");
}

TEST_F(Term, AnEditInPlaceCanBeUndone) {
  int year = 2020;
  for (const std::string code : {"a1", "a2", "a1"}) {
    hand_in("class/a/", code, ++year);
    EXPECT_EQ(grade("class"), "a=" + code);
  }
}

TEST_F(Term, CanvassUploadsCountWhateverTheirDates) {
  hand_in("second/doe_LATE_7_20_", "v2", 2021);
  hand_in("first/doe_7_10_", "v1", 2022);
  hand_in("third/doe_7_30_", "v1", 2020);
  EXPECT_EQ(grade(std::string("second/doe_LATE_7_20_") + kTwo), "doe-7=v2");
  EXPECT_EQ(grade("first"), "doe-7=v2");
  EXPECT_SAYS(why(), "upload 10, and 20 came later");
  EXPECT_TRUE(records[0].labs[labs[0].id].late);
  EXPECT_EQ(grade("third"), "doe-7=v1");
  EXPECT_FALSE(records[0].labs[labs[0].id].late);
}

TEST_F(TermWithArchives, TheTimeOfPackingCounts) {
  submit("new/Jane Doe_7_assignsubmission_file/submission.zip", "v2", 2021);
  submit("old/Jane Doe_7_assignsubmission_file/submission.zip", "v1", 2020);
  pack("old", "old.zip");
  grade("new");
  EXPECT_EQ(grade("old.zip"), "Jane_Doe-7=v2");
  EXPECT_SAYS(why(), "It was packed 2020");

  submit("mail/jane-doe.zip", "v1", 2022);
  EXPECT_EQ(grade("mail/jane-doe.zip"), "Jane_Doe-7=v1");
  // A wrong clock must not shut out all that follows.
  submit("mail/submission.zip", "v3", 2037);
  EXPECT_EQ(grade("mail/submission.zip", of_student("7")), "Jane_Doe-7=v3");
  hand_in("fixed/", "v4", 2023);
  EXPECT_EQ(grade("fixed", of_student("Doe, Jane")), "Jane_Doe-7=v4");
  EXPECT_EQ(grade("mail/submission.zip", of_student("7")), "Jane_Doe-7=v4");
}

TEST_F(TermWithArchives, ADownloadsDateCountsOnlyAgainstIt) {
  hand_in("new/Jane Doe_7_assignsubmission_file/", "v2", 2022);
  hand_in("old/Jane Doe_7_assignsubmission_file/", "v1", 2021);
  pack("new", "new.zip");
  pack("old", "old.zip");
  grade("new.zip");
  EXPECT_EQ(grade("old.zip"), "Jane_Doe-7=v2");
  EXPECT_SAYS(why(), "It was downloaded 2021");
  hand_in("mail/Jane Doe/", "v3", 2020);
  EXPECT_EQ(grade("mail"), "Jane_Doe-7=v3");
  hand_in("new/Jane Doe_7_assignsubmission_file/", "v2", 2023);
  EXPECT_EQ(grade("new"), "Jane_Doe-7=v3");
}

TEST_F(Term, WhatIsMissingOrRefusedReplacesNoWork) {
  hand_in("class/a/", "a1", 2020);
  hand_in("class/b/", std::string(1, '\0'), 2020);
  grade("class");
  write(std::string("other/a/") + kOne, "lab 1");
  write(std::string("other/b/") + kOne, "lab 1");
  labs = {course[0], course[1]};
  EXPECT_EQ(grade("other"), "a=a1 b=none");
  EXPECT_EQ(kept("a", course[0]), "lab 1");
  EXPECT_TRUE(records[1].labs[course[1].id].is_refused);

  labs = {course[1]};
  hand_in("class/a/", std::string(1, '\0'), 2021);
  hand_in("class/b/", "b1", 2019);
  EXPECT_EQ(grade("class"), "a=a1 b=b1");
  EXPECT_SAYS(why(), "is not text");
  EXPECT_EQ(kept("b", course[0]), "lab 1");
}

TEST_F(Term, ACorrectionOfOneFileKeepsTheOther) {
  const auto answers = [&] {
    return read_raw(*this / "out/students/a/" + lab_file(labs[0], "answers.md"));
  };
  write("class/a/answers.md", "first");
  hand_in("class/a/", "a1", 2020);
  grade("class");
  write(std::string("code/a/") + kTwo, "a2");
  EXPECT_EQ(grade("code"), "a=a2");
  EXPECT_EQ(answers(), "first");
  EXPECT_SAYS(
      join(load_graded(*this / "out/students/a", labs[0]).value_or(GradedLab{}).hand_in.notes, " "),
      "The answers.md of an earlier submission is kept.");

  write("mail/a/answers.md", "second");
  EXPECT_EQ(grade("mail"), "a=a2");
  EXPECT_EQ(answers(), "first");
  EXPECT_SAYS(why(), "give --student and one lab");
  EXPECT_EQ(grade("mail/a", of_student("a")), "a=a2");
  EXPECT_EQ(answers(), "second");
  for (const char* earlier : {"class", "code"}) {
    EXPECT_EQ(grade(earlier), "a=a2");
    EXPECT_EQ(answers(), "second");
  }
}

TEST_F(Term, AStudentGoesOnlyOnRequest) {
  for (const char* start : {"class/doe_1_10_", "class/doe_2_11_", "class/roe_3_12_"}) {
    hand_in(start, "v", 2020);
  }
  grade("class");
  write("out/feedback/roe-3.html", "");
  IntakeOptions options;
  for (const char* wrong : {"doe", "poe", ""}) {
    options.removed = {"roe", wrong};
    EXPECT_THROW(grade("", options), UsageError) << wrong;
  }
  EXPECT_EQ(grade(""), "doe-1=v doe-2=v roe-3=v");
  options.removed = {"roe", "2"};
  EXPECT_EQ(grade("class", options), "doe-1=v");
  EXPECT_TRUE(list_folder(*this / "out/feedback").empty());
}

TEST_F(Term, StudentsAreToldApartAndKnownAgain) {
  const auto moodle = [&](const std::string& week, const std::string& who) {
    hand_in(fmt::format("{}/{}_assignsubmission_file/", week, who), week, 2020);
  };
  moodle("w1", "Jane Doe_1");
  moodle("w1", "Zoé Roe_2");
  grade("w1");
  moodle("twin", "Jane Doe_3");
  moodle("twin", "Group A_2");
  EXPECT_EQ(grade("twin"), "Group_A-2=twin Jane_Doe-1=w1 Jane_Doe-3=twin Zoé_Roe-2=w1");
  IntakeOptions options;
  options.removed = {"Group A", "3"};
  grade("", options);

  moodle("w2", "Jane Doe_51");
  moodle("w2", "Zoé Roe_52");
  EXPECT_EQ(grade("w2"), "Jane_Doe-1=w2 Zoé_Roe-2=w2");
  EXPECT_EQ(records[1].student.id, "52");
  EXPECT_EQ(records[1].earlier_ids, std::vector<std::string>{"2"});
  moodle("nfd", "Zoe\u0301 Roe_2");
  EXPECT_EQ(grade("nfd"), "Jane_Doe-1=w2 Zoé_Roe-2=nfd");

  hand_in("latin/Jos\xE9/", "v", 2020);
  const std::string once = grade("latin");
  EXPECT_EQ(grade("latin"), once);
}

TEST_F(Term, AnUnnamedSubmissionInheritsNothing) {
  IntakeOptions options;
  options.one_student = true;
  hand_in("x/", "x", 2021);
  hand_in("y/", "y", 2020);
  write("z/notes.txt", "");
  write("x/answers.md", "of x");
  EXPECT_EQ(grade("x", options), "submission=x");
  EXPECT_EQ(grade("y", options), "submission=y");
  EXPECT_FALSE(is_file(*this / "out/students/submission/" + lab_file(labs[0], "answers.md")));
  EXPECT_EQ(grade("z", options), "submission=none");
  grade("y");
  hand_in("y/", "y2", 2022);
  EXPECT_EQ(grade("y", options), "submission=none y=y2");
}

TEST_F(Term, ChangesAreListedAgainstWhatWasLastReported) {
  const ScoreTable before = {
      {{"a", "L"}, "4"}, {{"b", "L"}, "missing"}, {{"c", "L"}, "1"}, {{"a", "K"}, "missing"}};
  EXPECT_FALSE(reported_scores(path()));
  save_reported_scores(path(), before);
  EXPECT_EQ(reported_scores(path()), before);
  ClassSummary summary = {
      "",
      Json::object(),
      {{{"a", "L"}, "10"}, {{"a", "M"}, "3"}, {{"b", "L"}, "missing"}, {{"d", "L"}, "2"}}};
  add_changes(before, {{}, {{"b", "L", {}, "Why."}}, {}}, summary);
  EXPECT_EQ(unwrapped(summary.text),
            "Scores that changed: - a, L: 4 -> 10 - c, L: 1 -> removed - d, L: none -> 2 - M: new, "
            "for 1 student - K: left out, as nobody has handed it in Older, and passed over; "
            "--replace takes them: - b, L: Why.");
  EXPECT_EQ(summary.json["changed"].items().size(), 5U);
}

// Its last run lacked studentd, whom that release then left out of grades.csv.
TEST_F(Term, AFolderOfAnEarlierReleaseOpensWholeAndAccumulates) {
  const std::string sample = shell_word(in_course("tests/released/1/grading.tar.gz"));
  ASSERT_TRUE(shell("mkdir out && tar xzf " + sample + " -C out").succeeded());
  const auto grades = [&] {
    write_results(paths, {*this / "out", labs, records, {}, "", "", labs, {}, {}, ""});
    return read_text(*this / "out/grades.csv");
  };
  grade("");
  for (const char* row : {"studenta,10,10,pass,101,late,10,", "studentb,0,10,fail,102,,0,",
                          "studentc,0,10,missing,103,,0,", "studentd-104,0,10,fail,,,0,",
                          "does not compile: labs/02"}) {
    EXPECT_SAYS(grades(), row);
  }

  hand_in("class/studenta_101_9000_", "before it was graded", 2020);
  hand_in("class/studentb_102_9010_", "afterwards", 2037);
  hand_in("class/studentd_104_9004_", kept("studentd-104", labs[0]), 2020);
  grade("class");
  EXPECT_SAYS(why(), "the one that counts was graded");
  EXPECT_EQ(kept("studentb-102", labs[0]), "afterwards");
  for (const char* row : {"studenta,10,10,pass,101,late,", "studentb,,10,error,102,",
                          "studentc,0,10,missing,103,", "studentd,0,10,fail,104,"}) {
    EXPECT_SAYS(grades(), row);
  }

  write("out/students/studenta-101/student.json", "{\"cut");
  EXPECT_THROW(grade(""), UsageError);
  remove_file(*this / "out/students/studenta-101/student.json");
  grade("");
  EXPECT_SAYS(grades(), "studenta,10,10,pass,101,late,");
}

}  // namespace
}  // namespace warplab
