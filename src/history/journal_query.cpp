#include "hashline/history/journal_query.hpp"

#include <utility>

#include "edit_names.hpp"

namespace hashline {

JournalQuery::JournalQuery(LockedWorktree& locked)
    : locked_(locked), unread_(locked.workspace().journal()), reader_(unread_) {}

EditPtr JournalQuery::edit(std::size_t age) {
  while (age >= edits_.size()) {
    EditPtr next = reader_.next();
    read_whole_ = !next;
    if (!next) return nullptr;
    if (next->undoes && !undone_by_.contains(next->id)) undone_by_.emplace(*next->undoes, next->id);
    edits_.push_back(std::move(next));
  }
  return edits_[age];
}

std::optional<std::size_t> JournalQuery::age_of(EditId id) {
  for (; !ages_.contains(id); ++aged_) {
    if (!edit(aged_)) return std::nullopt;
    ages_.emplace(edits_[aged_]->id, aged_);
  }
  return ages_.at(id);
}

void JournalQuery::reach(EditId id) {
  if (!read_whole_) age_of(id);
}

EditPtr JournalQuery::find(const std::string& name) {
  return find_all({name}).front();
}

std::vector<EditPtr> JournalQuery::find_all(const std::vector<std::string>& names) {
  std::vector<EditPtr> found;
  for (const std::size_t age : ages_named(unread_, names)) found.push_back(edit(age));
  return found;
}

std::vector<EditPtr> JournalQuery::met() const {
  std::vector<EditPtr> edits;
  edits.reserve(met_by_age_.size());
  for (const auto& [age, taken] : met_by_age_) edits.push_back(taken);
  return edits;
}

std::optional<EditId> JournalQuery::undone_by(EditId id) {
  reach(id);
  const auto undo = undone_by_.find(id);
  return undo == undone_by_.end() ? std::nullopt : std::optional(undo->second);
}

bool JournalQuery::is_redo(const EditRecord& undo) {
  const std::optional<std::size_t> age = age_of(*undo.undoes);
  return age && edits_[*age]->undoes && !is_redo(*edits_[*age]);
}

PathSet JournalQuery::recorded_among(PathSet paths) {
  PathSet recorded;
  Journal::Reader reader = unread_;
  while (const EditPtr next = paths.empty() ? nullptr : reader.next(paths)) {
    for (const RepoPath& path : next->paths()) recorded.insert(paths.extract(path));
  }
  return recorded;
}

Scope JournalQuery::whole_scope() const {
  Scope scope;
  Journal::Reader reader = unread_;
  while (const std::optional<EditHead> head = reader.skim()) head->add_paths_to(scope.paths);
  return scope;
}

Scope JournalQuery::scope_of(std::span<const EditPtr> edits) {
  Scope scope;
  for (const EditPtr& given : edits) {
    for (const FileChange& change : given->files) change.add_paths_to(scope.paths);
    reach(given->id);
  }
  for (auto later = edits_.rbegin(); later != edits_.rend(); ++later) {
    for (const FileChange& change : (*later)->files) {
      if (change.is_move() && scope.paths.contains(*change.from)) scope.paths.insert(*change.to);
    }
  }
  return scope;
}

Timeline::TextFinder JournalQuery::text_finder() {
  return [this](const RepoPath& path, const ObjectId& id) {
    return histories_.try_emplace(path, locked_, path, unread_).first->second.text_of(id);
  };
}

/// An edit that is unpacked already is shared.
EditPtr JournalQuery::next_touching(Journal::Reader& reader, const PathSet& paths) {
  if (!reader.pass_to(paths)) return nullptr;
  const std::size_t age = reader.count() - 1;
  EditPtr& met = met_by_age_[age];
  if (!met) met = age < edits_.size() ? edits_[age] : reader.unpack();
  return met;
}

Timeline JournalQuery::timeline(Tree source, Tree target, Scope scope) {
  Timeline timeline(std::move(source), std::move(target), text_finder(), scope.fit);
  Journal::Reader reader = unread_;
  const auto settled = [&](const RepoPath& path) {
    return timeline.agree_on(path) && timeline.agree_on_mode(path);
  };
  if (scope.named.empty()) std::erase_if(scope.paths, settled);

  while (!scope.paths.empty() && (!scope.named.empty() || scope.depth-- > 0)) {
    const bool just_made = scope.newest != nullptr;
    const EditPtr next =
        scope.newest ? std::exchange(scope.newest, nullptr) : next_touching(reader, scope.paths);
    if (!next) break;
    const bool seeking = !scope.named.empty();
    scope.named.erase(next->id);
    using Peel = Timeline::Peel;
    timeline.add_older(next, scope.paths,
                       just_made ? Peel::just_made
                       : seeking ? Peel::always
                                 : Peel::where_trees_differ);
    if (!scope.named.empty()) continue;
    for (const RepoPath& path : seeking ? PathSet(scope.paths) : next->paths()) {
      if (scope.paths.contains(path) && settled(path)) scope.paths.erase(path);
    }
  }
  timeline.finish();
  return timeline;
}

Tree tree_after(Tree base, const std::vector<Transition>& transitions) {
  std::map<RepoPath, FileState> changed;
  for (const Transition& transition : transitions) {
    if (transition.from) changed.try_emplace(*transition.from);
    if (transition.to) changed[*transition.to] = transition.after;
  }
  return [base = std::move(base), changed = std::move(changed)](const RepoPath& path) {
    const auto found = changed.find(path);
    return found != changed.end() ? found->second : base(path);
  };
}

}  // namespace hashline
