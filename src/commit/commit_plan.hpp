#pragma once

#include "hashline/history/selector.hpp"
#include "hashline/record/trailer.hpp"

// What staging or committing some open edits comes to. Nothing here changes the index or HEAD.

namespace hashline {

using OpenEdits = std::vector<const OpenEdit*>;

struct CommitPlan {
  std::vector<Transition> for_index;
  std::vector<Transition> for_head;
  /// Nothing where recorded edits alone made the change.
  std::optional<std::vector<Trailer>> trailers;
};

enum class Reworked { left_out, taken };

/// The selected edits that can be taken, oldest first. Says in `notes` which are left out. Throws
/// `conflict` where that is a named one.
OpenEdits choose_edits(History& history, const Selector& selector, Reworked reworked,
                       std::vector<std::string>& notes);

/// What the choice does to the index or the planned commit. Throws `conflict`.
std::vector<Transition> carry_into(View view, History& history, const Choice& choice);

/// Plans with stored blobs. `goal` is the index, or the planned commit and the index.
CommitPlan plan_edits(History& history, const OpenEdits& edits,
                      const std::optional<Choice::Hunk>& hunk, View goal);

/// The edits' files as they stand. Lists in `notes` the lines that are no agent's.
CommitPlan plan_whole_files(History& history, const OpenEdits& edits,
                            std::vector<std::string>& notes);

EditSet ids_of(const OpenEdits& edits);
PathSet paths_of(const OpenEdits& edits);

}  // namespace hashline
