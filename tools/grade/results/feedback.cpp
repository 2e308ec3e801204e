#include "grade/results/feedback.hpp"

#include <fmt/core.h>

#include "course/workspace.hpp"
#include "grade/lists.hpp"
#include "grade/results/score_history.hpp"
#include "report/report.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

Markup steps_html(const ScoredLab& scored) {
  Markup rows;
  int number = 0;
  for (const Step& step : scored.lab.steps) {
    double score = 0;
    double max_score = 0;
    ++number;
    for (const ScoredCheck& check : scored.score.checks) {
      score += check.check.step == number ? check.score : 0;
      max_score += check.check.step == number ? check.max_score : 0;
    }
    rows += markup("<tr><td>{}. {}</td><td>{}</td><td>{}</td></tr>\n", number, step.title,
                   points_text(score), points_text(max_score));
  }
  Markup notes;
  for (const ScoredCheck& check : scored.score.checks) {
    if (check.check.status == Status::kPass && check.score < check.max_score) {
      notes += markup(
          "<p class=\"note\">\"{}\" earns its points only once the rest of step {} passes.</p>\n",
          check.check.name, check.check.step);
    }
  }
  return markup("<table><tr><th>Step</th><th>Points</th><th>Of</th></tr>\n{}</table>\n{}", rows,
                notes);
}

Markup files_html(const ScoredLab& scored, const std::string& folder) {
  Markup html;
  for (const std::string& name : scored.lab.handed_in()) {
    if (const std::string path = folder + "/" + lab_file(scored.lab, name); is_file(path)) {
      html += markup("<details{}><summary>Your {}</summary><pre>{}</pre></details>\n",
                     ends_with(name, ".md") ? " open" : "", name, read_text(path));
    }
  }
  return html;
}

Markup account_html(const ScoreAccount& account) {
  Markup html;
  for (const std::string& line : account.lines) {
    html += markup("<li>{}</li>\n", line);
  }
  html = account.lines.empty() ? html : markup("<ul>\n{}</ul>\n", html);
  return account.comment.empty()
             ? html
             : html + markup("<p>From your instructor:</p><pre>{}</pre>\n", account.comment);
}

// Nothing if the present score is the only one.
Markup history_html(const LabInfo& lab, const std::string& folder) {
  const std::vector<PastScore> history = filtered(
      read_score_history(folder), [&](const PastScore& past) { return past.lab == lab.id; });
  Markup items;
  for (const PastScore& past : history) {
    items += markup("<li>{}: <b>{} of {}</b>. {}</li>\n", past.date, points_text(past.score),
                    points_text(past.max_score), past.cause);
  }
  return history.size() < 2
             ? Markup()
             : markup("<details><summary>Your scores so far</summary><ul>\n{}</ul></details>\n",
                      items);
}

Markup lab_html(const ScoredLab& scored, const std::string& folder) {
  const LabScore& score = scored.score;
  Markup html = markup("<h2>Lab {:02}: {}</h2>\n<p><b>{}</b></p>\n", scored.lab.number,
                       scored.lab.title, score_text(score.standing, score.score, score.max_score));
  html += account_html(scored.account);
  if (score.standing == Standing::kError) {
    html += markup(
        "<p>The grading machine could not judge this lab. That does not count against you.</p>");
  } else if (!score.checks.empty()) {
    html += steps_html(scored);
  }
  if (!score.reason.empty()) {
    html += markup("<pre>{}</pre>\n", score.reason);
  }
  for (const std::string& note : scored.graded.hand_in.notes) {
    html += markup("<p class=\"note\">{}</p>\n", note);
  }
  for (const GradedRun& run : scored.graded.runs) {
    html += markup("<p>To repeat this run:</p><pre>{}</pre>\n{}", repeating_command(run),
                   run_html(run.result));
  }
  if (!scored.graded.profile.empty()) {
    html += markup(
        "<details open><summary>The profile of your kernels</summary><pre>{}</pre>"
        "<p class=\"note\">For its pictures: ./warplab profile {}</p></details>\n",
        scored.graded.profile, scored.lab.word());
  }
  return markup("<section>{}{}{}</section>\n", html, files_html(scored, folder),
                history_html(scored.lab, folder));
}

}  // namespace

std::string feedback_html(const Paths& paths, const ScoredStudent& scored) {
  Markup body =
      markup("<header><h1>{}</h1><p>In all: <b>{}</b>{}</p></header>\n", scored.student.name,
             score_text(scored.standing, scored.score, scored.max_score),
             scored.student.late ? ". Handed in late." : "");
  for (const ScoredLab& lab : scored.labs) {
    body += lab_html(lab, scored.folder);
  }
  return page_html(paths, "feedback for " + scored.student.name, body, false);
}

}  // namespace warplab
