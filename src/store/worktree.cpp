#include "hashline/store/worktree.hpp"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

namespace fs = std::filesystem;

/// The code points that HFS+ passes over in a name.
bool starts_with_ignorable(std::string_view text) {
  const std::string_view point = text.substr(0, 3);
  return (point >= "\xE2\x80\x8C" && point <= "\xE2\x80\x8F") ||
         (point.starts_with("\xE2\x80") && point.back() >= '\xAA' && point.back() <= '\xAE') ||
         (point.starts_with("\xE2\x81") && point.back() >= '\xAA' && point.back() <= '\xAF') ||
         point == "\xEF\xBB\xBF";
}

/// Whether some file system takes `name` for `.git`.
bool spells_git_dir(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    const bool ignorable = name.size() >= 3 && starts_with_ignorable(name);
    if (!ignorable) plain += name.front();
    name.remove_prefix(ignorable ? 3 : 1);
  }
  // On Windows a backslash separates names, and a colon starts a stream's name.
  return std::ranges::any_of(split(plain, '\\'), [](std::string_view part) {
    std::string lower = to_lower(take_until(part, ':'));
    lower.erase(lower.find_last_not_of(". ") + 1);
    return lower == ".git" || lower == "git~1";
  });
}

/// Dropping `missing/..` can uncover a symlink, so this goes on until nothing changes.
fs::path resolved(fs::path path, std::string_view given) {
  while (true) {
    std::error_code failure;
    fs::path next = fs::weakly_canonical(path, failure);
    if (failure) {
      errno = failure.value();
      throw Error(errno == EACCES ? Code::fatal : Code::bad_request,
                  system_failure("resolve", given).what());
    }
    if (next == path) return next;
    path = std::move(next);
  }
}

Error outside(std::string_view given, const char* where, std::string hint = {}) {
  return {Code::outside_worktree, formatted("{} is {}", in_quotes(given), where), std::move(hint)};
}

/// Checks each step from the root down. False when one is a symlink.
bool walk_down(const Repository& repository, const RepoPath& path, std::string_view given) {
  std::string here = repository.root();
  bool exists = true;
  for (const std::string_view name : split(path.text, '/')) {
    if (spells_git_dir(name)) throw outside(given, "inside a git directory");
    if (name.size() > NAME_MAX) {
      throw Error(Code::bad_request,
                  formatted("a name in {} is longer than {} bytes", in_quotes(given), NAME_MAX));
    }
    here.append("/").append(name);
    const std::optional<FileInfo> status = exists ? stat_if_exists(here) : std::nullopt;
    exists = status.has_value();
    if (exists && status->is_symlink()) return false;
    if (exists && status->is_folder() && stat_if_exists(here + "/.git")) {
      throw outside(given, "in a nested repository", "run the command in " + in_quotes(here));
    }
  }
  if (is_within(here, repository.git_dir()) || is_within(here, repository.common_dir())) {
    // A worktree may itself lie inside the directory of a bare repository.
    if (!is_within(repository.root(), repository.common_dir())) {
      throw outside(given, "inside a git directory");
    }
  }
  return true;
}

std::optional<RepoPath> below_root(const Repository& repository, const std::string& path) {
  if (!is_within(path, repository.root())) return std::nullopt;
  std::string_view rest = std::string_view(path).substr(repository.root().size());
  if (rest.starts_with('/')) rest.remove_prefix(1);
  if (rest.ends_with('/')) rest.remove_suffix(1);
  return RepoPath{std::string(rest)};
}

/// No shell has expanded the `~/` of a path that comes in JSON.
fs::path full_path(std::string_view given, const std::string& base) {
  if (given.empty() || given.find('\0') != given.npos) {
    throw Error(Code::bad_request, formatted("{} is not a path", in_quotes(given)));
  }
  const char* home = given.starts_with("~/") ? std::getenv("HOME") : nullptr;
  fs::path full = home != nullptr && *home == '/' && !stat_if_exists(base + "/~")
                      ? fs::path(home + std::string(given.substr(1)))
                      : fs::path(base) / given;
  if (full.native().size() >= PATH_MAX) {
    throw Error(Code::bad_request, formatted("{} is longer than a path can be", in_quotes(given)));
  }
  return full;
}

}  // namespace

bool is_within(std::string_view path, std::string_view directory) {
  if (directory == "/") return true;
  return path.starts_with(directory) &&
         (path.size() == directory.size() || path[directory.size()] == '/');
}

std::string resolve_path(std::string_view given, const std::string& base) {
  return resolved(full_path(given, base), given);
}

ConfinedPath confine(const Repository& repository, std::string_view given,
                     const std::string& base) {
  const fs::path full = full_path(given, base);
  const bool has_dots = full.native().find("/..") != std::string::npos;
  if (const auto plain = has_dots ? std::nullopt : below_root(repository, full.lexically_normal());
      plain && walk_down(repository, *plain, given)) {
    return {*plain, shown_path(repository, *plain)};
  }

  const std::optional<RepoPath> path = below_root(repository, resolved(full, given));
  if (!path) throw outside(given, "outside the worktree");
  if (!walk_down(repository, *path, given)) {
    throw outside(given, "behind a symlink that leads nowhere");
  }
  std::error_code unreadable;
  if (!fs::is_symlink(full, unreadable)) return {*path, shown_path(repository, *path)};
  const std::optional<RepoPath> link =
      below_root(repository, resolved(full.parent_path(), given) / full.filename());
  return {*path, shown_path(repository, link.value_or(*path)), true};
}

std::string shown_path(const Repository& repository, const RepoPath& path) {
  if (repository.start() == repository.root() && !path.text.empty()) return path.text;
  return fs::path(absolute_path(repository, path)).lexically_relative(repository.start());
}

std::string absolute_path(const Repository& repository, const RepoPath& path) {
  return repository.root() + '/' + path.text;
}

std::optional<DiskFile> read_disk_file(const Repository& repository, const ConfinedPath& file,
                                       std::size_t limit) {
  const std::string path = absolute_path(repository, file.path);
  const std::optional<FileInfo> status = stat_if_exists(path);
  if (!status) return std::nullopt;
  if (!status->is_file()) {
    throw Error(Code::bad_request,
                formatted("{} is {}", in_quotes(file.shown),
                          status->is_folder() ? "a directory" : "not a regular file"));
  }
  const auto refuse_above_limit = [&](std::size_t size) {
    if (size > limit) {
      throw Error(Code::too_large,
                  formatted("{} is larger than {} MiB", in_quotes(file.shown), limit / kMiB));
    }
  };
  refuse_above_limit(status->size);
  const Fd opened = Fd::open(path, Opening::read_no_symlink);
  if (!opened) throw system_failure("open", file.shown);
  DiskFile disk{read_all(opened.get(), file.shown, limit), status->is_executable()};
  refuse_above_limit(disk.bytes.size());
  return disk;
}

}  // namespace hashline
