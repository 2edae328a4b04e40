#pragma once

#include <map>
#include <optional>
#include <string>

#include "hashline/git/repository.hpp"

namespace hashline {

inline constexpr std::uint32_t kFileMode = 0100644;
inline constexpr std::uint32_t kExecutableMode = 0100755;

/// A path's entry in the index or a tree.
struct Entry {
  std::uint32_t mode = kFileMode;
  ObjectId id;

  /// As opposed to a symlink or a submodule.
  bool is_file() const { return (mode & 0170000) == 0100000; }
  bool operator==(const Entry&) const = default;
};

struct IndexEntry {
  Entry entry;
  bool unmerged = false;
  bool skip_worktree = false;
  bool assume_unchanged = false;
};

/// Starts the listing of `paths` in the index, for `parse_index_entries`. It may hold others too.
Process list_index(const Repository& repository, const PathSet& paths);
std::map<RepoPath, IndexEntry> parse_index_entries(std::string_view listing);

/// The entries of a commit at `paths`, and perhaps others.
std::map<RepoPath, Entry> tree_entries(const Repository& repository, const ObjectId& commit,
                                       const PathSet& paths);

struct EntryChange {
  /// Nothing where the path is absent.
  std::optional<Entry> before;
  std::optional<Entry> after;
  bool unmerged = false;
};
using EntryChanges = std::map<RepoPath, EntryChange>;

template <typename Value>
PathSet paths_in(const std::map<RepoPath, Value>& by_path) {
  PathSet paths;
  for (const auto& [path, value] : by_path) paths.insert(paths.end(), path);
  return paths;
}

/// Starts the comparison of a tree with an index, for `parse_raw_diff`.
Process diff_index(const Repository& repository, const std::string& tree,
                   const std::string& index_file);

/// Takes the records of a `--raw -z` diff without renames from the front of `output`.
EntryChanges parse_raw_diff(std::string_view& output);

EntryChanges compare_index(const Repository& repository, const ObjectId& tree,
                           const std::string& index_file);
EntryChanges compare_trees(const Repository& repository, const ObjectId& before,
                           const ObjectId& after);

/// What to put at each path; nothing removes it.
using EntryUpdates = std::map<RepoPath, std::optional<Entry>>;

/// Makes all the updates in `index_file` or none, and runs no hook. Entries keep the flags that
/// they have in `flagged`. Throws `conflict` where git objects to a path.
void update_index(const Repository& repository, const std::string& index_file,
                  const EntryUpdates& updates, const std::map<RepoPath, IndexEntry>& flagged = {});

/// Like `update_index`, for entries that git has accepted before; others in their way are replaced.
/// The index goes on protecting the blobs of the `replaced` entries from `git prune`.
void overwrite_index(const Repository& repository, const std::string& index_file,
                     const EntryUpdates& updates, const EntryUpdates& replaced);

/// Every path that is staged, modified or untracked.
PathSet uncommitted_paths(const Repository& repository);

struct StatusListing {
  std::optional<ObjectId> head;
  /// The entries in HEAD and the index of each of those paths. An unmerged one has none.
  EntryChanges paths;
};

/// The same in two steps, and with what git has found out on the way.
Process start_status(const Repository& repository);
StatusListing parse_status(std::string_view listing);

}  // namespace hashline
