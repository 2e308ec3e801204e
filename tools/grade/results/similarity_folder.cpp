// similarity/LAB, with one file of C++ for each submission.
#include <fmt/core.h>

#include "course/pristine.hpp"
#include "course/workspace.hpp"
#include "grade/results/class_files.hpp"
#include "support/text.hpp"
#include "support/trees.hpp"

namespace warplab {
namespace {

// Neither tool reads CUDA. kernel<<<a, b>>>(x) becomes kernel(a, b)(x).
std::string as_cpp(std::string source) {
  for (const char* word : {"__global__", "__device__", "__host__", "__shared__", "__constant__",
                           "__managed__", "__restrict__", "__forceinline__"}) {
    source = replace_all(source, word, "");
  }
  for (std::size_t start = 0; (start = source.find("<<<", start)) != std::string::npos;) {
    const std::size_t end = source.find(">>>", start);
    if (end == std::string::npos) {
      break;
    }
    source.replace(end, 3, " ) ").replace(start, 3, " ( ");
  }
  return source;
}

void lay_out(const std::string& from, const LabInfo& lab, const std::string& file) {
  std::string all;
  for (const std::string& name : lab.sources) {
    all += read_bytes(fmt::format("{}/{}", from, name)).value_or("");
  }
  if (!all.empty()) {
    place_file(file, as_cpp(all));
  }
}

}  // namespace

std::vector<std::string> write_similarity_folder(const Paths& paths, const ClassResults& results) {
  std::vector<std::string> commands;
  for (const LabInfo& lab : results.labs) {
    const std::string folder = fmt::format("{}/similarity/{}", results.out, lab.id);
    remove_tree(folder + "/submissions");
    lay_out(pristine_folder(paths.course, lab.id), lab, folder + "/starter.cpp");
    // No student's key has a plus in it.
    lay_out(paths.course + "/solutions/" + lab.id, lab, folder + "/submissions/+reference.cpp");
    for (const StudentRecord& record : results.students) {
      lay_out(student_folder(results.out, record.student) + "/labs/" + lab.id, lab,
              fmt::format("{}/submissions/{}.cpp", folder, record.student.key));
    }
    commands = {"cd " + shell_word(folder),
                "dolos run -f web -l cpp --ignore starter.cpp submissions/*.cpp",
                "java -jar jplag.jar -l cpp -bc starter.cpp submissions"};
  }
  return commands;
}

}  // namespace warplab
