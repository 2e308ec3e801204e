#include "grade/gradebook/row_owners.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>

#include "grade/intake/archive.hpp"
#include "grade/intake/names.hpp"
#include "grade/intake/spelling.hpp"
#include "grade/lists.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

struct SpeltRow {
  const StudentRow* cells;
  Spelling identifier;
  Spelling name;
  Spelling group;
};

using RowList = std::vector<const StudentRow*>;
using RowTest = std::function<bool(const SpeltRow&)>;

struct Fit {
  RowList rows;
  bool is_ambiguous = false;
  std::string doubt;  // Why there are no rows, though there might seem to be one.
};

// The rows that pass the first test that any passes.
RowList first_found(const std::vector<SpeltRow>& rows, const std::vector<RowTest>& tests) {
  RowList found;
  for (std::size_t i = 0; i < tests.size() && found.empty(); ++i) {
    for (const SpeltRow& row : rows) {
      if (tests[i](row)) {
        found.push_back(row.cells);
      }
    }
  }
  return found;
}

// So that Mary-Ann Roe is not taken for Ann Roe, a group that may be a first name must be another's
// too.
std::vector<Spelling> names_after_group(const Student& student, const std::vector<Mark>& marks) {
  std::vector<Spelling> names;
  for (const NameInGroup& reading : names_in_group(student)) {
    const auto is_member = [&](const Mark& mark) {
      return starts_with(mark.student.name, reading.group + "-");
    };
    if (!reading.may_be_first_name || std::count_if(marks.begin(), marks.end(), is_member) > 1) {
      names.emplace_back(reading.name);
    }
  }
  return names;
}

Fit members_of(const Student& student, const std::vector<SpeltRow>& rows) {
  const Spelling name(student.name);
  const RowList members = first_found(
      rows, {[&](const SpeltRow& row) { return !name.empty() && row.cells->group == student.name; },
             [&](const SpeltRow& row) { return name.equals(row.group); },
             [&](const SpeltRow& row) { return name.has_letters_of(row.group); }});
  const auto is_of_another = [&](const StudentRow* row) { return row->group != members[0]->group; };
  return {members, any_of(members, is_of_another), ""};
}

// The rows that have the most of the labels, since one id may be another's in another column.
Fit fit_of_labels(const Labels& labels, const std::vector<SpeltRow>& rows) {
  const auto names = map_vector(labels, [](const std::string& label) { return Spelling(label); });
  Fit fit;
  int most = 1;
  for (const SpeltRow& row : rows) {
    int count = 0;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const bool fits = is_among(lowered(labels[i]), row.cells->logins) ||
                        names[i].resembles(row.name) || labels[i] == row.cells->identifier;
      count += fits ? 1 : 0;
    }
    if (count >= most) {
      fit.rows.resize(count > most ? 0 : fit.rows.size());
      fit.rows.push_back(row.cells);
      most = count;
    }
  }
  fit.is_ambiguous = fit.rows.size() > 1;
  return fit;
}

Fit fit_of(const Mark& mark, const std::vector<Mark>& marks, const std::vector<SpeltRow>& rows) {
  const Student& student = mark.student;
  if (Fit listed = fit_of_labels(mark.labels, rows); listed.rows.size() == 1 || mark.is_inherited) {
    listed.doubt = mark.is_inherited ? fmt::format(" (its member {})", mark.labels.at(0)) : "";
    return listed;
  }
  if (Fit group = members_of(student, rows); !group.rows.empty()) {
    return group;
  }
  const Spelling name(student.name);
  const std::string login = lowered(composed(student.name));
  const RowTest has_id = [&](const SpeltRow& row) {
    const std::string& id = row.cells->id;
    return !id.empty() && (id == student.id || is_among(id, mark.earlier_ids));
  };
  // An id may be a group's, or another platform's. Blind marking names all as the identifier does.
  const RowTest is_same_person = [&](const SpeltRow& row) {
    return has_id(row) && (name.agrees_with(row.name) || (row.name.empty() && row.group.empty()) ||
                           row.identifier.has_letters_of(Spelling(student.name + row.cells->id)));
  };
  if (const RowList found = first_found(rows, {is_same_person}); !found.empty()) {
    return {found, found.size() > 1, ""};
  }

  const std::vector<Spelling> own_names = names_after_group(student, marks);
  const auto lacks_id = [&](const SpeltRow& row) {
    return student.id.empty() || row.cells->id.empty();
  };
  const RowList named = first_found(
      rows,
      {[&](const SpeltRow& row) { return lacks_id(row) && is_among(login, row.cells->logins); },
       [&](const SpeltRow& row) { return lacks_id(row) && name.has_words_of(row.name); },
       [&](const SpeltRow& row) { return lacks_id(row) && name.resembles(row.name); },
       [&](const SpeltRow& row) {
         return lacks_id(row) &&
                any_of(own_names, [&](const Spelling& own) { return own.resembles(row.name); });
       },
       // A folder that is named as a key is: NAME-ID.
       [&](const SpeltRow& row) {
         const std::string ending = "-" + row.cells->id;
         return student.id.empty() && ends_with(student.name, ending) &&
                Spelling(student.name.substr(0, student.name.size() - ending.size()))
                    .resembles(row.name);
       }});
  const RowList others = first_found(rows, {has_id});
  return {named, named.size() > 1,
          others.empty() ? ""
                         : fmt::format(" (its id is in the row of {}, whose name disagrees)",
                                       others[0]->label())};
}

bool may_yield(const Mark& mark) {
  return mark.is_inherited || mark.standing == Standing::kMissing;
}

// A submission without any source yields to one that has some, and a group's to the member's own.
// Several of one group agree if their scores do, and so do several without a source.
const Mark* winner_of(const std::vector<const Mark*>& claims) {
  const auto rank = [](const Mark* mark) {
    return std::make_pair(mark->standing != Standing::kMissing, !mark->is_inherited);
  };
  const std::vector<const Mark*> best = filtered(claims, [&](const Mark* mark) {
    return !any_of(claims, [&](const Mark* other) { return rank(other) > rank(mark); });
  });
  const bool is_disputed = any_of(best, [&](const Mark* mark) {
    return mark != best[0] && (!may_yield(*mark) || mark->score != best[0]->score);
  });
  return best.empty() || is_disputed ? nullptr : best[0];
}

}  // namespace

RowOwners find_owners(const std::vector<StudentRow>& rows, const std::vector<Mark>& marks) {
  const std::vector<SpeltRow> spelt = map_vector(rows, [](const StudentRow& row) {
    return SpeltRow{&row, Spelling(row.identifier), Spelling(row.name), Spelling(row.group)};
  });
  std::vector<Fit> fits;
  std::map<const StudentRow*, std::vector<const Mark*>> claims;
  for (const Mark& mark : marks) {
    fits.push_back(fit_of(mark, marks, spelt));
    for (const StudentRow* row : fits.back().rows) {
      std::vector<const Mark*>& claimants = claims[row];
      claimants.insert(claimants.end(), fits.back().is_ambiguous ? 0 : 1, &mark);
    }
  }
  RowOwners found;
  for (const StudentRow& row : rows) {
    if (claims.count(&row) == 0) {
      continue;
    }
    if (const Mark* winner = winner_of(claims[&row])) {
      found.owned.emplace_back(&row, winner);
    } else {
      found.disputed.push_back(&row);
    }
  }
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const RowList& own = fits[i].rows;
    const auto lost = std::find_if(own.begin(), own.end(), [&](const StudentRow* row) {
      const Mark* winner = winner_of(claims[row]);
      return may_yield(marks[i]) ? winner == nullptr || fits[i].is_ambiguous : winner != &marks[i];
    });
    const std::string& key = marks[i].student.key;
    if (own.empty()) {
      found.without_row.push_back(key + fits[i].doubt);
    } else if (lost != own.end()) {
      found.without_row.push_back(
          fits[i].is_ambiguous || (own.size() == 1 && !marks[i].is_inherited)
              ? key + " (ambiguous)"
              : fmt::format("{} (ambiguous for {})", key, (*lost)->label()));
    }
  }
  return found;
}

}  // namespace warplab
