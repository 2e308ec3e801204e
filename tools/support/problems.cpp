#include "support/problems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "support/suggest.hpp"
#include "support/text.hpp"
#include "warplab/files.hpp"

namespace warplab {
namespace {

constexpr std::size_t kMostProblemsShown = 100;
constexpr std::size_t kMostProblemBytes = 1000;
constexpr std::size_t kMostKeysListed = 16;

// A value's place in its file, followed by `complaint`.
std::string about(const Json& value, const std::string& complaint) {
  try {
    value.reject(complaint);
  } catch (const JsonError& error) {
    return error.what();
  }
}

std::string abridged(const std::vector<std::string>& problems) {
  const std::string text = head(join(problems, "\n"), kMostProblemsShown, kMostProblemBytes);
  return text.substr(0, text.size() - 1);
}

bool is_known(const std::string& key, const std::vector<std::string>& known) {
  return std::find(known.begin(), known.end(), key) != known.end();
}

}  // namespace

void warn_once(const std::string& text) {
  static std::set<std::string> printed;
  if (printed.insert(text).second) {
    static_cast<void>(std::fputs(hang("warning: ", printable(text)).c_str(), stderr));
  }
}

Json Problems::open(const std::string& path) {
  Json document = Json::parse(read_text(path), path);
  if (!document.has("format")) {
    check_spelling(document, {"format"});
  }
  int format = kFormat;
  attempt([&] { format = document["format"].integer(); });
  // read_document() throws the usual error for an unknown format.
  return format == kFormat ? document : read_document(path);
}

bool Problems::collect(FunctionRef<void()> read, std::vector<std::string>& list) {
  try {
    read();
    return true;
  } catch (const JsonError& error) {
    if (suppressed_.insert(error.what()).second) {
      list.emplace_back(error.what());
    }
    return false;
  }
}

void Problems::each(const Json& object, const std::string& key,
                    FunctionRef<void(const Json&)> read) {
  attempt([&] {
    for (const Json& item : object[key].items()) {
      attempt([&] { read(item); });
    }
  });
}

bool Problems::is_misspelt(const Json& object, const std::string& key,
                           const std::vector<std::string>& known, const std::string& complaint) {
  const std::string meant = key.find_first_of("_#/") == 0 ? "" : near_miss(key, known);
  if (!meant.empty()) {
    attempt([&] { object[key].reject(fmt::format("{}. Did you mean {}?", complaint, meant)); });
    suppressed_.insert(about(object, "has no \"" + meant + "\""));
  }
  return !meant.empty();
}

void Problems::check_keys(const Json& object, const std::vector<std::string>& known,
                          const std::string& complaint) {
  for (const std::string& key : object.keys()) {
    if (is_known(key, known) || is_misspelt(object, key, known, complaint)) {
      continue;
    }
    std::string suggestion = did_you_mean(key, known);
    if (suggestion.empty() && known.size() <= kMostKeysListed) {
      suggestion = " The keys here are " + join(known, ", ") + ".";
    }
    warnings_.push_back(
        about(object[key], fmt::format("{}, and is ignored.{}", complaint, suggestion)));
  }
}

void Problems::check_spelling(const Json& object, const std::vector<std::string>& known) {
  for (const std::string& key : object.keys()) {
    if (!is_known(key, known)) {
      is_misspelt(object, key, known, "is not a known key");
    }
  }
}

void Problems::print_warnings() const {
  if (!warnings_.empty()) {
    warn_once(abridged(warnings_));
  }
}

void Problems::throw_errors() const {
  if (!errors_.empty()) {
    throw JsonError(abridged(errors_));
  }
}

int integer_between(const Json& value, int least, int most) {
  if (value.integer() < least || value.integer() > most) {
    value.reject(fmt::format("is not between {} and {}", least, most));
  }
  return value.integer();
}

double number_up_to(const Json& value, int most) {
  const bool is_in_range = value.number() >= 0 && value.number() <= most;
  if (!is_in_range) {
    value.reject("must be a number from 0 to " + with_commas(most));
  }
  return value.number();
}

}  // namespace warplab
