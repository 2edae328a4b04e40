#include <algorithm>
#include <utility>

#include "hashline/ci/replay.hpp"
#include "hashline/diff/diff.hpp"
#include "hashline/edit/write_edit.hpp"
#include "hashline/record/export.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"
#include "in_memory_replay.hpp"

namespace hashline {
namespace {

using Reach = FileReplayOptions::Reach;

ReplayedEdit summary_of(const ExportedEdit& edit) {
  std::string_view message = trim(edit.message);
  return {edit.id, std::string(take_until(message, '\n')), edit.line};
}

FileReplay::Failure failure_of(const Error& error, const ExportedEdit& edit) {
  const auto* refusal = dynamic_cast<const Refusal*>(&error);
  if (refusal == nullptr) return {error, summary_of(edit)};
  const bool stale = error.code() == Code::stale;
  const Error cause(
      error.code(),
      stale ? formatted("the file is not the recorded base ({})", error.what()) : error.what(),
      stale ? "check out the commit that the edits were made on; --3way accepts other changes to "
              "the file"
            : error.hint());
  return {cause, summary_of(edit), RepoPath{refusal->problems.front().path}};
}

/// The end state is HEAD with the touched files as the replay leaves them.
void compare_with_commit(LockedWorktree& locked, const std::map<RepoPath, VersionPtr>& versions,
                         const std::string& revision, FileReplay& replay) {
  GitState& git = locked.git();
  EntryChanges changes = compare_trees(locked.repository(), git.head_or_empty(),
                                       resolve_commit(locked.repository(), revision));
  PathSet touched;
  for (const auto& [path, version] : versions) touched.insert(path);
  git.expect(touched);
  for (const RepoPath& path : touched) {
    if (!changes.contains(path)) changes[path] = {git.head_entry(path), git.head_entry(path)};
  }
  for (const auto& [path, change] : changes) {
    const auto replayed = versions.find(path);
    FileState ours = git.state(path, change.before);
    if (replayed != versions.end()) {
      const VersionPtr& version = replayed->second;
      if (version && change.after ? git.commits_as(path, *version, change.after->id)
                                  : !version && !change.after) {
        continue;
      }
      ours = version ? FileState{make_text(without_crlf(version->lines().bytes()))} : FileState{};
    }
    const FileState theirs = git.state(path, change.after);
    const bool is_text = !has_nul(ours.lines().bytes()) && !has_nul(theirs.lines().bytes());
    replay.failures.push_back(
        {{Code::conflict, formatted("the result differs from {}", in_quotes(revision))},
         std::nullopt,
         path,
         is_text ? unified_hunks(ours.lines().bytes(), theirs.lines().bytes()) : ""});
  }
}

/// Finds the blobs that git would commit. The recorded ones are proven unless an edit was carried.
void note_results(LockedWorktree& locked, const std::vector<ExportedEdit>& edits,
                  const std::map<RepoPath, VersionPtr>& versions, FileReplay& replay) {
  const bool any_carried = std::ranges::any_of(replay.edits, &ReplayedEdit::carried);
  for (const ExportedEdit& edit : edits) {
    for (const Request& request : edit.requests) {
      replay.results[{request.move.value_or(request.path)}] = request.result;
    }
  }
  for (const auto& [path, version] : versions) {
    if (!version) replay.results[path].reset();
    if (!version || !any_carried) continue;
    replay.results[path] = locked.git()
                               .committed_form(path, state_of(Document{version}),
                                               locked.git().head_tree()(path), Keep::no)
                               .id;
  }
}

/// Fills in `replay`, and returns the net changes unless it failed.
std::vector<Transition> replay_in_memory(LockedWorktree& locked,
                                         const std::vector<ExportedEdit>& edits,
                                         const FileReplayOptions& options, const Progress& progress,
                                         FileReplay& replay) {
  replay = {};
  InMemoryReplay in_memory(locked);
  for (const ExportedEdit& edit : edits) {
    try {
      ReplayedEdit done = summary_of(edit);
      done.carried = in_memory.apply(edit, options);
      if (done.carried && options.strict) {
        throw Error(Code::conflict, "the edit fits only by --3way, which --strict does not accept");
      }
      replay.edits.push_back(std::move(done));
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      replay.failures.push_back(failure_of(error, edit));
      return {};
    }
    progress(replay.edits.size());
  }
  note_results(locked, edits, in_memory.versions(), replay);
  if (options.expect) compare_with_commit(locked, in_memory.versions(), *options.expect, replay);
  return replay.failures.empty() ? in_memory.net_changes() : std::vector<Transition>{};
}

EditResult land_edit(Workspace& workspace, const ExportedEdit& edit,
                     const FileReplayOptions& options, Reach reach, RecordedVersions& recorded) {
  const RecordedVersions before = recorded;
  return write_edit(
      workspace,
      {.commit = reach == Reach::commits, .message = edit.message, .writer = Writer::other},
      [&](LockedWorktree& locked, WriteOptions& /*write_options*/) {
        recorded = before;
        return plan_requests(locked, edit.requests,
                             plan_options(locked, worktree_documents(locked), options, recorded));
      });
}

void run_after_each(Workspace& workspace, const std::vector<ExportedEdit>& edits,
                    const FileReplayOptions& options, const Progress& progress,
                    FileReplay& replay) {
  const TemporaryWorktree scratch(workspace.repository());
  Workspace there(scratch.repository(), workspace.settings());
  RecordedVersions recorded;
  for (std::size_t done = 0; done < edits.size(); ++done) {
    try {
      land_edit(there, edits[done], options, Reach::worktree, recorded);
      const Finished finished = scratch.run_shell(*options.exec);
      if (finished.status != 0) {
        replay.failures.push_back(
            {{Code::conflict,
              formatted("the command exited with {} after this edit", finished.status)},
             summary_of(edits[done]),
             std::nullopt,
             finished.output});
      }
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      replay.failures.push_back(failure_of(error, edits[done]));
    }
    if (!replay.failures.empty()) return replay.edits.resize(done);
    progress(done + 1);
  }
}

void commit_each(Workspace& workspace, const std::vector<ExportedEdit>& edits,
                 const FileReplayOptions& options, const Progress& progress, FileReplay& replay) {
  RecordedVersions recorded;
  for (const ExportedEdit& edit : edits) {
    try {
      CommitResult one =
          land_edit(workspace, edit, options, Reach::commits, recorded).commit_result;
      replay.written = true;
      std::ranges::move(one.commits, std::back_inserter(replay.commit_result.commits));
      replay.commit_result.failure = std::move(one.failure);
    } catch (const Error& error) {
      if (!replay.written) throw;
      replay.commit_result.failure = Error(
          Code::commit_failed, formatted("line {}: {}", edit.line, error.what()), error.hint());
    }
    if (replay.commit_result.failure) return;
    progress(replay.commit_result.commits.size());
  }
}

}  // namespace

FileReplay replay_file(Workspace& workspace, std::string_view input,
                       const FileReplayOptions& options, const Progress& progress) {
  const std::vector<ExportedEdit> edits = parse_export(input);
  // This is also all that a failed `export > FILE` leaves.
  if (edits.empty()) throw Error(Code::bad_request, "the file holds no edit");
  FileReplay replay;
  if (options.reach == Reach::memory || options.exec) {
    LockedWorktree locked(workspace);
    replay_in_memory(locked, edits, options, progress, replay);
  }
  if (options.exec && replay.ok()) run_after_each(workspace, edits, options, progress, replay);
  if (options.reach == Reach::memory || !replay.ok()) return replay;

  // All edits as one transaction. Ahead of a commit for each, it is only checked.
  const bool commits = options.reach == Reach::commits;
  const WriteOptions write_options{.stage = options.reach == Reach::index,
                                   .commit = commits,
                                   .only_check = commits,
                                   .message = formatted("Replay {}", counted(edits.size(), "edit")),
                                   .writer = Writer::other};
  replay.commit_result =
      write_edit(
          workspace, write_options,
          [&](LockedWorktree& locked, WriteOptions& /*write_options*/) {
            std::vector<PlannedFile> planned;
            for (Transition& transition :
                 replay_in_memory(locked, edits, options, progress, replay)) {
              transition.hunks = diff_lines(transition.before.lines(), transition.after.lines());
              planned.push_back(plan_transition(locked, transition, worktree_documents(locked)));
            }
            check_new_paths(locked, planned, Place::worktree);
            return planned;
          })
          .commit_result;
  replay.written = replay.ok() && !commits;
  if (replay.ok() && commits) commit_each(workspace, edits, options, progress, replay);
  return replay;
}

}  // namespace hashline
