#include "grade/results/class_tally.hpp"

#include <fmt/core.h>

#include "report/report.hpp"
#include "support/json_lists.hpp"
#include "support/sorting.hpp"
#include "support/text.hpp"
#include "warplab/fields.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMaxInTerminal = 5;
constexpr const char* kMatchTitle = "The same apart from names and layout; scores are unchanged";

std::vector<std::string> match_lines(const std::vector<Match>& matches) {
  return map_vector(matches, [](const Match& match) {
    return fmt::format("{}, {}: {}{}", match.lab, match.what,
                       match.has_reference ? "the reference, " : "", join(match.students, ", "));
  });
}

std::vector<std::string> worst_first(
    const std::map<Standing, std::vector<std::string>>& not_graded) {
  std::vector<std::string> lines;
  for (const auto& kind : not_graded) {
    lines.insert(lines.begin(), kind.second.begin(), kind.second.end());
  }
  return lines;
}

std::string list_text(const std::string& title, const std::vector<std::string>& lines) {
  std::string text = lines.empty() ? "" : "\n" + title + ":\n";
  for (std::size_t i = 0; i < lines.size() && i < kMaxInTerminal; ++i) {
    text += hang("  - ", head(lines[i], 2, 300));
  }
  if (lines.size() > kMaxInTerminal) {
    text += fmt::format("  and {} more in summary.html\n", lines.size() - kMaxInTerminal);
  }
  return text;
}

Markup list_html(const std::string& title, const std::vector<std::string>& lines) {
  Markup items;
  for (const std::string& line : lines) {
    items += markup("<li>{}</li>\n", line);
  }
  return lines.empty() ? Markup() : markup("<h2>{}</h2><ul>\n{}</ul>\n", title, items);
}

}  // namespace

void ClassTally::add(const ScoredStudent& scored) {
  ++students_;
  for (const ScoredLab& lab : scored.labs) {
    const Standing standing = lab.score.standing;
    LabCount& count = labs_[lab.lab.id];
    ++count.standings[standing];
    count.points += standing <= Standing::kFail ? lab.score.score : 0;
    count.max_score = lab.score.max_score;
    if (standing >= Standing::kMissing) {
      not_graded_[standing].push_back(fmt::format("{}, {}, {}: {}", scored.student.key, lab.lab.id,
                                                  name_of(standing),
                                                  lab.score.reason.substr(0, 400)));
    }
    for (const ScoredCheck& scored_check : lab.score.checks) {
      const CheckResult& check = scored_check.check;
      // One crash would otherwise count against every check.
      if (!check.follows_from_ending) {
        CheckCount& seen = checks_[lab.lab.id + " " + check.id];
        seen.lab = lab.lab.id;
        seen.example = seen.failed == 0 ? check : seen.example;
        seen.failed += check.status == Status::kFail ? 1 : 0;
        seen.todo += check.status == Status::kTodo ? 1 : 0;
      }
    }
  }
}

Table ClassTally::lab_table() const {
  const auto standings = {Standing::kPass,    Standing::kPartial, Standing::kFail,
                          Standing::kMissing, Standing::kRefused, Standing::kError};
  Table table = {{{"", "mean"}}};
  for (const Standing standing : standings) {
    table.rows[0].emplace_back(name_of(standing));
  }
  for (auto lab : labs_) {
    std::map<Standing, int>& counts = lab.second.standings;
    const int graded =
        counts[Standing::kPass] + counts[Standing::kPartial] + counts[Standing::kFail];
    const std::string mean = graded == 0 ? "-" : points_text(lab.second.points / graded);
    table.rows.push_back({"lab " + lab.first.substr(0, lab.first.find('-')),
                          mean + " of " + points_text(lab.second.max_score)});
    for (const Standing standing : standings) {
      table.rows.back().push_back(std::to_string(counts[standing]));
    }
  }
  return table;
}

std::vector<ClassTally::CheckCount> ClassTally::most_failed() const {
  std::vector<CheckCount> checks;
  for (const auto& check : checks_) {
    if (check.second.failed > 0) {
      checks.push_back(check.second);
    }
  }
  stable_sort(checks, [](const CheckCount& a, const CheckCount& b) { return a.failed > b.failed; });
  return checks;
}

std::string ClassTally::text(const std::vector<Match>& matches) const {
  std::vector<std::string> failures;
  for (const CheckCount& check : most_failed()) {
    failures.push_back(fmt::format("{} in {}: {}", counted(check.failed, "student"), check.lab,
                                   check.example.name));
  }
  return fmt::format("{}\n{}{}{}{}", counted(students_, "student"), draw(lab_table()).text,
                     list_text("Most failed", failures),
                     list_text("Not graded", worst_first(not_graded_)),
                     list_text(kMatchTitle, match_lines(matches)));
}

std::string ClassTally::html(const Paths& paths, const std::vector<Match>& matches) const {
  Markup body = markup(
      "<header><h1>{}</h1>{}<p class=\"note\">A mean is of those who were graded.</p></header>\n",
      counted(students_, "student"), picture_html(draw(lab_table())));
  const std::vector<CheckCount> checks = most_failed();
  body += checks.empty() ? Markup() : markup("<h2>Most failed</h2>\n");
  for (const CheckCount& check : checks) {
    body += markup(
        "<details><summary><b>{} failed</b>, {} did not get there. {}: {}</summary>"
        "<p class=\"note\">One of them read:</p><pre>{}</pre></details>\n",
        check.failed, check.todo, check.lab, check.example.name, check.example.message);
  }
  body += list_html("Not graded", worst_first(not_graded_)) +
          list_html(kMatchTitle, match_lines(matches));
  return page_html(paths, "the class", body, false);
}

Json ClassTally::json(const std::vector<Match>& matches) const {
  Json failures = Json::array();
  for (const CheckCount& check : most_failed()) {
    failures.push(Json::object({{"lab", check.lab},
                                {"id", check.example.id},
                                {"name", check.example.name},
                                {"failed", check.failed},
                                {"todo", check.todo}}));
  }
  Json groups = Json::array();
  for (const Match& match : matches) {
    groups.push(Json::object({{"lab", match.lab},
                              {"what", match.what},
                              {"reference", match.has_reference},
                              {"students", json_array(match.students)}}));
  }
  return Json::object({{"format", kFormat}, {"most_failed", failures}, {"matches", groups}});
}

}  // namespace warplab
