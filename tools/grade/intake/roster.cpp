#include "grade/intake/roster.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/sheet.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

// Among them are those of GitHub Classroom's roster, and of Canvas's export of a group set.
struct RosterTitles {
  std::vector<std::string> folder = {"folder"};
  std::vector<std::string> login = {"github username", "login", "username", "login id"};
  std::vector<std::string> label = {
      "login",   "login id", "username",      "sis login id", "identifier", "canvas user id", "id",
      "user id", "email",    "email address", "student",      "name",       "full name"};
  std::vector<std::string> group = {"group", "group name", "team"};

  std::vector<std::string> all() const {
    std::set<std::string> titles;
    for (const auto* kind : {&folder, &login, &label, &group}) {
      titles.insert(kind->begin(), kind->end());
    }
    return {titles.begin(), titles.end()};
  }
};

std::vector<std::size_t> columns_of(const Sheet& sheet, const std::vector<std::string>& titles) {
  return map_vector(titles, [&](const std::string& title) { return sheet.column(title); });
}

std::vector<std::string> filled_cells(const CsvRow& row, const std::vector<std::size_t>& columns) {
  return filtered(
      map_vector(columns, [&](std::size_t column) { return composed(row.text(column)); }),
      [](const std::string& cell) { return !cell.empty(); });
}

std::string first_of(const std::vector<std::string>& cells) {
  return cells.empty() ? "" : cells[0];
}

// Spaces and capitals do not survive in the name of a repository, or in Canvas's download.
std::string squeezed(const std::string& group) {
  std::string letters;
  for (const char c : lowered(group)) {
    letters += contains(" -_.,#'", {c}) ? "" : std::string(1, c);
  }
  return letters;
}

}  // namespace

Roster::Roster(const std::string& path) {
  const RosterTitles titles;
  const Sheet sheet = read_sheet(path, titles.all());
  const auto folders = columns_of(sheet, titles.folder);
  const auto logins = columns_of(sheet, titles.login);
  const auto labels = columns_of(sheet, titles.label);
  const auto groups = columns_of(sheet, titles.group);
  std::map<std::string, std::size_t> row_of_login;
  for (std::size_t at = sheet.header + 1; at < sheet.file.rows.size(); ++at) {
    const CsvRow& row = sheet.file.rows[at];
    Entry entry = {first_of(filled_cells(row, folders)), first_of(filled_cells(row, logins)),
                   filled_cells(row, labels), first_of(filled_cells(row, groups))};
    if (entry.labels.empty()) {
      entry.labels = filled_cells(row, logins);
    }
    if (!entry.login.empty() && !row_of_login.emplace(lowered(entry.login), at + 1).second) {
      throw UsageError(fmt::format("{} has the login {} in rows {} and {}.", path,
                                   printable(entry.login), row_of_login[lowered(entry.login)],
                                   at + 1));
    }
    if (!entry.labels.empty()) {
      entries_.push_back(entry);
    }
  }
  if (entries_.empty()) {
    throw UsageError(path + " lists nobody. It needs rows with a name, login, id or email.");
  }
  // Those who share a folder are a group.
  for (Entry& entry : entries_) {
    const bool is_shared = !entry.folder.empty() && any_of(entries_, [&](const Entry& other) {
      return &other != &entry && other.folder == entry.folder;
    });
    entry.group = is_shared && entry.group.empty() ? entry.folder : entry.group;
  }
}

void Roster::forget_groups() {
  for (Entry& entry : entries_) {
    entry.group.clear();
  }
}

// The longest ending counts.
Roster::Fit Roster::fit_by_ending(const std::string& name) const {
  for (std::size_t start = 0; start < name.size(); ++start) {
    if (start > 0 && name[start - 1] != '-' && name[start - 1] != '_') {
      continue;
    }
    const std::string ending = lowered(name.substr(start));
    for (const Entry& entry : entries_) {
      const bool is_group = !entry.group.empty() && squeezed(entry.group) == squeezed(ending);
      if (is_group || ending == lowered(entry.folder) || ending == lowered(entry.login)) {
        return {&entry, is_group, name.substr(0, start)};
      }
    }
  }
  return {};
}

Roster::Fit Roster::fit_by_label(const Student& student) const {
  const Spelling name(student.name);
  std::vector<const Entry*> named;
  for (const Entry& entry : entries_) {
    if (any_of(entry.labels, [&](const auto& label) { return name.resembles(Spelling(label)); })) {
      named.push_back(&entry);
    }
  }
  if (named.size() > 1) {
    named =
        filtered(named, [&](const Entry* entry) { return is_among(student.id, entry->labels); });
  }
  return {named.size() == 1 ? named[0] : nullptr, false, ""};
}

// So that lab2-mary-ann is not taken for ann, a prefix must end in a number, or be another's too.
std::vector<Roster::Fit> Roster::fits_of(const std::vector<Student>& students) const {
  std::vector<Fit> fits;
  std::map<std::string, int> uses;
  for (const Student& student : students) {
    fits.push_back(fit_by_ending(composed(student.name)));
    ++uses[fits.back().prefix];
  }
  for (std::size_t i = 0; i < fits.size(); ++i) {
    const std::string& prefix = fits[i].prefix;
    const bool is_doubtful =
        prefix.size() > 1 && uses[prefix] == 1 && !is_digits(prefix.substr(prefix.size() - 2, 1));
    if (fits[i].entry == nullptr || is_doubtful) {
      fits[i] = fit_by_label(students[i]);
    }
  }
  return fits;
}

std::vector<std::string> Roster::lasting_names(const std::vector<Student>& students) const {
  const std::vector<Fit> fits = fits_of(students);
  std::vector<std::string> names(fits.size());
  for (std::size_t i = 0; i < fits.size(); ++i) {
    if (const Entry* entry = fits[i].entry; entry != nullptr && students[i].id.empty()) {
      const std::string& person = entry->login.empty() ? entry->labels[0] : entry->login;
      names[i] = fits[i].is_group ? entry->group : person;
    }
  }
  return names;
}

std::vector<Authors> Roster::authors_of(const std::vector<Student>& students) const {
  return map_vector(fits_of(students), [&](const Fit& fit) {
    if (fit.entry == nullptr) {
      return Authors{};
    }
    Authors authors = {fit.is_group ? Labels() : fit.entry->labels, fit.entry->group, {}};
    for (const Entry& entry : entries_) {
      if (!authors.group.empty() && entry.group == authors.group) {
        authors.members.push_back(entry.labels);
      }
    }
    return authors;
  });
}

}  // namespace warplab
