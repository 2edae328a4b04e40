// A library for LD_PRELOAD that counts a command's steps and makes one of them go wrong.
//
//   FAULT_COUNTER  a file of eight bytes, in which all processes count
//   FAULT_STEP     the step at fault, counted from 1
//   FAULT_KIND     kill: git-hashline dies there. A step is any call that changes a file or starts
//                        a process, and the middle of a write.
//                  full: the disk is full from there on, for git too. A step is any call that may
//                        need room. As where files are copied on write, that includes overwrites.
//                  full-once: the disk is full for that step alone.
//                  save: an editor saves a.txt in place just before it is first renamed, or renamed
//                        over. save-anew: likewise, as a new file.

// The checked variants of `open` are inline, and could not be defined here.
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#define REAL(name) reinterpret_cast<decltype(&::name)>(dlsym(RTLD_NEXT, #name))

namespace {

enum class Kind { none, kill, full, full_once, save, save_anew };

Kind kind = Kind::none;
std::uint64_t faulty_step = 0;
std::uint64_t* steps = nullptr;

__attribute__((constructor)) void set_up() {
  const char* counter = std::getenv("FAULT_COUNTER");
  if (counter == nullptr) return;
  const std::string_view name = std::getenv("FAULT_KIND");
  if (name == "kill" && std::string_view(program_invocation_short_name) != "git-hashline") return;
  const int file = REAL(open)(counter, O_RDWR);
  void* shared = mmap(nullptr, sizeof *steps, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (shared == MAP_FAILED) std::abort();
  close(file);
  steps = static_cast<std::uint64_t*>(shared);
  faulty_step = std::strtoull(std::getenv("FAULT_STEP"), nullptr, 10);
  kind = name == "kill" ? Kind::kill : name == "full" ? Kind::full : Kind::full_once;
  if (name.starts_with("save")) kind = name == "save" ? Kind::save : Kind::save_anew;
}

std::uint64_t next_step() {
  return __atomic_add_fetch(steps, 1, __ATOMIC_SEQ_CST);
}

void may_die() {
  if (kind == Kind::kill && next_step() == faulty_step) std::raise(SIGKILL);
}

/// Takes a step. True, with `errno` set, when it must fail.
bool fails(bool needs_room) {
  may_die();
  if (!needs_room || (kind != Kind::full && kind != Kind::full_once)) return false;
  const std::uint64_t step = next_step();
  if (kind == Kind::full ? step < faulty_step : step != faulty_step) return false;
  errno = ENOSPC;
  return true;
}

bool is_new(const char* path) {
  return faccessat(AT_FDCWD, path, F_OK, AT_SYMLINK_NOFOLLOW) != 0;
}

void may_save(const char* path) {
  if (kind != Kind::save && kind != Kind::save_anew) return;
  if (!std::string_view(path).ends_with("/a.txt") || next_step() != faulty_step) return;
  if (kind == Kind::save_anew) REAL(unlink)(path);
  const int file = REAL(open)(path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  REAL(write)(file, "saved\n", 6);
  close(file);
}

int open_file(const char* path, int flags, va_list rest) {
  const bool creates = (flags & O_CREAT) != 0;
  if (creates && fails(is_new(path))) return -1;
  return REAL(open64)(path, flags, creates ? va_arg(rest, mode_t) : 0);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.

int open(const char* path, int flags, ...) {
  va_list rest;
  va_start(rest, flags);
  const int file = open_file(path, flags, rest);
  va_end(rest);
  return file;
}

int open64(const char* path, int flags, ...) __attribute__((alias("open")));

ssize_t write(int file, const void* bytes, size_t size) {
  struct stat status {};
  const bool to_disk = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  if (fails(to_disk)) return -1;
  // Callers come back for the rest, which makes the middle of a write a step of its own.
  static thread_local bool is_first_half = false;
  is_first_half = to_disk && size > 1 && !is_first_half;
  const ssize_t written = REAL(write)(file, bytes, is_first_half ? size / 2 : size);
  if (!to_disk) may_die();
  return written;
}

int mkstemp64(char* pattern) {
  return fails(true) ? -1 : REAL(mkstemp64)(pattern);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return fails(is_new(path)) ? -1 : REAL(mkdir)(path, mode);
}

int link(const char* from, const char* to) noexcept {
  return fails(is_new(to)) ? -1 : REAL(link)(from, to);
}

int rename(const char* from, const char* to) noexcept {
  may_save(from);
  may_save(to);
  return fails(is_new(to)) ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_folder, const char* from, int to_folder, const char* to,
              unsigned flags) noexcept {
  may_save(to);
  return fails(is_new(to)) ? -1 : REAL(renameat2)(from_folder, from, to_folder, to, flags);
}

int fdatasync(int file) {
  return fails(true) ? -1 : REAL(fdatasync)(file);
}

int fchmod(int file, mode_t mode) noexcept {
  may_die();
  return REAL(fchmod)(file, mode);
}

int unlink(const char* path) noexcept {
  may_die();
  return REAL(unlink)(path);
}

int rmdir(const char* path) noexcept {
  may_die();
  return REAL(rmdir)(path);
}

int truncate(const char* path, off_t size) noexcept {
  may_die();
  return REAL(truncate)(path, size);
}

int ftruncate(int file, off_t size) noexcept {
  may_die();
  return REAL(ftruncate)(file, size);
}

int posix_spawnp(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const arguments[],
                 char* const environment[]) {
  may_die();
  return REAL(posix_spawnp)(child, program, actions, attributes, arguments, environment);
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
