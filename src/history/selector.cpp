#include "hashline/history/selector.hpp"

#include <algorithm>
#include <tuple>

#include "hashline/store/worktree.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

constexpr std::string_view kLast = "last";

bool is_named(const std::string& id, const std::optional<std::string>& name) {
  constexpr std::size_t kShortest = 8;
  return !name || name == kLast || id == name ||
         (name->size() >= kShortest && id.starts_with(*name));
}

/// Where the start of an ID has selected edits of several IDs, only a whole ID can decide.
template <typename Entry, typename IdOf>
void keep_one_id(std::vector<Entry>& entries, const std::optional<std::string>& name,
                 std::string_view noun, IdOf id_of) {
  if (!name || name == kLast) return;
  const auto has_first_id = [&](const Entry& entry) { return id_of(entry) == id_of(entries[0]); };
  if (std::ranges::all_of(entries, has_first_id)) return;
  std::erase_if(entries, [&](const Entry& entry) { return id_of(entry) != *name; });
  if (!entries.empty()) return;
  throw Error(Code::bad_request,
              formatted("more than one {}'s ID starts with {}", noun, in_quotes(*name)),
              "give more of it; 'git hashline log --json' has the whole IDs");
}

template <typename Entry, typename OriginOf>
void keep_one_turn(std::vector<Entry>& entries, const Selector& selector, OriginOf origin_of) {
  keep_one_id(entries, selector.session, "session",
              [&](const Entry& entry) { return session_of(origin_of(entry)); });
  keep_one_id(entries, selector.turn, "turn",
              [&](const Entry& entry) { return origin_of(entry).turn; });
}

/// As in git's pathspecs, `*` and `?` match a slash too.
bool matches_wildcards(std::string_view pattern, std::string_view text) {
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!text.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star.emplace(pattern, text);
    } else if (pattern.starts_with('?') || pattern.starts_with(text.front())) {
      pattern.remove_prefix(1);
      text.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(1);
      std::tie(pattern, text) = *after_star;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == pattern.npos;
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
  return places_.empty() || std::ranges::any_of(places_, [&](const RepoPath& place) {
           return path.is_under(place) || matches_wildcards(place.text, path.text);
         });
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
  keep_one_turn(chosen, selector_, [](const OpenEdit* open) { return open->edit.origin; });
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
  keep_one_turn(chosen, selector_, [](const LoggedEdit& entry) { return entry.edit->origin; });
  return chosen;
}

}  // namespace hashline
