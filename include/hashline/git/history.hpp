#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hashline/git/index.hpp"
#include "hashline/git/objects.hpp"

namespace hashline {

struct Commit {
  ObjectId id;
  std::vector<ObjectId> parents;
  std::string message;
  /// Against the parent. For a merge, just the paths that differ from a clean merge of its parents.
  EntryChanges changes;

  bool is_merge() const { return parents.size() > 1; }
  std::string subject() const;
};

/// Reads the commits of a range, oldest first, through one git process and two more for merges.
class CommitWalk {
 public:
  /// `revisions` are as for `git log`. A lone commit means that commit alone.
  CommitWalk(const Repository& repository, const std::vector<std::string>& revisions);

  ~CommitWalk();

  /// Throws a fatal error at a commit whose parent a shallow clone lacks.
  std::optional<Commit> next();

 private:
  class Log;

  const Repository& repository_;
  std::vector<std::string> revisions_;
  std::unique_ptr<Log> log_;
  std::optional<std::map<ObjectId, EntryChanges>> merges_;
};

/// The commit that `revision` names. Throws a fatal error when there is none.
ObjectId resolve_commit(const Repository& repository, const std::string& revision);

/// When a commit was first written, in seconds since 1970. An amend or a rebase keeps that.
std::uint64_t author_time(const Repository& repository, const ObjectId& commit);

/// What git makes of `--since=DATE`, in seconds since 1970.
std::uint64_t parse_date(const Repository& repository, const std::string& date);

/// A checkout of HEAD in a temporary folder, removed with this object.
class TemporaryWorktree {
 public:
  explicit TemporaryWorktree(const Repository& repository);
  TemporaryWorktree(const TemporaryWorktree&) = delete;
  TemporaryWorktree& operator=(const TemporaryWorktree&) = delete;
  ~TemporaryWorktree();

  Repository repository() const { return Repository::discover(path_); }
  /// Runs the user's own command line in it, with its two output streams as one.
  Finished run_shell(const std::string& command_line) const;

 private:
  const Repository& repository_;
  std::string path_;
};

}  // namespace hashline
