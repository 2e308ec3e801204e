#include <fmt/core.h>

#include "grade/export/gradescope.hpp"
#include "grade/marks/deadlines.hpp"
#include "graded_class.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

// The clocks in Berlin go back on 25 October 2026.
class LatePolicy : public GradedClass {
 protected:
  LatePolicy() {
    set_policy(R"("late": {"time_zone": "Europe/Berlin", "grace_minutes": 15, "percent_per_day": 10,
                           "max_percent": 30, "deadlines": {"2": "2026-10-24"}})");
  }
};

TEST(Times, AreReadAsPlatformsAndSpreadsheetsWriteThem) {
  for (const char* text :
       {"2026-10-17 13:05", "2026-10-17T13:05:59", "2026/10/17 13:05", "17.10.2026 13:05",
        "17.10.26 13:05", "10/17/26 1:05 PM", "17/10/2026 13:05:00", "2026-10-17T11:05Z",
        "2026-10-17T04:05:32.365935-07:00", "Saturday, 17 October 2026, 1:05 PM",
        "Saturday, October 17, 2026, 1:05\u202FPM", "17 Oct 2026 13:05",
        "Oct 17, 2026 at 1:05pm"}) {
    EXPECT_EQ(time_text(read_time(text, "Europe/Berlin")), "2026-10-17 13:05") << text;
  }
  EXPECT_EQ(time_text(read_time("2026-12-01T11:05Z", "Europe/Berlin")), "2026-12-01 12:05");
  EXPECT_EQ(time_text(read_time("Monday, 5 October 2026, 12:15 AM", "UTC")), "2026-10-05 00:15");
  EXPECT_EQ(time_text(read_time("Oct 5, 2026 at 6pm", "UTC")), "2026-10-05 18:00");
  for (const char* text :
       {"2026-02-30 10:00", "2026-10-17", "07-10-26 10:00", "1/2/2026 10:00", "2026-10-17 25:00",
        "2026-10-17 10:00 CET", "Oct 17 at 10pm", "Montag, 5. Oktober 2026, 09:15"}) {
    EXPECT_THROW(read_time(text, "UTC"), UnreadableValue) << text;
  }
}

TEST_F(LatePolicy, CountsDaysBegunAfterTheGraceUpToTheCap) {
  hand_in("ann/");
  take_in();
  EXPECT_SAYS(grade(), "nothing says when these were handed in");
  for (const auto& row :
       std::vector<std::pair<std::string, std::string>>{{"2026-10-25T00:14,,", "20"},
                                                        {"2026-10-25T00:15,,", "18"},
                                                        {"2026-10-24T22:15Z,,", "18"},
                                                        {"2026-10-25T23:59,,", "18"},
                                                        {"2026-10-26T00:00,,", "16"},
                                                        {"2026-12-01T00:00,,", "14"},
                                                        {"2026-10-26T23:59,2,", "20"},
                                                        {"2026-10-26T23:59,2026-10-25,", "18"},
                                                        {"2026-10-24T12:00,2026-10-20,", "20"},
                                                        {"2026-10-26T00:00,,1", "17"}}) {
    write("out/marks.csv", "student,lab,submitted,extension,adjustment\nann,2," + row.first);
    grade();
    EXPECT_EQ(scores().at("ann"), row.second + " pass") << row.first;
  }
  EXPECT_SAYS(file("out/feedback/ann.html"),
              "2 days late costs 20%: 20 before the penalty, and 16 after.");
  EXPECT_SAYS(file("out/grades.csv"), ",late,17,");
}

TEST_F(LatePolicy, SaysWhatCanvasLeavesOpen) {
  hand_in("doejane_LATE_101_9001_");
  hand_in("roejohn_102_9002_");
  take_in();
  const std::string said = grade();
  EXPECT_SAYS(said, "from SpeedGrader to \"submitted\" in marks.csv: doejane-101");
  EXPECT_FALSE(contains(unwrapped(said), "nothing says when"));
  EXPECT_EQ(scores().at("doejane"), "20 pass");
}

TEST_F(LatePolicy, ListsTimesThatLookLikeSlips) {
  hand_in("doejane_LATE_101_9001_");
  take_in();
  const auto said_of = [&](const std::string& times) {
    write("out/marks.csv", "student,lab,submitted,extension\ndoejane,2," + times);
    return grade();
  };
  for (const auto& row : std::vector<std::pair<std::string, std::string>>{
           {"2026-10-27T10:00,26.10", "\"26.10\" counts as a number of days"},
           {"2026-10-27T10:00,2027-10-24", "cell D2 (extension): \"2027-10-24\" is 365 days from"},
           {"2026-10-27T10:00,2026-10-20", "has no effect, as the deadline is later"},
           {"2027-10-25T10:00,", "(submitted): \"2027-10-25T10:00\" is 365 days from"},
           {"2026-10-24T10:00,", "though Canvas says that it is late"}}) {
    EXPECT_SAYS(said_of(row.first), row.second);
  }
  for (const char* usual : {"2026-10-27T10:00,2", "2026-10-25T10:00,0.5", "2026-10-25T10:00,"}) {
    EXPECT_FALSE(contains(said_of(usual), "To look at")) << usual;
  }
}

TEST_F(LatePolicy, TakesTimesFromMoodlesWorksheetAndRemembersThem) {
  hand_in("Jane Doe_201_assignsubmission_file/");
  hand_in("John Roe_202_assignsubmission_file/");
  take_in();
  const auto worksheet = [&](const std::string& time) {
    return write(
        "sheet.csv",
        fmt::format(
            "Identifier,Full name,Status,Grade,Last modified (submission),Feedback comments\n"
            "Participant 201,Jane Doe,Submitted,,\"{0}\",\n"
            "Participant 202,John Roe,\"Submitted - Extension granted until: {0}\",,\"{0}\",Well "
            "done\n"
            "Participant 203,Pat Poe,No submission,,-,\n",
            time));
  };
  options.column = "Grade";
  options.gradebook = worksheet("26 octobre 2026");
  EXPECT_SAYS(grade(), "cell E2 (Last modified (submission))");
  options.gradebook = worksheet("Monday, 26 October 2026, 9:15 AM");
  grade();
  const std::string filled = file("out/gradebook.csv");
  EXPECT_SAYS(filled, "Jane Doe,Submitted,16,");
  EXPECT_SAYS(filled, "20 before the penalty, and 16 after. The feedback file has the details.\"");
  EXPECT_SAYS(filled, "Well done. Your result. Lab 02: 20 of 20 points.");

  options.gradebook = write("sheet.csv", filled);
  grade();
  EXPECT_EQ(file("out/gradebook.csv"), filled);
  options.gradebook = options.column = "";
  grade();
  EXPECT_EQ(scores().at("Jane Doe"), "16 pass");
}

TEST_F(LatePolicy, TakesGradescopesTimeAndExtension) {
  const Delivery delivery = read_gradescope_metadata(write("metadata.json", R"({
      "created_at": "2026-10-25T14:22:32.365935-07:00", "assignment": {"due_date": "2026-10-24T14:59:00.000000-07:00"},
      "users": [{"name": "A"}, {"assignment": {"due_date": "2026-10-26T15:00:00.000000-07:00"}}]})"));
  EXPECT_EQ(time_text(read_time(delivery.submitted, "Europe/Berlin")), "2026-10-25 22:22");
  EXPECT_EQ(time_text(read_time(delivery.extended_to, "Europe/Berlin")), "2026-10-26 23:00");
  EXPECT_THROW(read_gradescope_metadata(write("metadata.json", R"({"created_at": "now"})")),
               JsonError);
}

TEST_F(LatePolicy, HasEachMistakeInCourseJsonNamed) {
  for (const auto& row : std::vector<std::pair<std::string, std::string>>{
           {R"({"deadlines": {"2": "2026-10-24"}})", "needs a \"time_zone\""},
           {R"({"time_zone": "Berlin", "deadlines": {}})", "is not a time zone"},
           {R"({"time_zone": "UTC", "deadlines": {"2": "soon"}})", "is not a date"},
           {R"({"time_zone": "UTC", "deadlines": {"77": "2026-10-24"}})", "77"},
           {R"({"percent_per_day": 110, "deadlines": {}})", "from 0 to 100"},
           {R"({"grace_minute": 5, "deadlines": {}})", "Did you mean grace_minutes?"}}) {
    set_policy("\"late\": " + row.first);
    EXPECT_SAYS(grade(), row.second);
  }
  set_policy(R"("late": {"time_zone": "UTC", "percent_per_day": 5,
                         "deadlines": {"2": {"due": "2026-10-24 12:00", "max_percent": 7}}})");
  const Deadlines deadlines = read_deadlines(paths.course);
  set_policy("\"late\": " + deadlines_json(deadlines).compact());
  const Deadline again = read_deadlines(paths.course).at(kLabId);
  EXPECT_EQ(time_text(again.due), "2026-10-24 12:00");
  EXPECT_EQ(again.percent_off(1), 5);
  EXPECT_EQ(again.percent_off(2), 7);
}

}  // namespace
}  // namespace warplab
