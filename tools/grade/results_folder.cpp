#include "grade/results_folder.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include "support/errors.hpp"
#include "support/paths.hpp"
#include "warplab/files.hpp"
#include "warplab/json.hpp"

namespace warplab {
namespace {

constexpr const char* kMark = "/.warplab-grading.json";

// Where `path` would be, though it may not be there yet.
std::string future_path(const std::string& path) {
  if (is_folder(path) || is_file(path)) {
    return real_path(path);
  }
  const std::size_t slash = path.rfind('/');
  return slash == std::string::npos
             ? real_path(".") + "/" + path
             : future_path(slash == 0 ? "/" : path.substr(0, slash)) + path.substr(slash);
}

}  // namespace

std::string claim_results_folder(const GradeOptions& options) {
  const std::string out = future_path(options.out);
  const bool is_ours = is_file(out + kMark);
  if (options.intake.source.empty()) {
    if (!is_ours) {
      throw UsageError(
          fmt::format("SUBMISSIONS is required: there are no results in {} yet.", options.out));
    }
    return real_path(out);
  }
  const std::string source = real_path(options.intake.source);
  if (is_within(out, source)) {
    throw UsageError("The results would be taken for a submission. Give --out a folder outside " +
                     options.intake.source);
  }
  for (const char* name : {"grades.csv", "gradebook.csv", "matches.csv", "summary.html",
                           "junit.xml", "feedback", "students", "scratch", "slurm", "answers.html",
                           "history.csv", "feedback.zip", "similarity"}) {
    const std::string path = fmt::format("{}/{}", out, name);
    if ((!is_ours && (is_file(path) || is_folder(path))) || is_within(source, path)) {
      throw UsageError(fmt::format("Grading would replace {}. Give --out a new folder.", path));
    }
  }
  if (!is_folder(out)) {
    make_folders(out);
    chmod(out.c_str(), 0700);  // Grades are nobody else's business.
  }
  write_text(out + kMark, Json::object({{"format", kFormat}}).compact() + "\n");
  return real_path(out);
}

}  // namespace warplab
