#include "hashline/review/pieces.hpp"

namespace hashline {
namespace {

Choice choice_of(const Piece& piece) {
  Choice choice{.hunk = piece.hunk};
  for (const OpenEdit& open : piece.edits) choice.edits.insert(open.edit.id);
  return choice;
}

}  // namespace

Selector Piece::selector() const {
  Selector selector{.hunk = hunk};
  for (const OpenEdit& open : edits) selector.edits.push_back(open.edit.id.hex());
  return selector;
}

PieceView view_piece(Workspace& workspace, const Piece& piece) {
  LockedWorktree locked(workspace);
  History history(locked, {OpenTurn{piece.edits}.paths()});
  PieceView view{.piece = {.hunk = piece.hunk}, .changes = history.effect_of(choice_of(piece))};
  std::vector<OpenEdit>& edits = view.piece.edits;
  for (const OpenEdit& earlier : piece.edits) {
    if (const OpenEdit* open = history.find(earlier.edit.id)) edits.push_back(*open);
  }
  if (edits.size() > 1) {
    for (const OpenEdit& open : edits) view.parts.push_back({{open}});
  } else if (!edits.empty() && !piece.hunk) {
    for (const Choice::Hunk& hunk : history.hunks_of(edits.front().edit.id))
      view.parts.push_back({edits, hunk});
  }
  if (view.parts.size() == 1) view.parts.clear();
  return view;
}

void disown(Workspace& workspace, const Piece& piece) {
  LockedWorktree locked(workspace);
  History(locked, {OpenTurn{piece.edits}.paths(), true}).disown(choice_of(piece));
}

}  // namespace hashline
