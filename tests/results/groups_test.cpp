// Rosters, and submissions that several students share.
#include <fmt/core.h>

#include "graded_class.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

class Groups : public GradedClass {
 protected:
  std::string marks_in(const std::string& book, const std::string& column = "Lab") {
    options.gradebook = write("book.csv", book);
    options.column = column;
    said = grade();
    return file("out/gradebook.csv");
  }

  std::string said;
};

TEST_F(Groups, ARosterMapsFoldersToRowsAndKeepsAStudentOneAcrossLabs) {
  options.intake.roster = write("roster.csv",
                                "identifier,github_username,github_id,name\n"
                                "jd@example.edu,octo-cat,1,\n\"Roe, Ann\",ann,2,\n");
  for (const char* folder : {"lab2-octo-cat/", "lab2-ann/", "lab2-mary-ann/"}) {
    hand_in(folder);
  }
  take_in();
  EXPECT_EQ(
      marks_in(
          "Student,Email,Lab\nJane Doe,jd@example.edu,\nAnn Roe,,\nAnn Poe,ann@example.edu,\n"),
      "Student,Email,Lab\nJane Doe,jd@example.edu,20\nAnn Roe,,20\nAnn Poe,ann@example.edu,\n");
  EXPECT_SAYS(said, "Not in the roster: - lab2-mary-ann");
  options.intake.roster = "";
  write("next/lab1-ann/device_query.cu", "another lab");
  write(std::string("next/lab3-ann/") + kLabSource, "newer");
  take_in("starters", "next");
  grade();
  EXPECT_EQ(scores().size(), 3U);
  EXPECT_EQ(scores().at("ann"), "0 fail");
}

TEST_F(Groups, OneCanvasSubmissionMarksEveryMember) {
  options.intake.roster =
      write("roster.csv",
            "name,canvas_user_id,user_id,login_id,sections,group_name\n"
            "\"Doe, Jane\",101,102,jd,A,Team 1\n\"Roe, John\",102,7,jr,A,Team 1\n"
            "\"Poe, Pat\",103,8,pp,A,Team 2\n\"Loe, Li\",104,9,ll,A,Team 2\n"
            "\"Moe, Mo\",105,10,mm,A,\n");
  hand_in("team1_101_9001_");
  hand_in("poepat_103_9002_");
  take_in();
  options.intake.roster = "";
  EXPECT_EQ(
      marks_in(
          "Student,ID,Lab\nJane Doe,101,\nJohn Roe,102,\nPat Poe,103,\nLi Loe,104,\nMo Moe,105,\n"),
      "Student,ID,Lab\nJane Doe,101,20\nJohn Roe,102,20\nPat Poe,103,20\nLi Loe,104,20\nMo "
      "Moe,105,\n");
  EXPECT_FALSE(contains(said, "not found in the gradebook")) << said;
}

TEST_F(Groups, ATotalHasEachMembersOwnLabsAndTheGroups) {
  const std::string book = "Student,ID,Lab\nJane Doe,101,{}\nJohn Roe,102,{}\nPat Poe,103,{}\n";
  hand_in("team1_101_9101_");
  options.intake.roster =
      write("roster.csv",
            "name,canvas_user_id,group_name\nJane Doe,101,Team 1\nJohn Roe,102,Team 1\n"
            "Pat Poe,103,Team 1\n");
  take_in();
  options.intake.roster = "";
  take_in_lab_one({"doejane_101_9001_", "roejohn_102_9002_"});
  write("out/marks.csv", "student,lab,override\ndoejane-101,1,7\nroejohn-102,1,4\n");
  options.labs = {"1", "2"};
  const std::string blank = replace_all(book, "{}", "");
  EXPECT_EQ(marks_in(blank), fmt::format(book, 27, 24, 20));
  EXPECT_FALSE(contains(said, "not found in the gradebook")) << said;
  EXPECT_EQ(marks_in(fmt::format(book, 30, 30, 30)), fmt::format(book, 27, 24, 30));
  EXPECT_SAYS(said, "30 stays, as the score of 20 lacks a lab");
}

TEST_F(Groups, ADashInAFirstNameMakesNoGroupAndOneInAGroupsNameDoesNoHarm) {
  hand_in("Team-1-Ann Lee_1_assignsubmission_file/", "int a = 1;");
  hand_in("Team-1-Bo Li_2_assignsubmission_file/", "int a = 1;");
  hand_in("Mary-Ann Roe_3_assignsubmission_file/", "int a = 2;");
  hand_in("Mary-Jo Dow_4_assignsubmission_file/", "int a = 2;");
  take_in();
  grade();
  EXPECT_FALSE(contains(file("out/matches.csv"), "Team"));
  EXPECT_SAYS(file("out/matches.csv"), "Mary-Jo");
}

TEST_F(Groups, MembersAreNoCopiesOfEachOtherButAnOutsiderIs) {
  hand_in("Team A-Ann Lee_1_assignsubmission_file/", "int a = 1;");
  hand_in("Team A-Bo Li_2_assignsubmission_file/", "int a = 1;");
  hand_in("Cy Cole_3_assignsubmission_file/", "int a = 2;");
  hand_in("Di Dow_4_assignsubmission_file/", "int a = 2;");
  take_in();
  grade();
  EXPECT_FALSE(contains(file("out/matches.csv"), "Team"));
  EXPECT_SAYS(file("out/matches.csv"), "Cy_Cole-3");
  const std::string rows =
      "Identifier,Full name,Group,Grade\nParticipant 3,Cy Cole,Red,@\n"
      "Participant 4,Di Dow,Red,@\nParticipant 5,Ed Eck,Red,@\nParticipant 6,Fay Fox,Blue,\n";
  EXPECT_EQ(marks_in(replace_all(rows, "@", ""), "Grade"), replace_all(rows, "@", "20"));
  EXPECT_EQ(split(file("out/matches.csv"), '\n').size(), 1U);
  hand_in("Fay Fox_6_assignsubmission_file/", "int b = 2;");
  take_in();
  grade();
  EXPECT_SAYS(file("out/matches.csv"), "Fay_Fox-6,no,3");
}

TEST_F(Groups, AMembersOwnScoreCountsAndADisputedOneIsLeftOpen) {
  options.intake.roster = write("roster.csv", "login;group\nann;A\nbo;A\ncy;A\n");
  hand_in("ann/");
  hand_in("bo/");
  take_in();
  write("out/marks.csv", "student,lab,override\nbo,2,5\n");
  EXPECT_EQ(marks_in("Username,Lab\nann,\nbo,\ncy,\n"), "Username,Lab\nann,20\nbo,5\ncy,\n");
  EXPECT_SAYS(said, "(ambiguous for cy)");
}

TEST_F(Groups, NamesakesOfAWorksheetAreNotMergedAcrossAssignments) {
  hand_in("Ann Lee_11_assignsubmission_file/");
  hand_in("Li Wei_13_assignsubmission_file/");
  take_in();
  marks_in(
      "Identifier,Full name,Grade\nParticipant 11,Ann Lee,\nParticipant 13,Li Wei,\nParticipant "
      "14,Li Wei,\n",
      "Grade");
  hand_in("next/Ann Lee_21_assignsubmission_file/");
  hand_in("next/Li Wei_24_assignsubmission_file/");
  take_in("solutions", "class/next");
  EXPECT_EQ(list_folder(*this / "out/students"),
            (std::vector<std::string>{"Ann_Lee-11", "Li_Wei-13", "Li_Wei-24"}));
}

TEST_F(Groups, ARosterThatSaysNothingIsRefused) {
  hand_in("ann/");
  take_in();
  options.intake.roster = write("roster.csv", "a,b\n1,2\n");
  EXPECT_SAYS(grade(), "has no header");
  options.intake.roster = write("roster.csv", "login,name\nann,A\nAnn,B\n");
  EXPECT_SAYS(grade(), "in rows 2 and 3");
}

}  // namespace
}  // namespace warplab
