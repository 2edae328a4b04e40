#include <algorithm>

#include "hashline/commit/commit.hpp"
#include "hashline/commit/committer.hpp"
#include "hashline/git/commit.hpp"
#include "hashline/git/message.hpp"
#include "hashline/history/audit_commit.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// What the journal proves comes first, then what the old trailers still prove, and only then the
/// admission that a file holds other changes.
std::vector<Trailer> true_trailers(LockedWorktree& locked, const Commit& commit) {
  const std::vector<Trailer> holding =
      audit(locked.repository(), locked.git().objects(), commit).holding;
  PathSet claimed;
  for (const Trailer& old : find_trailers(commit.message).trailers) {
    claimed.insert({old.path, old.from.value_or(old.path)});
  }
  const History caught_up(locked, {paths_in(commit.changes)});
  const std::vector<Trailer> described =
      describe_changes(
          locked.git(),
          credits_of_commit(locked, commit.changes, author_time(locked.repository(), commit.id)),
          commit.changes, claimed)
          .trailers;

  std::vector<Trailer> trailers;
  PathSet covered;
  const auto take = [&](const std::vector<Trailer>& candidates, bool exact_only) {
    const PathSet earlier = covered;
    for (const Trailer& trailer : candidates) {
      const RepoPath& from = trailer.from ? *trailer.from : trailer.path;
      if ((exact_only && trailer.has_other_changes) || earlier.contains(trailer.path) ||
          earlier.contains(from)) {
        continue;
      }
      trailers.push_back(trailer);
      covered.insert({trailer.path, from});
    }
  };
  take(described, true);
  take(holding, false);
  take(described, false);
  return trailers;
}

}  // namespace

CommitResult amend_trailers(Workspace& workspace, const std::string& message) {
  const Repository& repository = workspace.repository();
  const Lock lock = lock_for_commit(workspace);
  std::optional<LockedWorktree> locked(std::in_place, workspace);
  check_can_commit(*locked);
  if (!locked->git().head()) throw Error(Code::not_found, "there is no commit to amend");
  const Commit head = *CommitWalk(repository, {locked->git().head()->hex()}).next();
  if (head.is_merge()) throw Error(Code::conflict, "HEAD is a merge, and merges carry no record");

  const MessageTrailers old = find_trailers(head.message);
  const std::vector<Trailer> trailers = true_trailers(*locked, head);
  if (message.empty() && old.garbled.empty() &&
      std::ranges::is_permutation(trailers, old.trailers)) {
    return {.notes = {formatted("the trailers of {} are true already", head.id.abbreviated())}};
  }
  const IndexCopy index(workspace.state(), "commit", repository.index_file());
  EntryUpdates unstaged;
  EntryUpdates staged;
  for (const auto& [path, change] : compare_index(repository, head.id, index.path())) {
    unstaged[path] = change.before;
    staged[path] = change.after;
  }
  overwrite_index(repository, index.path(), unstaged, staged);
  locked.reset();

  const std::string text = message.empty() ? old.rest : inert_message(message);
  CommitResult commit_result;
  try {
    std::string output = run_commit(
        repository, {.index_file = index.path(),
                     .message = text,
                     .amend = true,
                     .settle_message = [&](const std::string& so_far) {
                       if (resolve_commit(repository, "HEAD") != head.id) {
                         throw Error(Code::commit_failed, "another commit landed meanwhile");
                       }
                       if (!compare_index(repository, head.id, index.path()).empty()) {
                         throw Error(Code::commit_failed, "a hook added changes to the commit");
                       }
                       return append_trailers(repository, so_far,
                                              missing_trailers(so_far, trailers));
                     }});
    std::string_view lines = trim(text);
    commit_result.commits.push_back({resolve_commit(repository, "HEAD"),
                                     std::string(take_until(lines, '\n')),
                                     {},
                                     std::move(output)});
  } catch (const Error& error) {
    commit_result.failure = Error(Code::commit_failed, error.what(), error.hint());
  }
  return commit_result;
}

}  // namespace hashline
