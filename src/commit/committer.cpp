#include "hashline/commit/committer.hpp"

#include "hashline/commit/subject.hpp"
#include "hashline/git/commit.hpp"
#include "hashline/git/message.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

std::optional<ObjectId> head_now(GitState& git) {
  const std::optional<Object> commit = git.objects().find("HEAD");
  return commit ? std::optional(commit->id) : std::nullopt;
}

}  // namespace

Lock lock_for_commit(Workspace& workspace) {
  if (inside_own_commit()) {
    throw Error(Code::busy, "a hook cannot commit while the commit that runs it is under way",
                "add --no-commit");
  }
  if (!workspace.state().writable()) {
    throw Error(Code::fatal, "the git directory is read-only, so nothing can be committed");
  }
  return Lock(workspace.state().folder("commit"));
}

void check_can_commit(LockedWorktree& locked) {
  locked.git().expect_staged();
  if (const auto operation = operation_in_progress(locked.repository(), locked.git().objects())) {
    throw Error(
        Code::conflict,
        formatted("{} is in progress, and a commit of edits alone would spoil it", *operation),
        "conclude it with 'git commit' or abort it; until then, edit without committing");
  }
}

std::string inert_message(std::string_view message) {
  std::string inert;
  for (const std::string_view line : split(trim(message), '\n')) {
    inert.append(opens_trailer(line) ? "> " : "")
        .append(for_terminal(line.substr(0, line.find_last_not_of('\r') + 1))) += '\n';
  }
  return inert;
}

Committer::Committer(LockedWorktree& locked, std::vector<Transition> transitions,
                     const StagedIndex* staged, std::string message,
                     std::optional<std::vector<Trailer>> trailers)
    : repository_(locked.repository()),
      message_(inert_message(trim(message).empty() ? summarize(transitions) : std::move(message))),
      has_hooks_(has_early_hooks(repository_)) {
  GitState& git = locked.git();
  git.wait_for_blobs();
  if (staged != nullptr) was_in_index_ = staged->previous();
  expected_stamp_ = staged != nullptr ? stamp_of(staged->swap().copy) : git.index_stamp();
  for (const auto& [path, entry] : entries_after(transitions)) {
    planned_[path] = {git.head_entry(path), entry};
    in_index_[path] = git.index_entry(path);
  }
  for (const auto& [path, entry] : staged != nullptr ? staged->updates() : EntryUpdates{}) {
    in_index_[path] = entry;
  }

  if (trailers) {
    trailers_ = *std::move(trailers);
    return;
  }
  for (const Transition& transition : transitions) {
    const EntryChange entries{transition.from ? planned_[*transition.from].before : std::nullopt,
                              planned_[transition.path()].after};
    trailers_.push_back(exact_trailer(git, transition, entries));
  }
}

Committer::~Committer() = default;

void Committer::note_busy_paths(LockedWorktree& locked) {
  busy_paths_ = uncommitted_paths(repository_);
  const Tree worktree = worktree_tree(locked);
  for (const auto& [path, change] : planned_) {
    const FileState on_disk = worktree(path);
    const FileState planned = locked.git().state(path, change.after);
    busy_paths_.insert(path);
    if (in_index_[path] == change.after && on_disk.exists() == planned.exists() &&
        same_lines(on_disk.lines(), planned.lines())) {
      busy_paths_.erase(path);
    }
  }
}

/// A copy of the index keeps git's record of which files are unchanged. With an index read from
/// HEAD, `git commit` would have to read every file.
void Committer::prepare_index(LockedWorktree& locked) {
  GitState& git = locked.git();
  index_.emplace(locked.workspace().state(), "commit", repository_.index_file());
  const bool as_expected = stamp_of(index_->path()) == expected_stamp_;
  EntryUpdates corrections;
  EntryUpdates staged = as_expected ? in_index_ : EntryUpdates{};
  for (const auto& [path, change] :
       as_expected ? git.staged()
                   : compare_index(repository_, git.head_or_empty(), index_->path())) {
    corrections[path] = change.before;
    staged.try_emplace(path, change.after);
  }
  for (const auto& [path, entry] : in_index_) corrections[path] = git.head_entry(path);
  for (const auto& [path, change] : planned_) {
    corrections[path] = change.after;
    if (as_expected && in_index_[path] == change.after) corrections.erase(path);
  }
  overwrite_index(repository_, index_->path(), corrections, staged);
}

void Committer::detach(LockedWorktree& locked) {
  try {
    if (has_hooks_) note_busy_paths(locked);
    prepare_index(locked);
  } catch (const Error& error) {
    failure_ = error;
  }
  git_ = locked.release_git();
}

void Committer::check_hook_changes(Workspace& workspace, const EntryChanges& committed) {
  for (const auto& [path, change] : committed) {
    if (!planned_.contains(path) || planned_[path].after != change.after) {
      by_hooks_[path] = change.after;
    }
    if (!in_index_.contains(path)) in_index_[path] = change.before;
  }
  for (const auto& [path, change] : planned_) {
    if (!committed.contains(path) && change.before != change.after) by_hooks_[path] = change.before;
  }
  if (by_hooks_.empty()) return;
  for (const auto& [path, entry] : by_hooks_) {
    if (!busy_paths_.contains(path)) continue;
    throw Error(
        Code::commit_failed,
        formatted("a hook added changes to {}, which holds uncommitted work beside the edit",
                  in_quotes(shown_path(repository_, path))),
        "commit or stash that work, or keep the hook from running 'git add' on it");
  }
  if (committed.empty()) {
    throw Error(Code::commit_failed, "a hook took back all that was to be committed");
  }
  LockedWorktree locked(workspace);
  trailers_ = describe_changes(locked, committed, paths_in(planned_)).trailers;
}

std::string Committer::settle_message(Workspace& workspace, const std::string& message) {
  if (head_now(*git_) != git_->head()) {
    throw Error(Code::commit_failed, "another commit landed meanwhile");
  }
  if (has_hooks_) {
    check_hook_changes(workspace,
                       compare_index(repository_, git_->head_or_empty(), index_->path()));
  }
  return append_trailers(repository_, message, missing_trailers(message, trailers_));
}

void Committer::put_index_back(Workspace& workspace, CommitResult& commit_result) {
  EntryUpdates back = was_in_index_;
  // A commit that raced with ours may have taken the staged edit; unstaging it would revert that.
  if (const std::optional<ObjectId> head = head_now(*git_); head && head != git_->head()) {
    const std::map<RepoPath, Entry> entries = tree_entries(repository_, *head, paths_in(back));
    std::erase_if(back, [&](const auto& update) {
      const auto now = entries.find(update.first);
      return (now == entries.end() ? std::nullopt : std::optional(now->second)) !=
             git_->head_entry(update.first);
    });
  }
  try {
    amend_index(workspace, in_index_, back);
    commit_result.staged.clear();
  } catch (const Error& error) {
    commit_result.notes.push_back(formatted("the edit stays staged: {}", error.what()));
  }
}

void Committer::note_commit(Workspace& workspace, const ObjectId& commit) {
  HeadMove move{git_->head(), commit, HeadMove::Kind::commit, planned_};
  for (const auto& [path, entry] : by_hooks_) move.changes[path] = {git_->head_entry(path), entry};
  try {
    LockedWorktree locked(workspace);
    note_own_commit(locked, move);
  } catch (const Error&) {
    // The commit stands, and the next command finds it in the reflog.
  }
}

void Committer::run(Workspace& workspace, CommitResult& commit_result) {
  CommitMade made;
  try {
    if (failure_) throw Error(*failure_);
    made.output = run_commit(repository_, {.index_file = index_->path(),
                                           .message = message_,
                                           .settle_message = [&](const std::string& message) {
                                             return settle_message(workspace, message);
                                           }});

  } catch (const Error& error) {
    commit_result.failure = Error(Code::commit_failed, error.what(), error.hint());
    put_index_back(workspace, commit_result);
    return;
  }
  std::string_view message = message_;
  made.subject = take_until(message, '\n');
  made.id = head_now(*git_).value_or(ObjectId{});
  for (const auto& [path, change] : planned_) made.paths.push_back(shown_path(repository_, path));
  note_commit(workspace, made.id);
  commit_result.commits.push_back(std::move(made));
  try {
    amend_index(workspace, in_index_, by_hooks_);
  } catch (const Error& error) {
    commit_result.notes.push_back(
        formatted("a hook changed the commit, and the index could not follow ({}); run 'git reset' "
                  "on those files",
                  error.what()));
  }
}

}  // namespace hashline
