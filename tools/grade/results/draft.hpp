#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <fstream>
#include <string>
#include <utility>

#include "support/errors.hpp"

namespace warplab {

// A file that grows with the class. It takes its name only once it is whole.
class Draft {
 public:
  explicit Draft(std::string path)
      : path_(std::move(path)), file_(path_ + ".part", std::ios::binary) {}

  void add(const std::string& text) { file_ << text; }

  void finish() {
    file_.close();
    if (!file_ || std::rename((path_ + ".part").c_str(), path_.c_str()) != 0) {
      throw MachineError(fmt::format("Cannot write {}. Is the disk full?", path_));
    }
  }

 private:
  std::string path_;
  std::ofstream file_;
};

}  // namespace warplab
