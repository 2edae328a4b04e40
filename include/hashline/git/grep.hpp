#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "hashline/git/repository.hpp"

namespace hashline {

struct SearchQuery {
  enum class Syntax { configured, basic, extended, fixed, perl };

  /// A line matches when any of them does.
  std::vector<std::string> patterns;
  /// Relative to the directory where the command started, which is all that none covers.
  std::vector<std::string> pathspecs;
  /// Makes them relative to the top of the worktree instead.
  bool from_top = false;
  Syntax syntax = Syntax::configured;
  bool ignore_case = false;
  bool whole_words = false;
  bool invert = false;
  /// Whether to search files that git's attributes call binary.
  bool all_as_text = false;
  bool in_index = false;
  /// Whether the files are wanted without their hits.
  bool only_paths = false;
  /// With more threads, git holds all of a file's hits in memory before it prints one.
  bool one_thread = false;
};

struct Hit {
  /// Counts from 0.
  std::size_t line = 0;
  /// As git read it, without its LF.
  std::string bytes;
};

/// Which of a file's hits to keep, counted from 0, and where to stop counting them.
struct HitWindow {
  std::size_t begin = 0;
  std::size_t end = SIZE_MAX;
  std::size_t most = SIZE_MAX;
};

struct FileHits {
  RepoPath path;
  /// Those in the window.
  std::vector<Hit> hits;
  std::size_t count = 0;
};

/// The output of `git grep` processes that run one after the other, file by file in path order.
class HitStream {
 public:
  /// The first command starts at once.
  HitStream(std::deque<Command> commands, bool only_paths);

  /// The next file with a hit, or null at the end. Throws a fatal error in git's words, as for a
  /// bad pattern.
  const RepoPath* peek();
  /// Takes the file that `peek` named.
  FileHits pop(const HitWindow& window);
  /// What git has said about files that it could not read.
  const std::string& complaints() const { return complaints_; }

 private:
  void start_next();
  std::optional<RepoPath> next_path();

  std::deque<Command> waiting_;
  bool only_paths_;
  std::optional<Process> running_;
  /// The path of a record whose rest is still to be read.
  std::optional<RepoPath> ahead_;
  RepoPath popped_;
  std::string complaints_;
};

/// The tracked files that the pathspecs cover, less those that git takes for binary unless the
/// query says otherwise.
HitStream search_tracked(const Repository& repository, const SearchQuery& query);
/// Exactly these files, as text.
HitStream search_by_name(const Repository& repository, const SearchQuery& query,
                         const PathSet& paths);
/// All files in a folder that is no part of the worktree, with the repository's kind of patterns.
HitStream search_folder(const Repository& repository, const SearchQuery& query,
                        const std::string& folder);

struct ListedFile {
  enum class Kind {
    /// One that `search_tracked` covers.
    tracked,
    /// Untracked, or with changes that git is told to overlook.
    overlooked,
    /// Tracked, and binary by its attributes, which the query does not override.
    called_binary,
    symlink,
    /// A submodule, or an untracked repository.
    repository,
  };

  RepoPath path;
  Kind kind = Kind::tracked;
};

/// What the pathspecs cover of the index, and of the unignored files unless the query is for the
/// index. In path order.
std::vector<ListedFile> list_files(const Repository& repository, const SearchQuery& query);

/// Throws `not_found` for a pathspec that names no file.
void check_pathspecs(const Repository& repository, const SearchQuery& query);

}  // namespace hashline
