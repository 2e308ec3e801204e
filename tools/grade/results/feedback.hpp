// What a student gets back. None of it tells anything of another student.
#pragma once

#include <string>
#include <vector>

#include "grade/results/scored_student.hpp"

namespace warplab {

// "18 of 20 points", or that there is no score yet.
std::string score_text(Standing standing, double score, double max_score);

// Why the lab has its score: each part of it, what failed, and the instructor's comment.
std::vector<std::string> reasons_for(const ScoredLab& scored);

// A page that needs no other file.
std::string feedback_html(const Paths& paths, const ScoredStudent& scored);

// The same without pictures, code and passed checks.
std::string feedback_text(const ScoredStudent& scored);

// The score and its parts in a paragraph, without any text of the student's.
std::string feedback_comment(const ScoredLab& lab);

}  // namespace warplab
