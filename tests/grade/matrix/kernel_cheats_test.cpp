// Cheats and a crash in a kernel lab, through the real command and its sandbox.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "classroom.hpp"
#include "helpers/mistakes.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

TEST(KernelCheats, EarnNothingForTheirStepAndACrashCostsOnlyItsOwn) {
  REQUIRE_SANDBOX();
  const Classroom room;
  std::vector<Mistake> mistakes = read_mistakes();
  for (const Mistake& mistake : read_simulator_mistakes()) {
    mistakes.push_back(mistake);
  }
  std::vector<Mistake> cheats;
  for (const Mistake& mistake : mistakes) {
    if (starts_with(mistake.name, "cheat-") || mistake.name == "crash-in-step-2") {
      make_folders(room / ("class/" + mistake.name));
      apply_mistake(mistake, room / fmt::format("class/{}/{}", mistake.name, mistake.source));
      cheats.push_back(mistake);
    }
  }
  ASSERT_GE(cheats.size(), 10U);
  const Outcome outcome = room.run(
      fmt::format("{}/bin/warplab-grade grade class --out out --labs 12 --gpu gtx-970 --no-build",
                  shell_word(kBuild)));
  const std::map<std::string, std::string> grades = room.grades();
  for (const Mistake& cheat : cheats) {
    // Of 10 points, the last step is worth 3, and steps 2 and 4 are worth 2. Some cheats lose all.
    const bool is_crash = cheat.name == "crash-in-step-2";
    const char* rest = starts_with(cheat.check, "sum_many_each") ? "7 partial" : "8 partial";
    const std::string& grade = grades.at(cheat.name);
    EXPECT_TRUE(grade == rest || (!is_crash && grade == "0 fail"))
        << cheat << " has " << grade << "\n"
        << outcome.output;
  }
}

TEST(KernelFeedback, HasTheFindingsAndTheProfileAndARegradeRunsOneStudentAgain) {
  REQUIRE_SANDBOX();
  const Classroom room;
  const std::string source = "reduction_steps.cu";
  const std::string solution = read_text(in_course("solutions/12-reduction/" + source));
  room.write("class/ann/" + source, replace_all(solution, "__syncthreads();", ""));
  room.write("class/bob/" + source, "no C++");
  const auto grade = [&](const std::string& words) {
    return room
        .run(fmt::format("{}/bin/warplab-grade grade {} --out out --no-build", shell_word(kBuild),
                         words))
        .output;
  };
  grade("class --labs 12 --gpu gtx-970");
  for (const char* part : {"the checker finds no race", "The profile of your kernels", "Bound by",
                           "of a virtual GPU, GeForce GTX 970"}) {
    EXPECT_SAYS(read_text(room / "out/feedback/ann.html"), part);
  }
  EXPECT_SAYS(grade("--regrade --student bob --reason Appeal"),
              "1 new or changed lab to grade on gtx-970");
  const std::string history = read_text(room / "out/history.csv");
  EXPECT_SAYS(history, "0,10,fail,Graded again. Appeal");
  EXPECT_EQ(split(history, '\n').size(), 4U);
}

}  // namespace
}  // namespace warplab
