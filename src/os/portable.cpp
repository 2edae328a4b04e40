#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/os/process.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

bool rename_without_replacing(const std::string& from, const std::string& to) {
  return rename_by_link(from, to);
}

bool exchange_files(const std::string& /*one*/, const std::string& /*other*/) {
  errno = ENOTSUP;
  return false;
}

bool on_one_mount(const std::string& folder, const std::string& other) {
  struct stat first {};
  struct stat second {};
  return stat(folder.c_str(), &first) == 0 && stat(other.c_str(), &second) == 0 &&
         first.st_dev == second.st_dev;
}

Fd hold_file(const std::string& path) {
  return Fd::open(path, Opening::read_no_symlink);
}

void start_sync(const Fd& /*file*/, std::size_t /*offset*/, std::size_t /*size*/) {}

bool finish_sync(const Fd& file) {
  return fsync(file.get()) == 0;
}

// POSIX has neither extended attributes nor access lists.

void copy_attributes(const std::string& /*like*/, const Fd& /*file*/) {}

AccessLists access_lists_of(const std::string& /*folder*/) {
  return {};
}

std::array<Fd, 2> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return {Fd(), Fd()};
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return {Fd(ends[0]), Fd(ends[1])};
}

/// ps joins the arguments with spaces, so one that holds a space comes back as several.
std::optional<ProcessInfo> process_info(std::uint64_t process) {
  Command command;
  command.arguments = {"ps", "-o", "ppid=", "-o", "args=", "-p", std::to_string(process)};
  const Finished finished = Process(command).finish();
  if (finished.status != 0) return std::nullopt;
  std::string_view line = trim(finished.output);
  ProcessInfo info;
  info.parent = parse_number(take_until(line, ' ')).value_or(0);
  for (const std::string_view word : split(trim(line), ' ')) info.arguments.emplace_back(word);
  return info;
}

void return_free_memory() {}

}  // namespace hashline
