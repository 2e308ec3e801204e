#include "grade/gradebook/gradebook.hpp"

#include <gtest/gtest.h>

#include "grade/intake/archive.hpp"
#include "helpers/scratch.hpp"
#include "support/errors.hpp"
#include "support/random.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

class Gradebooks : public testing::Test, public Scratch {
 protected:
  std::string filled(const std::string& bytes, const std::string& column,
                     const std::vector<Mark>& marks) {
    Gradebook book = read_gradebook(write("book.csv", bytes), column);
    changes = fill_in(book, marks, lab_count, 10);
    return book.file.bytes();
  }

  std::string complaint(const std::string& bytes, const std::string& column) {
    try {
      return filled(bytes, column, {});
    } catch (const UsageError& error) {
      return error.what();
    }
  }

  static Mark mark(const std::string& name, const std::string& id, double score,
                   Standing standing = Standing::kPartial) {
    return {{name, name, id, false}, {}, standing, score, "lab", {}, false, ""};
  }

  // Whether a gradebook with the one row `cells` takes that student's mark.
  bool fits(const std::string& titles, const std::string& cells, const std::string& name,
            const std::string& id) {
    filled(titles + ",Lab\n" + cells + ",\n", "Lab", {mark(name, id, 1)});
    return changes.filled == 1;
  }

  std::size_t lab_count = 1;
  GradebookChanges changes;
};

std::string canvas(const std::string& jane, const std::string& john) {
  return "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2 (41),Lab 22 (42),Current Score\n"
         ",,,,,Manual Posting,,\n"
         "    Points Possible,,,,,10.00,5.00,(read only)\n"
         "\"Doe, Jane\",101,007,jdoe,\"A, \"\"B\"\"\"," +
         jane + ",4.00,80.00\n\"Roe, John\",102,008,jroe@example.edu,A," + john +
         ",,\n\"Poe, Pat\",103,009,ppoe,A,EX,,\n\"Student, Test\",104,,x,A,,,";
}

TEST_F(Gradebooks, OfCanvasChangeInOneColumn) {
  EXPECT_EQ(filled(canvas("", "3.00"), "lab 2",
                   {mark("doejane", "101", 7.5), mark("roejohn", "102", 0, Standing::kError),
                    mark("poepat", "103", 1), mark("Test Student", "999", 2)}),
            canvas("7.5", "3.00"));
  EXPECT_EQ(changes.without_row, std::vector<std::string>{"Test Student"});
  EXPECT_EQ(changes.without_submission, std::vector<std::string>{"Student, Test (104)"});
  EXPECT_EQ(changes.notes, std::vector<std::string>{"Poe, Pat (103) is excused, and stays so."});
}

TEST_F(Gradebooks, FindPlainFoldersByLoginOrName) {
  EXPECT_EQ(filled(canvas("", ""), "Lab 2 (41)", {mark("jane_doe", "", 1), mark("JRoe", "", 2)}),
            canvas("1", "2"));
  EXPECT_EQ(filled(canvas("", ""), "Lab 2", {mark("jane_doe", "", 1), mark("jdoe", "", 2)}),
            canvas("", ""));
  EXPECT_EQ(join(changes.without_row, ", "), "jane_doe (ambiguous), jdoe (ambiguous)");
}

TEST_F(Gradebooks, OfMoodleAreItsWorksheetOrItsExport) {
  const std::string header =
      "\xEF\xBB\xBFIdentifier,\"Full name\",Grade,\"Maximum Grade\",Note\r\n";
  const std::string other = "\"Participant 12\",\"Jane Doe\",,100.00,\r\n";
  EXPECT_EQ(filled(header + "\"Participant 11\",\"Jane Doe\",,100.00,\"a\nb\"\r\n" + other, "Grade",
                   {mark("Jane Doe", "11", 9)}),
            header + "\"Participant 11\",\"Jane Doe\",9,100.00,\"a\nb\"\r\n" + other);
  EXPECT_SAYS(changes.notes.at(0), "out of 100.00, but these scores are out of 10");

  EXPECT_EQ(filled("ID,Name,Bewertung\nTeilnehmer/in11,x,\n", "Bewertung", {mark("x", "11", 9)}),
            "ID,Name,Bewertung\nTeilnehmer/in11,x,9\n");
  EXPECT_EQ(filled("Identifiant,Nom,Note\nParticipant11,x\n", "Note", {mark("x", "11", 9)}),
            "Identifiant,Nom,Note\nParticipant11,x,9\n");

  const std::string list = "First name,Last name,ID number,Assignment: Lab (Real)\nJo,Roe,11,-\n";
  EXPECT_EQ(filled(list + "Jane,Doe,12,-\n", "Assignment: Lab (Real)", {mark("Jane Doe", "11", 9)}),
            list + "Jane,Doe,12,9\n");
}

TEST_F(Gradebooks, KeepAMarkFromAMissingOrRefusedSubmission) {
  for (const Standing standing : {Standing::kMissing, Standing::kRefused}) {
    for (const std::string before : {"8.50", "B+"}) {
      EXPECT_EQ(filled(canvas(before, ""), "Lab 2",
                       {mark("doejane", "101", 0, standing), mark("roejohn", "102", 4)}),
                canvas(before, "4"));
      EXPECT_EQ(join(changes.kept, ""),
                "Doe, Jane (101): " + before + " stays, as the submission is " + name_of(standing));
    }
    EXPECT_EQ(filled(canvas("", ""), "Lab 2",
                     {mark("doejane", "101", 0, standing), mark("roejohn", "102", 4)}),
              canvas("0", "4"));
    EXPECT_SAYS(changes.notes.at(0), "Doe, Jane (101) gets 0");
  }
}

TEST_F(Gradebooks, AreLeftAloneByAnotherLabsDownload) {
  EXPECT_EQ(filled(canvas("7", ""), "Lab 2",
                   {mark("doejane", "101", 0, Standing::kMissing),
                    mark("roejohn", "102", 0, Standing::kMissing)}),
            canvas("7", ""));
  EXPECT_SAYS(changes.notes.at(0), "nothing is filled in");
}

TEST_F(Gradebooks, ListEveryMarkThatIsReplaced) {
  std::vector<Mark> marks = {mark("doejane", "101", 0, Standing::kFail), mark("roejohn", "102", 4)};
  EXPECT_EQ(filled(canvas("8.50", "4.00"), "Lab 2", marks), canvas("0", "4"));
  EXPECT_EQ(changes.replaced, std::vector<std::string>{"Doe, Jane (101): 8.50 -> 0"});
  filled(canvas("-", "B+"), "Lab 2", marks);
  EXPECT_EQ(changes.replaced, std::vector<std::string>{"Roe, John (102): B+ -> 4"});

  lab_count = 2;
  EXPECT_EQ(filled(canvas("8.50", "3"), "Lab 2", marks), canvas("8.50", "4"));
  EXPECT_SAYS(changes.kept.at(0), "8.50 stays, as the score of 0 lacks a lab");
}

TEST_F(Gradebooks, GiveAGroupsMarkToItsMembers) {
  const auto sheet = [](const std::string& titles, const std::string& one, const std::string& two) {
    return titles + "\nParticipant 1,Jane Doe,Group 1," + one +
           "\nParticipant 2,John Roe,Group 2," + two + "\nParticipant 3,Pat Poe,Group 1," + one +
           "\n";
  };
  for (const char* titles : {"Identifier,Full name,Group,Lab", "ID,Vollständiger Name,Gruppe,Lab",
                             "Identifier,Status,Group,Lab"}) {
    EXPECT_EQ(filled(sheet(titles, "", ""), "Lab", {mark("Group 1", "2", 9)}),
              sheet(titles, "9", ""));
    EXPECT_EQ(filled(sheet(titles, "", ""), "Lab", {mark("Group 3", "2", 9)}),
              sheet(titles, "", ""));
  }
  const std::string titles = "Identifier,Full name,Group,Lab";
  EXPECT_EQ(filled(sheet(titles, "", ""), "Lab",
                   {mark("Group 1", "2", 9), mark("Group 2", "1", 5),
                    mark("John Roe", "2", 0, Standing::kMissing)}),
            sheet(titles, "9", "5"));
  filled(sheet(titles, "", ""), "Lab", {mark("Group 1", "2", 9), mark("Pat Poe", "3", 5)});
  EXPECT_EQ(changes.filled, 1);
  EXPECT_EQ(join(changes.without_row, ", "),
            "Group 1 (ambiguous for Pat Poe (3)), Pat Poe (ambiguous)");

  filled("ID,Name,Group,Lab\n1,Jo Doe,Jo Doe and Pat,\n2,Pat Poe,Jo Doe and Pat,\n", "Lab",
         {mark("Jo Doe and Pat", "1", 9)});
  EXPECT_EQ(changes.filled, 2);
  filled("Name,Group,Lab\nJane Doe,1.1,\nJohn Roe,1-1,\n", "Lab", {mark("11", "7", 9)});
  EXPECT_EQ(changes.without_row, std::vector<std::string>{"11 (ambiguous)"});
}

TEST_F(Gradebooks, AddUpLabsUnlessOneIsDisputed) {
  const auto in_lab_two = [](Mark one) {
    one.lab = "two";
    return one;
  };
  const auto sheet = [](const std::string& jane, const std::string& john) {
    return "Identifier,Full name,Group,Lab\nParticipant 1,Jane Doe,Red," + jane +
           "\nParticipant 2,John Roe,Red," + john + "\n";
  };
  lab_count = 2;
  std::vector<Mark> marks = {mark("Jane Doe", "1", 3), mark("John Roe", "2", 0, Standing::kMissing),
                             mark("Red", "7", 0, Standing::kMissing),
                             in_lab_two(mark("Jane Doe", "1", 0, Standing::kMissing)),
                             in_lab_two(mark("Red", "7", 5))};
  EXPECT_EQ(filled(sheet("", ""), "Lab", marks), sheet("8", "5"));
  EXPECT_EQ(join(changes.without_row, ", "), "");
  marks.push_back(in_lab_two(mark("John Roe", "2", 1)));
  EXPECT_EQ(filled(sheet("", ""), "Lab", marks), sheet("8", ""));
  EXPECT_SAYS(join(changes.without_row, ", "), "John Roe (ambiguous)");
}

TEST_F(Gradebooks, TakeNoIdWhoseNameDisagrees) {
  EXPECT_EQ(filled(canvas("", ""), "Lab 2", {mark("groupa", "101", 9)}), canvas("", ""));
  EXPECT_SAYS(changes.without_row.at(0), "in the row of Doe, Jane (101), whose name disagrees");
  EXPECT_FALSE(fits("ID,Student", "1,Jane Doe", "John Doe", "1"));
  EXPECT_FALSE(fits("ID,Student", "1,Jane Doe", "Doe", "1"));
  EXPECT_FALSE(fits("ID,Student", "1,甲乙", "丙丁", "1"));

  EXPECT_TRUE(fits("Identifier,Full name", "Participant 1,Jane Doe", "Participant", "1"));
  EXPECT_TRUE(fits("Identifier,Full name", "Participant 1,Jane Doe", "Team A-Jane Doe", "1"));
  EXPECT_TRUE(fits("ID,Student", "1,\"Röe, Jörg\"", "rejrg", "1"));
  EXPECT_TRUE(fits("ID,Student", "1,\"Roe, ?ukasz\"", "roełukasz", "1"));
  EXPECT_TRUE(fits("ID,Student", "1,Jane Doe", "doejane-1", ""));
}

TEST_F(Gradebooks, FindAMemberWhoseFolderStartsWithTheGroup) {
  EXPECT_TRUE(fits("First name,Last name", "Jane,Doe", "Team A-Jane Doe", "1"));
  EXPECT_FALSE(fits("First name,Last name", "Jane,Doe", "Mary-Jane Doe", "1"));
  EXPECT_EQ(filled("Name,Lab\nJane Doe,\nJohn Roe,\n", "Lab",
                   {mark("Red-Jane Doe", "1", 2), mark("Red-John Roe", "2", 2)}),
            "Name,Lab\nJane Doe,2\nJohn Roe,2\n");
}

TEST_F(Gradebooks, FindANameHoweverItIsSpelt) {
  std::vector<std::vector<std::string>> spellings = {
      {"Zoé Roe", "Zoe\u0301 Roe", "ZOÉ ROE", "zoe_roe", "roezoé", "Zo\xE9 Roe", "Zoé\u00A0Roe"},
      {"Pat O'Poe", "Pat O’Poe", "Pat O‘Poe", "Pat OʼPoe", "Pat O´Poe", "Pat O`Poe", "Pat OPoe",
       "pat_o_poe", "Pat O\x92Poe"},
      {"Jo Doe-Roe", "Jo Doe\u2010Roe", "Jo Doe\u2013Roe", "Jo Doe Roe", "\u200EJo Doe-Roe"},
      {"Nguyễn Doe", "Nguye\u0302\u0303n Doe", "Nguyê\u0303n Doe"}};
  if (can_read_archives()) {
    spellings.push_back({"Йо Доу", "И\u0306о Доу", "доуйо"});
    spellings.push_back({"가나", "\u1100\u1161\u1102\u1161"});
  }
  for (const std::vector<std::string>& same : spellings) {
    for (const std::string& in_book : same) {
      for (const std::string& in_download : same) {
        EXPECT_TRUE(fits("Name", in_book, in_download, "1")) << in_book << ", " << in_download;
        EXPECT_TRUE(fits("ID,Name", "1," + in_book, in_download, "1")) << in_book;
      }
      EXPECT_FALSE(fits("Name", in_book, "Jane Doe", "1")) << in_book;
    }
  }
  EXPECT_EQ(
      filled("Name,Zoe\u0301’s lab\nLê Doe,\nLé Doe,\n", "ZOÉ's lab", {mark("Lé Doe", "", 1)}),
      "Name,Zoe\u0301’s lab\nLê Doe,\nLé Doe,1\n");
}

TEST_F(Gradebooks, KeepTheFormThatASpreadsheetGaveThem) {
  const std::vector<Mark> marks = {mark("R Zoë", "1", 7.25)};
  EXPECT_EQ(filled("sep=;\r\nStudent;ID;Lab\r\nZo\xEB, R;1;\r\n;;\r\n", "Lab", marks),
            "sep=;\r\nStudent;ID;Lab\r\nZo\xEB, R;1;7,25\r\n;;\r\n");
  EXPECT_EQ(filled("Lab,,\nID,Lab\xC2\xA0\n1.0,\n10,", "Lab", marks),
            "Lab,,\nID,Lab\xC2\xA0\n1.0,7.25\n10,");
  EXPECT_EQ(filled("Student;ID;Lab;Old\rR Zoë;1;;2.5\r", "Lab", marks),
            "Student;ID;Lab;Old\rR Zoë;1;7.25;2.5\r");
  EXPECT_EQ(filled("Student,ID,Lab,Old\nR Zoë,1,,\"2,5\"", "Lab", marks),
            "Student,ID,Lab,Old\nR Zoë,1,\"7,25\",\"2,5\"");
  EXPECT_EQ(filled(std::string("\xFF\xFEI\0D\0\t\0L\0\n\0"
                               "1\0\t\0",
                               16),
                   "L", marks),
            "\xEF\xBB\xBFID\tL\n1\t7.25");
}

TEST_F(Gradebooks, ThatCannotBeFilledInSayWhy) {
  EXPECT_SAYS(complaint(canvas("", ""), "Lab"), "no column \"Lab\". Its columns are: Student ID");
  EXPECT_SAYS(complaint(canvas("", ""), "Current Score"), "takes no grades");
  EXPECT_SAYS(complaint(canvas("", ""), "ID"), "takes no grades");
  for (const std::string title : {"Maximum Grade", "Feedback comments", "Status", "Email address",
                                  "Group", "Last modified (grade)", "SIS User ID", "Surname"}) {
    EXPECT_SAYS(complaint("Identifier,Grade," + title + "\nParticipant 1,,\n", title),
                "takes no grades");
  }
  EXPECT_SAYS(complaint("ID,Lab (1),Lab (2)\n1,,\n", "Lab"), "several columns");
  EXPECT_SAYS(complaint("ID,Lab\n1,\"\n2,\n", "Lab"), "quote in row 2");
  EXPECT_SAYS(complaint("Who,Lab\nx,\n", "Lab"), "names no students");
  EXPECT_SAYS(complaint(std::string("PK\3\4\0", 5), "Lab"), "not a CSV file");
}

TEST(Csv, WritesAnyFileBackAsItWas) {
  Random random(1);
  const std::string letters = ",;\"\"\r\n a";
  for (int round = 0; round < 2000; ++round) {
    std::string bytes;
    for (int i = 0; i < round % 20; ++i) {
      bytes += letters[random.between(0, static_cast<int>(letters.size()) - 1)];
    }
    ASSERT_EQ(parse_csv(bytes, ',').bytes(), bytes);
  }
}

TEST(Csv, KeepsTextFromBecomingAFormula) {
  EXPECT_EQ(csv_line({"=1+1", " @x", "a;-b", "say \"hi\",\nthen", "2.5", "a-b"}),
            "'=1+1, '@x,\"a;'-b\",\"say \"\"hi\"\", then\",2.5,a-b\n");
}

}  // namespace
}  // namespace warplab
