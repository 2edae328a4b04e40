#pragma once

#include <map>
#include <optional>
#include <vector>

#include "hashline/workspace/documents.hpp"
#include "hashline/workspace/results.hpp"

// From requests to new versions in memory. Nothing here writes.

namespace hashline {

struct PlannedFile {
  /// Nothing for a new file.
  std::optional<ConfinedPath> from;
  /// Nothing for a deleted file.
  std::optional<ConfinedPath> to;
  VersionPtr before;
  VersionPtr after;
  bool executable = false;
  /// Whether the file had the other mode before.
  bool changes_mode = false;
  /// Whether the guards were overridden.
  bool forced = false;
  std::vector<Splice> splices;

  /// One for each edit as it was asked for.
  std::vector<Hunk> hunks;
  std::vector<Warning> warnings;
  RowFormat format = RowFormat::hash;
  std::uint64_t request_digest = 0;
  bool carried = false;
  /// For a file that is brought back, those that it had.
  std::optional<std::uint32_t> permissions;

  const ConfinedPath& file() const { return to ? *to : *from; }
  bool is_move() const { return from && to && from->path != to->path; }
  bool changes_something() const {
    return !from || !to || is_move() || changes_mode || !splices.empty();
  }
};

/// Who a request comes from. An agent's is bound to what the agent was shown. One from a patch
/// file or an export has no such past: without a tag it means the version at hand.
enum class Author { agent, file };

/// Who wrote an edit's new lines. To the agent, those of an undo or a replay come from outside.
enum class Writer { agent, other };

struct PlanOptions {
  DocumentSource source;
  /// What `source` gives.
  Place place = Place::worktree;
  /// The directory that paths are relative to.
  std::string base;
  Author author = Author::agent;
  RowFormat format = RowFormat::hash;
  SyntaxPolicy syntax = SyntaxPolicy::warn;
  bool three_way = false;
  bool force = false;
  /// For an export that is being carried: the versions that its edits gave where they were made,
  /// which the next ones build on and which no repository has.
  std::map<ObjectId, TextPtr>* recorded_versions = nullptr;
};

/// Plans one transaction. Throws `Refusal`, and notes the rows of that as seen.
std::vector<PlannedFile> plan_requests(LockedWorktree& locked, std::vector<Request> requests,
                                       const PlanOptions& options);

/// The plan that makes `transition` of the files in `source`, which are its side before.
PlannedFile plan_transition(LockedWorktree& locked, const Transition& transition,
                            const DocumentSource& source);

/// Refuses a new path that is wanted twice, or needs a folder where there is or will be a file.
void check_new_paths(LockedWorktree& locked, const std::vector<PlannedFile>& planned, Place place);

}  // namespace hashline
