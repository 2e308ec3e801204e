#include "grade/intake/archive.hpp"

#include "grade/intake/names.hpp"
#include "grade/intake/utf8_locale.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

#ifdef WARPLAB_HAS_LIBARCHIVE
#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <memory>
#endif

namespace warplab {

std::string without_archive_ending(const std::string& name) {
  for (const std::string ending :
       {".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tgz", ".tar", ".7z", ".rar"}) {
    if (ends_with(lowered(name), ending)) {
      return name.substr(0, name.size() - ending.size());
    }
  }
  return name;
}

#ifdef WARPLAB_HAS_LIBARCHIVE

namespace {

constexpr std::size_t kBlockBytes = std::size_t{64} << 10U;

[[noreturn]] void fail(archive* reader) {
  const char* reason = archive_error_string(reader);
  throw ArchiveError(reason == nullptr ? "it is damaged" : reason);
}

std::string read_data(archive* reader, std::size_t limit) {
  std::string bytes;
  std::array<char, kBlockBytes> block = {};
  while (bytes.size() <= limit) {
    const auto count = archive_read_data(reader, block.data(), block.size());
    if (count < 0) {
      fail(reader);
    }
    if (count == 0) {
      break;
    }
    bytes.append(block.data(), static_cast<std::size_t>(count));
  }
  return bytes;
}

ArchiveEntry describe(archive* reader, archive_entry* header) {
  const char* name = archive_entry_pathname(header);
  if (name == nullptr) {
    throw ArchiveError("a name in it cannot be read");
  }
  ArchiveEntry entry = {
      ArchiveEntry::Kind::kLink, name,
      static_cast<std::uint64_t>(std::max<std::int64_t>(archive_entry_size(header), 0)),
      archive_entry_mtime(header),
      [reader](std::size_t limit) { return read_data(reader, limit); }};
  std::replace(entry.path.begin(), entry.path.end(), '\\', '/');
  if (archive_entry_filetype(header) == AE_IFDIR || ends_with(entry.path, "/")) {
    entry.kind = ArchiveEntry::Kind::kFolder;
  } else if (archive_entry_filetype(header) == AE_IFREG &&
             archive_entry_hardlink(header) == nullptr) {
    entry.kind = ArchiveEntry::Kind::kFile;
  }
  return entry;
}

void read_archive(const std::function<int(archive*)>& open, const EntryVisitor& visit) {
  // libarchive gives names in the locale's encoding, and none at all if that lacks a letter.
  const Utf8Locale locale;
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  for (const auto support : {archive_read_support_format_zip, archive_read_support_format_tar,
                             archive_read_support_format_7zip, archive_read_support_format_rar,
#if ARCHIVE_VERSION_NUMBER >= 3004000
                             archive_read_support_format_rar5,
#endif
                             archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                             archive_read_support_filter_xz}) {
    support(reader.get());
  }
  if (open(reader.get()) < ARCHIVE_WARN) {
    fail(reader.get());
  }
  archive_entry* header = nullptr;
  for (int status = 0; (status = archive_read_next_header(reader.get(), &header)) != ARCHIVE_EOF;) {
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
      fail(reader.get());
    }
    visit(describe(reader.get(), header));
  }
}

}  // namespace

bool can_read_archives() { return true; }

// libarchive normalises every name that it is given.
std::string composed(const std::string& text) {
  const Utf8Locale locale;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  const char* name = archive_entry_update_pathname_utf8(entry.get(), text.c_str()) == 0
                         ? nullptr
                         : archive_entry_pathname(entry.get());
  return name == nullptr ? text : name;
}

void read_archive_file(const std::string& path, const EntryVisitor& visit) {
  read_archive(
      [&](archive* reader) {
        return archive_read_open_filename(reader, path.c_str(), kBlockBytes);
      },
      visit);
}

void read_archive_bytes(const std::string& bytes, const EntryVisitor& visit) {
  read_archive(
      [&](archive* reader) { return archive_read_open_memory(reader, bytes.data(), bytes.size()); },
      visit);
}

ArchiveWriter::ArchiveWriter(std::string path)
    : path_(std::move(path)), writer_(archive_write_new(), archive_write_free) {
  const Utf8Locale locale;
  require(archive_write_set_format_filter_by_ext_def(writer_.get(), path_.c_str(), ".zip") ==
              ARCHIVE_OK &&
          archive_write_open_filename(writer_.get(), (path_ + ".part").c_str()) == ARCHIVE_OK);
}

void ArchiveWriter::add(const std::string& name, const std::string& bytes) {
  const Utf8Locale locale;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | 0644);
  archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
  archive_entry_set_size(entry.get(), static_cast<std::int64_t>(bytes.size()));
  require(archive_write_header(writer_.get(), entry.get()) >= ARCHIVE_WARN &&
          archive_write_data(writer_.get(), bytes.data(), bytes.size()) >= 0);
}

void ArchiveWriter::finish() {
  require(archive_write_close(writer_.get()) == ARCHIVE_OK &&
          std::rename((path_ + ".part").c_str(), path_.c_str()) == 0);
}

void ArchiveWriter::require(bool has_succeeded) const {
  if (!has_succeeded) {
    const char* reason = archive_error_string(writer_.get());
    throw MachineError("Cannot write " + path_ + ": " +
                       (reason == nullptr ? "no reason is given" : reason));
  }
}

#else

bool can_read_archives() { return false; }

std::string composed(const std::string& text) { return text; }

void read_archive_file(const std::string& /*path*/, const EntryVisitor& /*visit*/) {
  throw MachineError(
      "Archives are read with libarchive, and this build has none.\n"
      "Install it (apt install libarchive-dev, or dnf install libarchive-devel) and try again,\n"
      "or unpack the archives yourself.");
}

void read_archive_bytes(const std::string& /*bytes*/, const EntryVisitor& visit) {
  read_archive_file("", visit);
}

ArchiveWriter::ArchiveWriter(std::string path) : path_(std::move(path)) { require(false); }

void ArchiveWriter::add(const std::string& /*name*/, const std::string& /*bytes*/) {
  require(false);
}

void ArchiveWriter::finish() { require(false); }

void ArchiveWriter::require(bool /*has_succeeded*/) const { read_archive_file(path_, nullptr); }

#endif

}  // namespace warplab
