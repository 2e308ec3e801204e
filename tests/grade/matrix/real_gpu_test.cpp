// What `grade` does for a real GPU. Scripts around the probe and the students' programs pass the
// virtual one off as real, and note who is using it.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include "classroom.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

class RoomWithGpu : public Classroom {
 public:
  RoomWithGpu() {
    const std::string here = shell_word(path());
    const std::string on_gpu = fmt::format(
        "env LD_LIBRARY_PATH={0}/lib LD_PRELOAD=libwarplab-vgpu.so WARPLAB_VGPU_MODELS={1} "
        "WARPLAB_VGPU_MODEL={1}/jetson-nano.json",
        shell_word(kBuild), shell_word(in_course("tools/vgpu/models")));
    shell(fmt::format(
        "mkdir -p build/bin; ln -s {0}/{{lib,paths.json}} build; ln -s {0}/bin/* build/bin",
        shell_word(kBuild)));
    script("build/bin/warplab-probe",
           fmt::format(R"(cd {}; if [ -s broken ]; then sed -i 1d broken; exit 1; fi
                          exec {} {}/bin/warplab-probe "$@")",
                       here, on_gpu, shell_word(kBuild)));
    // The checker's run and the profile are on virtual GPUs of their own.
    script("use-gpu",
           fmt::format(
               R"(export ROOM={}; [ -z "$WARPLAB_VGPU_CHECKS$WARPLAB_VGPU_PROFILE" ] || exec "$@"
                                     echo in >>"$ROOM/uses"; sleep 0.5
                                     {} "$@"; status=$?; echo out >>"$ROOM/uses"; exit $status)",
               here, on_gpu));
    Json recipe = read_document(std::string(kBuild) + "/recipe.json");
    const std::string linker = script(
        "linker", fmt::format(R"(room={}; {} "$@" || exit; real=$(mktemp "$room/program-XXXXXX")
            mv program "$real"; printf '#!/bin/sh\nexec "%s" "%s" "$@"' "$room/use-gpu" "$real" >program)",
                              here, shell_word(recipe["linker"].text())));
    write("build/recipe.json", recipe.set("linker", linker).compact());
  }

  static std::string on_gpu(const std::string& out, int jobs) {
    return fmt::format("WARPLAB_BUILD_DIR=$PWD/build WARPLAB_JOBS={} {}", jobs,
                       command("--gpu real --sandbox none --no-build --time-limit 5", out));
  }
};

// While it runs for the first time, the GPU stops answering that many probes.
std::string breaks_the_gpu(int probes) {
  return solution_text() + fmt::format(R"code(
      #include <stdlib.h>
      static int early = system("cd \"$ROOM\"; [ -f once ] || {{ touch once; seq {} >broken; sleep 99; }}");
      )code",
                                       probes);
}

TEST(RealGpu, TakesOneRunAtATimeAcrossCommands) {
  const RoomWithGpu room;
  room.hand_in("ada", solution_text());
  room.hand_in("bob", solution_text());
  const Outcome outcome = room.run(fmt::format("{} & {} && wait $!", RoomWithGpu::on_gpu("out", 2),
                                               RoomWithGpu::on_gpu("other", 2)));
  ASSERT_TRUE(outcome.succeeded()) << outcome.output;
  EXPECT_EQ(unwrapped(read_text(room / "uses")), "in out in out in out in out in out in out");
  EXPECT_FALSE(room.saved("ada")["runs"].at(0)["virtual"].boolean());
}

TEST(RealGpu, AFaultAfterAKillIsRetriedAndThenFlagged) {
  const RoomWithGpu room;
  room.hand_in("ada", breaks_the_gpu(1));
  const Outcome retried = room.run(RoomWithGpu::on_gpu("out", 1));
  EXPECT_EQ(room.grades()["ada"], "10 pass") << retried.output;

  room.hand_in("ada", solution_text() + R"code(
      #include <stdlib.h>
      static int early = [] { if (system("cd \"$ROOM\"; [ -f mended ] || ! seq 99 >broken")) abort(); return 0; }();
      )code");
  room.hand_in("bob", solution_text());
  const Outcome flagged = room.run(RoomWithGpu::on_gpu("out", 1));
  EXPECT_EQ(flagged.value, 3);
  EXPECT_EQ(room.grades()["ada"], " error") << flagged.output;
  EXPECT_SAYS(room.saved("bob")["fault"].text(), "The GPU stopped working before its turn");

  room.write("broken", "");
  room.write("mended", "");
  EXPECT_EQ(room.run(RoomWithGpu::on_gpu("out", 2)).value, 0);
}

}  // namespace
}  // namespace warplab
