#pragma once

#include <optional>

#include "hashline/edit/plan.hpp"
#include "hashline/history/file_history.hpp"
#include "hashline/patch/unseen_guard.hpp"

namespace hashline {

/// The request for one file, with all that it is planned against and all that a refusal can say.
struct FileJob {
  FileJob(LockedWorktree& worktree, const PlanOptions& how, Request wanted, ConfinedPath path);
  FileJob(const FileJob&) = delete;
  FileJob& operator=(const FileJob&) = delete;

  const Version& current() const { return *document->version; }
  RowFormat format() const;
  Guarding guarding() const;
  /// Whether to look for slips in paths and content. An export has been through that already.
  bool guards_typing() const;

  bool knows_what_was_shown() const { return shown.accounts_for(request.tag); }
  /// A tag from elsewhere does not undo what the agent was shown before.
  bool guards_unseen_lines() const { return knows_what_was_shown() || shown.was_read(); }
  SeenInVersion seen_in_current();

  /// Throws `conflict` unless `result` is the one that the request has recorded, if any.
  void check_result(const RepoPath& path, const Version& result);
  /// Sets `retry` to the request with these lines of the current version.
  void offer_retry(std::span<const ResolvedEdit> resolved);

  LockedWorktree& locked;
  const PlanOptions& options;
  Request request;
  ConfinedPath file;
  /// Stands for `shown` where the request comes from no agent.
  SeenLines no_past;
  SeenLines& shown;
  FileHistory history;
  /// An empty one for a file that is to be made.
  std::optional<Document> document;
  bool exists = false;

  /// The request as it would succeed, where that is provable.
  std::optional<Request> retry;
  /// Rows that a refusal should show, where more is known than the error says.
  LineSet telling_rows;
  /// For a stale request: what has changed in its lines.
  LineSet unseen;
  /// Whether an anchor was refused as unknown, in whatever version.
  bool has_unknown_anchor = false;
};

/// Tells one request apart from others, even where `--3way` moves it.
std::uint64_t digest_of(const ObjectId& base, std::span<const Splice> splices);

}  // namespace hashline
