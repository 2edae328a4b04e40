#pragma once

#include "hashline/review/status.hpp"

// What `review` asks about, one at a time. The worktree is not locked while the user thinks.

namespace hashline {

/// A turn, an edit or a hunk.
struct Piece {
  /// Oldest first.
  std::vector<OpenEdit> edits;
  std::optional<Choice::Hunk> hunk;

  Selector selector() const;
};

struct PieceView {
  /// Without the edits that have been closed meanwhile.
  Piece piece;
  std::vector<Transition> changes;
  /// What it can be split into; nothing for the smallest piece.
  std::vector<Piece> parts;
};

PieceView view_piece(Workspace& workspace, const Piece& piece);

/// Its lines count as the user's from now on.
void disown(Workspace& workspace, const Piece& piece);

}  // namespace hashline
