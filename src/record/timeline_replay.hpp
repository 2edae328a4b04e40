#pragma once

#include <set>
#include <unordered_set>

#include "hashline/record/timeline.hpp"
#include "line_identity.hpp"

namespace hashline {

/// One file on its way along the chain.
struct Track {
  FileState state;
  LineIds ids;
  /// Stays with the file through moves.
  std::uint32_t lineage = 0;
  /// Whether the file is still on the target's own chain, where its steps need no carrying.
  bool on_own_chain = true;
  bool dropped_other_changes = false;
  /// On the source: whether its lines have the numbers of their counterparts in the target.
  bool aligned = false;
};

using Tracks = std::map<RepoPath, Track>;

/// Leaves `track`, which has the text after the change, where the change puts it.
void settle(Tracks& tracks, const FileChange& change, Track track);

/// Plays the steps from oldest to newest on the source, and on variants of the target beside it.
class Timeline::Replay {
 public:
  Replay(const Timeline& timeline, std::vector<Variant> variants);

  /// Returns the numbers of the lines that the step wrote.
  LineIds play(std::size_t index);

  const Tracks& source() const { return source_; }
  const Tracks& variant(std::size_t number) const { return runs_[number].tracks; }

  /// How the files of `to` differ from the same paths in `from`.
  std::vector<Transition> transitions(const Tracks& from, const Tracks& to);

 private:
  struct Run {
    Variant variant;
    Tracks tracks;
    std::set<std::size_t> skipped;
  };
  /// A step as it went on the source.
  struct Played {
    const Track& before;
    const Track& after;
    const LineIds& written;
  };

  bool sets_trees_apart(const Step& step) const;

  /// The one diff between the trees is taken as late as possible. Older steps, which both have,
  /// may have been peeled off different twins, and would make it surer than the bytes allow.
  void align_at(const RepoPath& path);

  /// A step that was not found in the target may be there after all, if it would not fit into it
  /// either, or if the source is no closer to the target without it. Unless the step is needed, the
  /// trees are then better aligned past it.
  bool is_in_doubt(const Step& step, const Track& before, const Track& after);

  Track new_track(FileState state);

  Track new_file(const Step& step, const TextPtr& extra);

  /// An undo brings back the very lines that its edit removed.
  LineIds written_ids(std::size_t index, const Track& before);

  /// An edit and its undo that would both have to be carried are left out together.
  bool cancels_out(Run& run, std::size_t index, const Track& track) const;

  void play_in(Run& run, std::size_t index, const Played& played);

  void splice(Track& track, const Step& step, const std::vector<bool>& wanted,
              const Played& played);

  Carried carry_wanted(const Track& track, const Step& step, const std::vector<bool>& wanted,
                       const Played& played);

  /// A formatter may have changed both lines around an insertion, and left nothing to place it by.
  bool lies_amid_outside_changes(LineSpan gap, const Track& source, const LineMap& map) const;

  const Timeline& timeline_;
  LineIdentities identities_;
  /// The lines that steps have written since the trees were aligned.
  std::unordered_set<std::uint32_t> written_;
  std::uint32_t lineages_ = 0;
  Tracks source_;
  std::vector<Run> runs_;
  /// By undone step, the lines that it removed.
  std::map<std::size_t, LineIds> removed_;
};

}  // namespace hashline
