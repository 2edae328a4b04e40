#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "hashline/git/history.hpp"
#include "hashline/record/audit.hpp"
#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// Told how many commits or edits are done.
using Progress = std::function<void(std::size_t)>;

struct ReplayedCommit {
  ObjectId id;
  std::string subject;
  CommitStatus status = CommitStatus::replayed;
  std::vector<Finding> findings;
};

struct RangeReplay {
  /// Oldest first, without clean merges.
  std::vector<ReplayedCommit> commits;
  bool strict = false;

  bool fails(CommitStatus status) const {
    return status == CommitStatus::mismatch || (strict && status != CommitStatus::replayed);
  }
  bool ok() const;
};

enum class Strictness { lenient, strict };

/// Holds each commit against its trailers. It writes nothing and needs no journal.
RangeReplay replay_range(const Repository& repository, const std::vector<std::string>& revisions,
                         Strictness strictness, const Progress& progress);

struct FileReplayOptions {
  enum class Reach { memory, worktree, index, commits };

  Reach reach = Reach::memory;
  bool three_way = false;
  /// Whether an edit that had to be carried counts as a failure.
  bool strict = false;
  /// A commit that the files must equal in the end.
  std::optional<std::string> expect;
  /// A command line to run after each edit, in a temporary worktree.
  std::optional<std::string> exec;
};

struct ReplayedEdit {
  std::string id;
  std::string subject;
  /// In the file, counted from 1.
  std::size_t line = 0;
  bool carried = false;
};

struct FileReplay {
  struct Failure {
    Error error;
    /// Nothing when the end state is at fault.
    std::optional<ReplayedEdit> edit;
    std::optional<RepoPath> path;
    /// The differing lines, or what the command printed.
    std::string detail;
  };

  /// Those that passed.
  std::vector<ReplayedEdit> edits;
  /// Each file that they touch, with the blob that git would commit; nothing for a deleted one.
  std::map<RepoPath, std::optional<ObjectId>> results;
  /// With any, nothing was written.
  std::vector<Failure> failures;
  bool written = false;
  CommitResult commit_result;

  bool ok() const { return failures.empty() && !commit_result.failure; }
};

/// Applies an export in memory, checks it, and only then writes it if asked to. `input` is
/// untrusted. Throws a refusal that names the line for a malformed one.
FileReplay replay_file(Workspace& workspace, std::string_view input,
                       const FileReplayOptions& options, const Progress& progress);

}  // namespace hashline
