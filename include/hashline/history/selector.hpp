#pragma once

#include "hashline/history/journal_query.hpp"

namespace hashline {

/// Which edits a command is about. All that is given must hold.
struct Selector {
  /// The starts of their IDs.
  std::vector<std::string> edits;
  std::optional<std::string> agent;
  /// These two may be `last`, or the first eight or more characters of an ID.
  std::optional<std::string> session;
  std::optional<std::string> turn;
  /// Seconds since 1970.
  std::optional<std::uint64_t> since;
  /// Files, folders or patterns with `*` and `?`, as the user gave them. An edit that touches one
  /// is taken whole.
  std::vector<std::string> paths;

  /// For `stage` and `undo`: only this hunk of the one edit that is named.
  std::optional<Choice::Hunk> hunk;

  /// Whether it has nothing but, perhaps, an agent. Some commands then take only the newest edit.
  bool is_bare() const { return edits.empty() && !session && !turn && !since && paths.empty(); }
  bool empty() const { return is_bare() && !agent; }
};

/// On the command line, the agent's name stands in for a session that is not known.
const std::string& session_of(const Origin& origin);
/// Equal for the edits of one turn, or of one session whose turns are not known.
using TurnKey = std::pair<std::string, std::string>;
inline TurnKey turn_key(const Origin& origin) {
  return {session_of(origin), origin.turn};
}

/// A selector, with its names and paths looked up.
class Selection {
 public:
  /// Throws `not_found` or `bad_request` for a name.
  Selection(LockedWorktree& locked, JournalQuery& journal, Selector selector);

  bool has(const EditRecord& edit, const PathSet& paths) const;
  bool names(EditId id) const { return named_.contains(id); }
  const EditSet& named() const { return named_; }
  bool has_path(const RepoPath& path) const;

  /// The open edits that it has, oldest first.
  std::vector<const OpenEdit*> open_in(const History& history) const;
  /// The edits of the journal that it has, newest first, as far as `wanted` says and up to `limit`.
  std::vector<LoggedEdit> logged_in(
      JournalQuery& journal, std::size_t limit = SIZE_MAX,
      const std::function<bool(const LoggedEdit&)>& wanted = {}) const;

 private:
  Selector selector_;
  EditSet named_;
  std::vector<RepoPath> places_;
  /// For `last`: the newest edit's.
  std::optional<Origin> last_;
};

}  // namespace hashline
