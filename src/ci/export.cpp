#include "hashline/ci/export.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"
#include "hashline/history/audit_commit.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// A request holds its new lines alone, except where lines cannot say the change.
void add_transaction(std::vector<ExportedEdit>& exported, ExportedEdit edit,
                     const std::vector<Transition>& transitions) {
  for (const Transition& transition : transitions) edit.requests.push_back(request_for(transition));
  if (!edit.requests.empty()) exported.push_back(std::move(edit));
}

/// Oldest first.
std::vector<LoggedEdit> edits_to_export(History& history, JournalQuery& journal,
                                        const Selection& selection) {
  std::vector<LoggedEdit> edits;
  if (selection.named().empty()) {
    for (const OpenEdit* open : selection.open_in(history)) {
      if (open->state != EditState::pending || (open->withdrawn && !open->adds_to_head)) continue;
      edits.push_back({.edit = std::make_shared<const EditRecord>(open->edit), .open = open});
    }
    return edits;
  }
  edits = selection.logged_in(journal);
  for (const LoggedEdit& entry : edits) {
    if (entry.state != EditState::ignored && !entry.undone_by &&
        (entry.open != nullptr || !entry.commits.empty()))
      continue;
    throw Error(
        Code::conflict,
        formatted(
            "edit {} cannot be exported: it was undone or superseded, or its files are ignored",
            entry.edit->id.abbreviated()));
  }
  std::ranges::reverse(edits);
  return edits;
}

std::vector<ExportedEdit> from_journal(LockedWorktree& locked, History& history,
                                       const std::vector<LoggedEdit>& edits) {
  GitState& git = locked.git();
  std::vector<ExportedEdit> exported;
  std::map<RepoPath, std::optional<ObjectId>> reached;
  try {
    for (const LoggedEdit& entry : edits) {
      const EditRecord& edit = *entry.edit;
      std::vector<Transition> transitions = entry.open != nullptr
                                                ? history.add_to(View::planned, {{edit.id}})
                                                : committed_effect(locked, entry);
      for (Transition& transition : transitions) {
        const RepoPath& origin = transition.from.value_or(transition.path());
        const bool has_crlf =
            (transition.to ? transition.after : transition.before).lines().bytes().find("\r\n") !=
            std::string_view::npos;
        const FileState base = has_crlf ? git.state(origin, git.head_entry(origin)) : FileState{};
        if (transition.from) {
          transition.before =
              git.committed_form(*transition.from, transition.before, base, Keep::no);
        }
        if (transition.to) {
          transition.after = git.committed_form(*transition.to, transition.after, base, Keep::no);
        }
        if (reached.contains(origin) && reached[origin] != transition.before.id) {
          throw Error(Code::conflict,
                      formatted("edit {} follows another edit to {} that was not named",
                                edit.id.abbreviated(), in_quotes(origin.text)));
        }
        reached[origin].reset();
        reached[transition.path()] = transition.after.id;
      }
      add_transaction(exported, {edit.id.hex(), edit.message}, transitions);
    }
  } catch (const Error& cause) {
    if (cause.code() != Code::conflict) throw;
    throw Error(Code::conflict,
                formatted("{}, so it cannot be carried onto the committed base", cause.what()),
                "commit what it builds on first, or name the other edits");
  }
  return exported;
}

/// The commit's change to each file that its trailers speak of.
std::vector<Transition> recorded_transitions(GitState& git, const Commit& commit,
                                             const Audit& audited) {
  std::map<RepoPath, RepoPath> origins;
  for (const Trailer& trailer : audited.holding) {
    if (trailer.from) {
      origins[trailer.path] =
          origins.contains(*trailer.from) ? origins[*trailer.from] : *trailer.from;
    }
  }
  EntryChanges changes = commit.changes;
  for (const Finding& finding : audited.findings) {
    if (finding.unrecorded_file) changes.erase(*finding.path);
  }
  std::vector<Transition> transitions;
  PathSet moved_away;
  for (const auto& [path, change] : changes) {
    if (!change.after) continue;
    std::optional<RepoPath> from = change.before ? std::optional(path) : std::nullopt;
    if (!from && origins.contains(path) && changes.contains(origins[path]) &&
        !changes[origins[path]].after) {
      from = origins[path];
      moved_away.insert(*from);
    }
    transitions.push_back({from, path, from ? git.state(*from, changes[*from].before) : FileState{},
                           git.state(path, change.after)});
    transitions.back().hunks =
        diff_lines(transitions.back().before.lines(), transitions.back().after.lines());
  }
  for (const auto& [path, change] : changes) {
    if (!change.after && !moved_away.contains(path)) {
      transitions.push_back({path, std::nullopt, git.state(path, change.before)});
    }
  }
  return transitions;
}

std::vector<ExportedEdit> from_commits(LockedWorktree& locked,
                                       const std::vector<std::string>& revisions) {
  std::vector<ExportedEdit> exported;
  CommitWalk walk(locked.repository(), revisions);
  while (const std::optional<Commit> commit = walk.next()) {
    const Audit audited = audit(locked.repository(), locked.git().objects(), *commit);
    if (audited.status == CommitStatus::unrecorded) continue;
    if (audited.status == CommitStatus::mismatch ||
        std::ranges::any_of(audited.holding, &Trailer::has_other_changes)) {
      throw Error(Code::conflict,
                  formatted("commit {} cannot be exported: its recorded edits cannot be told from "
                            "its other changes",
                            commit->id.abbreviated()),
                  "'git hashline replay' shows them");
    }
    add_transaction(exported,
                    {commit->id.hex(), std::string(trim(find_trailers(commit->message).rest))},
                    recorded_transitions(locked.git(), *commit, audited));
  }
  return exported;
}

}  // namespace

std::vector<ExportedEdit> export_edits(Workspace& workspace, const Selector& selector) {
  LockedWorktree locked(workspace);
  const std::vector<std::string>& names = selector.edits;
  try {
    JournalQuery(locked).ids_named(names);
  } catch (const Error& error) {
    const auto is_revision = [&](const std::string& name) {
      return !is_hex(name) || locked.git().objects().find(name + "^{commit}");
    };
    if (!error.is_refusal() || !is_revision(names.front())) throw;
    return from_commits(locked, names);
  }
  History history(locked, {});
  JournalQuery journal(locked, &history);
  return from_journal(locked, history,
                      edits_to_export(history, journal, Selection(locked, journal, selector)));
}

}  // namespace hashline
