#pragma once

#include "hashline/record/weave.hpp"
#include "hashline/text/line_set.hpp"

namespace hashline {

/// Whose work the difference between HEAD and another view is.
struct Credit {
  bool has_edits = false;
  /// Whether the user changed the text or the path too, or a mode.
  bool has_other_changes = false;
  bool has_other_mode = false;
  /// The view's new lines, by who wrote them.
  LineSet by_edits;
  LineSet by_others;
};

Credit credit_in(const Weave& weave, View view);

/// What the edits in `view` make of HEAD without the user's changes. Nothing where that is no
/// change, or the user added the file.
std::optional<Transition> edits_alone(Weave weave, View view);

}  // namespace hashline
