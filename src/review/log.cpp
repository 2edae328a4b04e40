#include "hashline/review/log.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "hashline/history/pending.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// Edits that together lead a file back to a version that it had, so that none of them is in it.
EditSet round_trips(const std::vector<LoggedEdit*>& entries) {
  /// An unbroken chain of edits to one file, newest first.
  struct Way {
    std::vector<EditId> edits;
    std::unordered_map<std::string_view, std::size_t> by_result;
    ObjectId start;
  };
  EditSet found;
  std::map<RepoPath, Way> ways;
  for (const LoggedEdit* entry : entries) {
    const EditPtr& edit = entry->edit;
    for (const FileChange& change : edit->files) {
      if (change.before == change.after) continue;
      Way& way = ways[change.path()];
      if (way.start != change.after) way = {};
      way.start = change.before;
      way.by_result[change.after.hex()] = way.edits.size();
      way.edits.push_back(edit->id);
      const auto trip = way.by_result.find(change.before.hex());
      if (trip != way.by_result.end()) {
        found.insert(way.edits.begin() + static_cast<std::ptrdiff_t>(trip->second),
                     way.edits.end());
      }
    }
  }
  return found;
}

/// Works out where each of `edits`, newest first, stands today.
std::vector<LoggedEdit> with_states(LockedWorktree& locked, JournalQuery& journal,
                                    const std::vector<EditPtr>& edits,
                                    std::optional<EditState> wanted) {
  const Pending pending(locked, journal, journal.scope_of(edits));
  std::vector<LoggedEdit> logged;
  logged.reserve(edits.size());  // `undecided` points into it.
  std::vector<LoggedEdit*> undecided;
  Scope scope{.depth = 0};
  scope.named.reserve(edits.size());
  for (const EditPtr& edit : edits) {
    LoggedEdit& entry = logged.emplace_back(LoggedEdit{
        edit, EditState::superseded, pending.is_staged(edit->id), journal.undone_by(edit->id)});
    const PathSet paths = edit->paths();
    if (pending.edits().contains(edit->id)) {
      entry.state = EditState::pending;
    } else if (std::ranges::all_of(
                   paths, [&](const RepoPath& path) { return pending.ignored().contains(path); })) {
      entry.state = EditState::ignored;
    } else if (entry.undone_by ? !pending.edits().contains(*entry.undone_by)
                               : edit->undoes && !journal.is_redo(*edit)) {
      entry.state = EditState::undone;
    } else if (wanted != EditState::pending) {
      undecided.push_back(&entry);
      scope.named.insert(edit->id);
      scope.paths.insert(paths.begin(), paths.end());
    }
  }

  const Tree head = locked.git().head_tree();
  const Timeline in_head = journal.timeline(head, head, std::move(scope));
  const EditSet cancelled = round_trips(undecided);
  for (LoggedEdit* entry : undecided) {
    const EditId id = entry->edit->id;
    if (!cancelled.contains(id) && in_head.in_both(id)) entry->state = EditState::committed;
  }
  return logged;
}

bool is_under(const RepoPath& path, const RepoPath& place) {
  return place.text.empty() || path == place || path.text.starts_with(place.text + '/');
}

}  // namespace

std::string_view state_name(EditState state) {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"pending", "committed", "superseded", "undone", "ignored"});
  return kNames.at(static_cast<std::size_t>(state));
}

Log read_log(Workspace& workspace, const LogFilter& filter) {
  LockedWorktree locked(workspace);
  std::vector<RepoPath> places;
  for (const std::string& path : filter.paths) {
    places.push_back(confine(locked.repository(), path).path);
  }
  const auto is_wanted = [&](const RepoPath& path) {
    return places.empty() || std::ranges::any_of(places, [&](const RepoPath& place) {
             return is_under(path, place);
           });
  };

  JournalQuery journal(locked);
  std::vector<EditPtr> edits;
  for (std::size_t age = 0; (filter.state || edits.size() < filter.limit) && journal.edit(age);
       ++age) {
    EditPtr edit = journal.edit(age);
    if (filter.agent.value_or(edit->agent) == edit->agent &&
        std::ranges::any_of(edit->paths(), is_wanted)) {
      edits.push_back(std::move(edit));
    }
  }
  Log log{.damaged = journal.damaged()};
  if (!edits.empty()) log.edits = with_states(locked, journal, edits, filter.state);
  std::erase_if(log.edits, [&](const LoggedEdit& entry) {
    return filter.state.value_or(entry.state) != entry.state;
  });
  log.edits.resize(std::min(log.edits.size(), filter.limit));
  return log;
}

LoggedEdit show_edit(Workspace& workspace, const std::optional<std::string>& id) {
  LockedWorktree locked(workspace);
  JournalQuery journal(locked);
  const EditPtr edit = id ? journal.find(*id) : journal.edit(0);
  if (!edit) throw Error(Code::not_found, "no edit is recorded in this worktree");
  return with_states(locked, journal, {edit}, std::nullopt).front();
}

std::vector<Transition> pending_changes(Workspace& workspace) {
  LockedWorktree locked(workspace);
  JournalQuery journal(locked);
  const Pending pending(locked, journal, journal.whole_scope());
  try {
    return pending.onto_head(pending.edits());
  } catch (const Error& error) {
    if (error.code() != Code::conflict) throw;
    // They cannot stand on HEAD, but they can still be shown against what they do stand on.
    return pending.worktree().source_only_changes();
  }
}

}  // namespace hashline
