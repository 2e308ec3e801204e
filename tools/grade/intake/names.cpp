#include "grade/intake/names.hpp"

#include <algorithm>
#include <cctype>

#include "grade/intake/archive.hpp"
#include "grade/lists.hpp"
#include "support/text.hpp"

namespace warplab {
namespace {

using Words = std::vector<std::string>;

std::string join_words(const Words& words, std::size_t begin, std::size_t end) {
  return join({words.begin() + static_cast<std::ptrdiff_t>(begin),
               words.begin() + static_cast<std::ptrdiff_t>(end)},
              "_");
}

// NAME_ID_assignsubmission_PLUGIN, and then nothing, "_" or "_FILE". The name and the id are a
// participant's or a group's. The default group has no id.
std::optional<PlatformName> read_moodle_name(const Words& words) {
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    if (words[at] == "assignsubmission" && (at == 1 || is_digits(words[at - 1]))) {
      const Student student = at == 1
                                  ? Student{"", words[0], "", false}
                                  : Student{"", join_words(words, 0, at - 1), words[at - 1], false};
      return PlatformName{student, join_words(words, at + 2, words.size()), 0};
    }
  }
  return std::nullopt;
}

// NAME[_LATE]_USER or [LATE_]anon_CODE, and then _ATTACHMENT_FILE, _text.html or _link.html.
std::optional<PlatformName> read_canvas_name(const Words& words) {
  for (std::size_t at = 1; at + 1 < words.size(); ++at) {
    const bool is_anonymous = words[at - 1] == "anon" && (at == 1 || words[0] == "LATE");
    const bool is_upload = is_digits(words[at + 1]) && at + 2 < words.size();
    const bool is_page = words[at + 1] == "text.html" || words[at + 1] == "link.html";
    if ((!is_anonymous && !is_digits(words[at])) || (!is_upload && !is_page)) {
      continue;
    }
    PlatformName found = {{"", "anon_" + words[at], "", at > 1},
                          join_words(words, at + (is_upload ? 2 : 1), words.size()),
                          is_upload ? std::stoll(words[at + 1]) : 0};
    if (!is_anonymous) {
      const bool late = at > 1 && lowered(words[at - 1]) == "late";
      found.student = {"", join_words(words, 0, at - (late ? 1 : 0)), words[at], late};
    }
    return found;
  }
  return std::nullopt;
}

// Canvas numbers seven further uploads of a name, and gives each later one a UUID.
std::string without_uuid(const std::string& stem) {
  const std::string shape = "-xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  const bool has_uuid =
      stem.size() > shape.size() &&
      std::equal(shape.rbegin(), shape.rend(), stem.rbegin(), [](char wanted, unsigned char c) {
        return wanted == '-' ? c == '-' : std::isxdigit(c) != 0;
      });
  return stem.substr(0, stem.size() - (has_uuid ? shape.size() : 0));
}

std::string without_copy_mark(const std::string& stem) {
  if (std::string shorter = without_uuid(stem); shorter != stem) {
    return shorter;
  }
  const std::size_t dash = stem.rfind('-');
  if (dash != std::string::npos && stem.size() - dash <= 4 && is_digits(stem.substr(dash + 1))) {
    return stem.substr(0, dash);
  }
  const std::size_t open = stem.rfind('(');
  if (open != std::string::npos && ends_with(stem, ")") &&
      is_digits(stem.substr(open + 1, stem.size() - open - 2))) {
    return stem.substr(0, open - (open > 0 && stem[open - 1] == ' ' ? 1 : 0));
  }
  return stem;
}

}  // namespace

std::optional<PlatformName> read_platform_name(const std::string& name, bool is_folder) {
  const Words words = split(name, '_');
  const std::optional<PlatformName> moodle = read_moodle_name(words);
  return moodle || is_folder ? moodle : read_canvas_name(words);
}

std::vector<NameInGroup> names_in_group(const Student& student) {
  std::vector<NameInGroup> readings;
  const std::string& name = student.name;
  for (std::size_t dash = name.find('-'); dash != std::string::npos && !student.id.empty();
       dash = name.find('-', dash + 1)) {
    readings.push_back(
        {name.substr(0, dash), name.substr(dash + 1), name.find_first_of(" 0123456789") > dash});
  }
  return readings;
}

std::string original_name(const std::string& name) {
  std::string plain = lowered(name);
  if (ends_with(plain, ".txt") && plain.find('.') < plain.size() - 4) {
    plain.resize(plain.size() - 4);
  }
  const std::size_t dot = is_archive_name(plain) ? without_archive_ending(plain).size()
                                                 : std::min(plain.rfind('.'), plain.size());
  // A browser's copy may be uploaded again.
  return without_copy_mark(without_copy_mark(plain.substr(0, dot))) + plain.substr(dot);
}

bool escapes(const std::string& path) {
  return starts_with(path, "/") || path.find(":/") == 1 || contains("/" + path + "/", "/../");
}

bool is_clutter(const std::string& path) {
  return any_of(parts_of(path),
                [](const std::string& part) { return part[0] == '.' || part == "__MACOSX"; });
}

Words parts_of(const std::string& path) {
  return filtered(split(path, '/'), [](const auto& part) { return !part.empty() && part != "."; });
}

std::string lowered(std::string text) {
  for (char& c : text) {
    c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return text;
}

bool is_digits(const std::string& text) {
  return !text.empty() && text.size() <= 18 &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace warplab
