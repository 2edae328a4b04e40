#pragma once

#include <functional>
#include <map>
#include <optional>

#include "hashline/text/encoding.hpp"
#include "hashline/text/object_id.hpp"
#include "hashline/text/repo_path.hpp"
#include "hashline/text/splice.hpp"
#include "hashline/text/text.hpp"

namespace hashline {

/// A path's content in the working tree, the index or a commit.
struct FileState {
  /// Null when there is no file.
  TextPtr text;
  /// The ID that a record would give this version, where it is known.
  std::optional<ObjectId> id;
  Encoding encoding;
  bool executable = false;

  bool exists() const { return text != nullptr; }
  /// The empty text where there is no file.
  const Lines& lines() const {
    static const Lines none("");
    return text ? text->lines() : none;
  }
};

/// The files of the working tree, the index or a commit, fetched when asked for.
using Tree = std::function<FileState(const RepoPath&)>;

/// A tree with changes made in memory.
class TreeOverlay {
 public:
  explicit TreeOverlay(Tree base) : base_(std::move(base)) {}

  FileState& operator[](const RepoPath& path) {
    const auto known = files_.find(path);
    return known != files_.end() ? known->second : files_[path] = base_(path);
  }

 private:
  Tree base_;
  std::map<RepoPath, FileState> files_;
};

/// How one file differs between two trees.
struct Transition {
  /// Nothing for a new file.
  std::optional<RepoPath> from;
  /// Nothing for a deleted file.
  std::optional<RepoPath> to;
  FileState before;
  FileState after;
  std::vector<Hunk> hunks;

  const RepoPath& path() const { return to ? *to : *from; }
  bool changes_mode() const { return from && to && before.executable != after.executable; }
};

/// Those before and those after.
PathSet paths_in(std::span<const Transition> transitions);

/// `base` with `transitions` made.
Tree tree_after(Tree base, std::span<const Transition> transitions);

/// Adds `later` to `earlier`, so that each file has one transition.
void compose(std::vector<Transition>& earlier, std::vector<Transition> later);

}  // namespace hashline
