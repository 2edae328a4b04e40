#pragma once

#include "hashline/history/selector.hpp"

namespace hashline {

struct ChangedFile {
  RepoPath path;
  /// Its open edits, oldest first.
  std::vector<std::pair<EditId, EditState>> edits;
  std::set<std::string> agents;
  /// Whether it has changes that no open edit made.
  bool yours = false;
};

/// The open edits of one turn, or of one session whose turns are not known.
struct OpenTurn {
  /// Oldest first.
  std::vector<OpenEdit> edits;
  /// For `status`: how many files they are in. One that was moved counts once.
  std::size_t files = 0;

  const Origin& origin() const { return edits.front().edit.origin; }
  PathSet paths() const;
};

struct Status {
  /// By path.
  std::vector<ChangedFile> files;
  /// In the order of their first edits.
  std::vector<OpenTurn> turns;
};

/// With a selector other than paths, files without a selected edit are left out.
Status read_status(Workspace& workspace, const Selector& selector);

std::vector<OpenTurn> open_turns(Workspace& workspace, const Selector& selector);

}  // namespace hashline
