// Reading and writing files. A system call fails on a watched page, where the program's own code
// would fault and go on, so these give the pages back first.
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>

#include "vgpu/runtime/interpose.hpp"
#include "vgpu/runtime/system_calls.hpp"

using namespace warplab::vgpu;

namespace {

void open_destination(void* buffer, size_t bytes) {
  open_watched_pages(reinterpret_cast<std::uintptr_t>(buffer), bytes, true);
}
void open_source(const void* buffer, size_t bytes) {
  open_watched_pages(reinterpret_cast<std::uintptr_t>(buffer), bytes, false);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,readability-identifier-naming):
// the names are the C library's.
extern "C" {

ssize_t read(int file, void* buffer, size_t bytes) {
  open_destination(buffer, bytes);
  return call_next<&read>("read", file, buffer, bytes);
}

ssize_t __read_chk(int file, void* buffer, size_t bytes, size_t room) {
  open_destination(buffer, bytes);
  return call_next<&__read_chk>("__read_chk", file, buffer, bytes, room);
}

ssize_t pread(int file, void* buffer, size_t bytes, off_t offset) {
  open_destination(buffer, bytes);
  return call_next<&pread>("pread", file, buffer, bytes, offset);
}

ssize_t pread64(int file, void* buffer, size_t bytes, off64_t offset) {
  return pread(file, buffer, bytes, offset);
}

size_t fread(void* buffer, size_t size, size_t count, FILE* file) {
  open_destination(buffer, size * count);
  return call_next<&fread>("fread", buffer, size, count, file);
}

size_t __fread_chk(void* buffer, size_t room, size_t size, size_t count, FILE* file) {
  open_destination(buffer, size * count);
  return call_next<&__fread_chk>("__fread_chk", buffer, room, size, count, file);
}

ssize_t write(int file, const void* buffer, size_t bytes) {
  open_source(buffer, bytes);
  return call_next<&write>("write", file, buffer, bytes);
}

ssize_t writev(int file, const iovec* buffers, int count) {
  for (int i = 0; i < count; ++i) {
    open_source(buffers[i].iov_base, buffers[i].iov_len);
  }
  return call_next<&writev>("writev", file, buffers, count);
}

ssize_t pwrite(int file, const void* buffer, size_t bytes, off_t offset) {
  open_source(buffer, bytes);
  return call_next<&pwrite>("pwrite", file, buffer, bytes, offset);
}

ssize_t pwrite64(int file, const void* buffer, size_t bytes, off64_t offset) {
  return pwrite(file, buffer, bytes, offset);
}

size_t fwrite(const void* buffer, size_t size, size_t count, FILE* file) {
  open_source(buffer, size * count);
  return call_next<&fwrite>("fwrite", buffer, size, count, file);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name,bugprone-reserved-identifier,readability-identifier-naming)
