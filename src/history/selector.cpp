#include "hashline/history/selector.hpp"

#include <algorithm>

#include "hashline/store/worktree.hpp"

namespace hashline {
namespace {

constexpr std::string_view kLast = "last";

bool is_named(const std::string& id, const std::optional<std::string>& name) {
  constexpr std::size_t kShortest = 8;
  return !name || name == kLast || id == name ||
         (name->size() >= kShortest && id.starts_with(*name));
}

}  // namespace

const std::string& session_of(const Origin& origin) {
  return origin.session.empty() ? origin.agent : origin.session;
}

Selection::Selection(LockedWorktree& locked, JournalQuery& journal, Selector selector)
    : selector_(std::move(selector)), named_(journal.ids_named(selector_.edits)) {
  for (const std::string& path : selector_.paths) {
    places_.push_back(confine(locked.repository(), path).path);
  }
  if (selector_.session != kLast && selector_.turn != kLast) return;
  // An undo is no one's last turn, so that undoing it twice does not redo it.
  for (std::size_t age = 0; !last_ && journal.at(age) != nullptr; ++age) {
    const EditRecord& edit = *journal.at(age)->edit;
    if (edit.undoes.empty() && selector_.agent.value_or(edit.origin.agent) == edit.origin.agent &&
        is_named(session_of(edit.origin), selector_.session)) {
      last_ = edit.origin;
    }
  }
}

bool Selection::has_path(const RepoPath& path) const {
  return places_.empty() ||
         std::ranges::any_of(places_, [&](const RepoPath& place) { return path.is_under(place); });
}

bool Selection::has(const EditRecord& edit, const PathSet& paths) const {
  const Origin& origin = edit.origin;
  if (selector_.session == kLast && (!last_ || session_of(*last_) != session_of(origin)))
    return false;
  if (selector_.turn == kLast && (!last_ || turn_key(*last_) != turn_key(origin))) return false;
  return (named_.empty() || named_.contains(edit.id)) &&
         selector_.agent.value_or(origin.agent) == origin.agent &&
         is_named(session_of(origin), selector_.session) && is_named(origin.turn, selector_.turn) &&
         edit.time >= selector_.since.value_or(0) &&
         std::ranges::any_of(paths, [this](const RepoPath& path) { return has_path(path); });
}

std::vector<const OpenEdit*> Selection::open_in(const History& history) const {
  std::vector<const OpenEdit*> chosen;
  for (const OpenEdit& open : history.open_edits()) {
    if (has(open.edit, open.paths)) chosen.push_back(&open);
  }
  return chosen;
}

std::vector<LoggedEdit> Selection::logged_in(
    JournalQuery& journal, std::size_t limit,
    const std::function<bool(const LoggedEdit&)>& wanted) const {
  std::vector<LoggedEdit> chosen;
  std::size_t unmet = named_.empty() ? SIZE_MAX : named_.size();
  for (std::size_t age = 0; chosen.size() < limit && unmet > 0 && journal.at(age) != nullptr;
       ++age) {
    const LoggedEdit& entry = *journal.at(age);
    if (entry.edit->time < selector_.since.value_or(0)) break;
    unmet -= named_.count(entry.edit->id);
    PathSet paths = entry.edit->paths();
    if (entry.open != nullptr) paths.insert(entry.open->paths.begin(), entry.open->paths.end());
    if (has(*entry.edit, paths) && (!wanted || wanted(entry))) chosen.push_back(entry);
  }
  return chosen;
}

}  // namespace hashline
