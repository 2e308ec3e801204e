// Reading a JSON file that a person wrote, so that all of its problems are reported at once.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "support/function_ref.hpp"
#include "warplab/json.hpp"

namespace warplab {

// Prints a warning on standard error, unless this process has printed it before.
void warn_once(const std::string& text);

// Collects the errors and warnings of one file.
class Problems {
 public:
  // Parses the file, and checks its "format". Throws FileError or JsonError if it is not a JSON
  // object, or has a format that this release does not know.
  Json open(const std::string& path);

  // Calls `read`. A JsonError from it becomes one of the errors, and the result is then false.
  bool attempt(FunctionRef<void()> read) { return collect(read, errors_); }

  // The same for each item of the list `key` of `object`, which must have it.
  void each(const Json& object, const std::string& key, FunctionRef<void(const Json&)> read);

  // As attempt(), for a value that the command can do without: its problem is a warning.
  void tolerate(FunctionRef<void()> read) { collect(read, warnings_); }

  // A key of `object` that is not `known` is a warning with a suggestion. A near miss of a known
  // key is an error, unless it starts with '_', '#' or '/', as a key that is commented out does.
  // Throws JsonError if `object` is not an object.
  void check_keys(const Json& object, const std::vector<std::string>& known,
                  const std::string& complaint = "is not a known key");

  // Only the errors of check_keys(), for an object that may have any other keys.
  void check_spelling(const Json& object, const std::vector<std::string>& known);

  void print_warnings() const;

  // Throws one JsonError with a line for each error, if there is any.
  void throw_errors() const;

 private:
  bool collect(FunctionRef<void()> read, std::vector<std::string>& list);
  bool is_misspelt(const Json& object, const std::string& key,
                   const std::vector<std::string>& known, const std::string& complaint);

  std::vector<std::string> errors_;
  std::vector<std::string> warnings_;
  std::set<std::string> suppressed_;  // Messages to suppress: repeats, and follow-on errors.
};

// Throws JsonError unless `value` is an integer from `least` to `most`.
int integer_between(const Json& value, int least, int most);

// The same for any number from 0 to `most`.
double number_up_to(const Json& value, int most);

}  // namespace warplab
