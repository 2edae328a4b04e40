#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/patch/guards.hpp"
#include "hashline/record/edit_record.hpp"
#include "hashline/record/tree.hpp"
#include "hashline/store/worktree.hpp"

// What operations return, for the renderers.

namespace hashline {

/// A file's header, with some of its rows.
struct Excerpt {
  ConfinedPath file;
  VersionPtr version;
  LineSet rows;
  RowFormat format = RowFormat::hash;
  /// From the first to the last row that the page had no room for.
  LineSpan left_out;
};

struct FileAnswer {
  enum class Kind { edited, created, moved, deleted, unchanged };

  Kind kind = Kind::edited;
  /// The new version. For a deleted file and under `--check`, the old one, with no rows.
  Excerpt excerpt;
  /// Where a moved file was, or under `--check` where it would go.
  std::string other_path;
  /// One for each edit.
  std::vector<Hunk> hunks;
  std::vector<Warning> warnings;
  /// Whether `--3way` carried the request from an older version.
  bool carried = false;
  /// The new mode of a file that had another.
  std::optional<bool> executable;
};

struct CommitMade {
  ObjectId id;
  std::string subject;
  std::vector<std::string> paths;
  /// What the hooks printed.
  std::string output;
};

/// What became of edits beyond the working tree.
struct CommitResult {
  std::vector<std::string> staged;
  std::vector<CommitMade> commits;
  /// With `commit_failed`: the edits stay in the working tree, and the index is as before.
  std::optional<Error> failure;
  /// What was left out, and why.
  std::vector<std::string> notes;
};

struct EditResult {
  std::vector<FileAnswer> files;
  /// Nothing when no file changed, under `--check`, or where nothing can be recorded.
  std::optional<EditId> edit;
  /// The edits that an undo took back, newest first.
  std::vector<EditId> undone;
  /// For an undo that is only checked, what it would do.
  std::vector<Transition> changes;
  bool only_checked = false;
  bool unrecorded = false;
  CommitResult commit_result;
};

struct Problem {
  Error error;
  /// Empty when no one file is at fault.
  std::string path;
  /// Counts from 0.
  std::optional<std::size_t> edit;
  /// The file as it is now.
  std::optional<Excerpt> excerpt;
  /// The lines that have to be seen before the request can succeed.
  LineSet unseen;
};

/// A refused transaction. As an `Error` it is its first problem.
class Refusal : public Error {
 public:
  Refusal(std::vector<Problem> found, std::vector<Request> corrected)
      : Error(found.front().error), problems(std::move(found)), retry(std::move(corrected)) {}

  std::vector<Problem> problems;
  /// The whole transaction, corrected, where every problem has a provable correction.
  std::vector<Request> retry;
};

}  // namespace hashline
