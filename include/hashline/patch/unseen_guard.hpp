#pragma once

#include <span>

#include "hashline/patch/resolve.hpp"

namespace hashline {

/// Which lines of one version an agent has seen, in this version or in earlier ones. A line that
/// cannot be traced to a version that was shown counts as someone else's, and unseen.
class SeenInVersion {
 public:
  /// `version` and `shown` must outlive this object. `earlier` is asked only when what was shown
  /// of this very version does not settle a question.
  SeenInVersion(const Version& version, const SeenLines& shown, Locator::EarlierFinder earlier);

  /// Counts the lines of more than `size` bytes as seen.
  void excuse_longer_than(std::size_t size);

  /// Those of `lines` whose text the agent neither wrote nor was shown in full.
  LineSet unread(const LineSet& lines);

  /// The unread lines in `span` that someone else has added or changed since the file was first
  /// shown, and those on both sides of lines that someone else has removed from it.
  LineSet changed_unseen(LineSpan span);

  /// Of those, the ones beside removed lines.
  LineSet beside_removed(LineSpan span);

 private:
  void trace();
  void trace_from(const ShownVersion& shown, const Epoch& epoch);

  const Version& version_;
  const SeenLines& shown_;
  Locator::EarlierFinder find_earlier_;
  bool traced_ = false;
  LineSet known_;
  /// The lines that were there when the file was first shown, or that the agent wrote then.
  LineSet original_;
  /// The gaps, by the line after each, from which lines that the agent knew were removed unseen.
  LineSet emptied_;
};

// An edit never removes a line that someone else added or changed, unless the agent was shown it.
// These throw `EditError`, with all such lines as its `unseen`.
void refuse_unseen_changes(SeenInVersion& seen, std::span<const ResolvedEdit> edits);

/// A whole new text must not drop any line that the agent has not read, nor bring back one that
/// someone else has removed. `hunks` lead to it from the version of `seen`.
void refuse_unread_drops(SeenInVersion& seen, std::span<const Hunk> hunks);

}  // namespace hashline
