// Reading zip, tar, 7z and rar archives, without trusting them, and writing some of those.
#pragma once

#include <cstdint>
#include <ctime>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>

struct archive;

namespace warplab {

// The archive's fault, and not the machine's.
class ArchiveError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct ArchiveEntry {
  enum class Kind : std::uint8_t { kFile, kFolder, kLink };  // Devices and pipes count as links.
  Kind kind;
  std::string path;     // With / between its parts. It may try to escape.
  std::uint64_t bytes;  // As the archive claims.
  std::time_t modified;

  // The contents, cut off once they are longer than the limit.
  std::function<std::string(std::size_t limit)> read;
};

using EntryVisitor = std::function<void(const ArchiveEntry&)>;

bool can_read_archives();

// `text` in Unicode's form NFC. As it is, if it is not UTF-8 or the build lacks libarchive.
std::string composed(const std::string& text);

// `name` without .zip, .tar.gz and their like. Any other name stays as it is.
std::string without_archive_ending(const std::string& name);

inline bool is_archive_name(const std::string& name) {
  return without_archive_ending(name) != name;
}

// Both throw ArchiveError, or MachineError in a build without libarchive.
void read_archive_file(const std::string& path, const EntryVisitor& visit);
void read_archive_bytes(const std::string& bytes, const EntryVisitor& visit);

// Writes an archive of the kind that its path's ending says, or else a zip. The file takes that
// name only once it is whole. Everything throws MachineError.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(std::string path);

  void add(const std::string& name, const std::string& bytes);
  void finish();

 private:
  void require(bool has_succeeded) const;

  std::string path_;
  std::shared_ptr<archive> writer_;
};

}  // namespace warplab
