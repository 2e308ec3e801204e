// The names that Canvas, Moodle, browsers and archivers give to what students hand in.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "grade/intake/intake.hpp"

namespace warplab {

struct PlatformName {
  Student student;       // Without its key.
  std::string file;      // What the student called it. Empty for Moodle's folder.
  long long upload = 0;  // Canvas's attachment id, which rises with time.
};

// Nothing if neither Canvas nor Moodle made this name. Only Moodle makes folders.
std::optional<PlatformName> read_platform_name(const std::string& name, bool is_folder);

// Some versions of Moodle give each member of a group a folder, GROUP-NAME.
struct NameInGroup {
  std::string group;
  std::string name;
  bool may_be_first_name;  // As the "group" of Mary-Ann Roe is.
};

// One way to read the student's name for each dash in it.
std::vector<NameInGroup> names_in_group(const Student& student);

// In lower case, and without what an upload, a download or Notepad adds: "Lab-2.CU", "lab-UUID.cu",
// "lab (1).cu" and "lab.cu.txt" all give "lab.cu".
std::string original_name(const std::string& name);

// Whether `path` is absolute, or has ".." in it.
bool escapes(const std::string& path);

// Whether `path` leads through a hidden name or __MACOSX, where no student's work is.
bool is_clutter(const std::string& path);

// The names in `path`, without "" and ".".
std::vector<std::string> parts_of(const std::string& path);

// ASCII letters only.
std::string lowered(std::string text);

bool is_digits(const std::string& text);

}  // namespace warplab
