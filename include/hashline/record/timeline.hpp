#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "hashline/diff/carry.hpp"
#include "hashline/record/edit_record.hpp"
#include "hashline/record/tree.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/line_set.hpp"

namespace hashline {

/// An edit cannot be carried apart from other changes.
class Inseparable : public Error {
 public:
  /// `problem` completes "edit ID to PATH".
  Inseparable(EditId id, const RepoPath& path, std::string_view problem);

  EditId edit;
  /// What the message says after naming the edit.
  std::string predicate;
};

/// Relates recorded edits to two trees as they stand now, such as the working tree and HEAD.
///
/// Edits are peeled off the first tree, the source, from newest to oldest. One that no longer
/// fits is passed over. What is left is an exact chain of versions, with every outside change
/// pushed to its start. The edits that the second tree, the target, holds too are peeled off that
/// as well. The target can then be built up again with more edits or fewer, and every line map on
/// the way comes from the edits themselves, but for one diff where the two part ways.
///
/// Call `add_older` until done, then `finish`, then any of the const members.
class Timeline {
 public:
  /// The text of a recorded version, or null when it is gone.
  using TextFinder = std::function<TextPtr(const RepoPath&, const ObjectId&)>;

  /// An edit that was reworked in one place is superseded in all. But as evidence of how a change
  /// was made, each of its splices counts alone.
  enum class Fit { whole_edits, single_splices };

  Timeline(Tree source, Tree target, TextFinder find_text, Fit fit);

  /// Where both trees agree on a file, older edits to it cannot be pending. One that was just made
  /// is always peeled, and not looked for in the target.
  enum class Peel { where_trees_differ, always, just_made };
  /// Takes in the edit's changes to `paths`, to which it adds both ends of a move.
  void add_older(const EditPtr& edit, PathSet& paths, Peel peel);
  /// Whether the trees agree on `path` with the edits so far peeled off.
  bool agree_on(const RepoPath& path);
  bool agree_on_mode(const RepoPath& path);
  void finish();

  enum class Standing {
    unseen,       ///< Not peeled, since the trees agreed.
    superseded,   ///< Not in the source.
    cancelled,    ///< In the source alone, and undone, or the undo of such an edit.
    source_only,  ///< In the source, and not wholly in the target.
    in_both,
  };
  Standing standing(EditId edit, std::size_t file) const;
  /// Whether some file of the edit is in both trees.
  bool in_both(EditId edit) const;
  /// The edits with a file that is in the source only.
  EditSet source_only() const;

  /// The target with edits added and dropped.
  struct Variant {
    EditSet added;
    EditSet dropped;
  };
  /// How `to` differs from `from`. Throws `Inseparable`.
  std::vector<Transition> compare(const Variant& from, const Variant& to) const;

  /// Adds `edits` to the target one by one, oldest first, and reports what each does to it.
  using Visitor = std::function<void(const EditRecord&, const std::vector<Transition>&)>;
  void add_each(const EditSet& edits, const Visitor& visit) const;

  /// What the edits in the source alone did to the source itself.
  std::vector<Transition> source_only_changes() const;

  /// The changes that were passed over because their splices do not give their recorded result.
  const std::vector<std::pair<EditId, RepoPath>>& unsound() const { return unsound_; }

  /// The lines of the source that edits in the source alone wrote, by file.
  std::map<RepoPath, LineSet> written_lines() const;

  /// One file of one edit, as it fits into the chain.
  struct Step {
    EditPtr edit;
    std::size_t file = 0;
    /// On the source's chain.
    std::vector<Splice> splices;
    /// The version that the edit was made on, where outside changes set the chain apart from it.
    TextPtr recorded_before;
    /// For a new file, the lines that someone has added around the recorded ones.
    TextPtr source_extra;
    /// For a new file, whether it is executable by now.
    bool executable = false;

    /// Whether the target has the file where this step leaves it.
    bool shape_in_target = false;
    std::vector<bool> in_target;
    /// The part that is in the target, on the target's own chain; a hunk for each `in_target`.
    std::vector<Splice> target_splices;
    std::vector<Hunk> target_hunks;
    TextPtr target_extra;

    /// The index of the step that this one undoes, or that undoes it.
    std::optional<std::size_t> partner;
    bool known_source_only = false;
    /// Whether it was found in the target by blob ID, and not by a diff.
    bool certain = false;

    const FileChange& change() const { return edit->files[file]; }
    bool wholly_in_target() const;
    /// Whether its splices are the recorded ones, one for one, wherever they now stand.
    bool has_recorded_shape() const;
  };

 private:
  class Replay;

  /// What became of one file of an edit that was taken in.
  struct Fate {
    bool tried = false;
    /// Nothing when it did not fit.
    std::optional<std::size_t> step;
  };

  std::span<const Fate> fates_of(EditId edit) const;
  bool agree_for(const FileChange& change);
  TextPtr proven_text_after(const FileChange& change);
  bool peel_from_source(Step& step);
  void note_agreement(const RepoPath& path);
  void peel_target();
  std::size_t unexplained_lines(const RepoPath& path);
  void drop_false_finds();
  void pair_undos();
  bool is_cancelled(const Step& step) const;

  TextFinder find_text_;
  Fit fit_;
  TreeOverlay source_now_;
  TreeOverlay target_now_;
  TreeOverlay source_start_;
  TreeOverlay target_start_;

  /// Newest first.
  std::vector<Step> steps_;
  ByEdit<std::vector<Fate>> fates_;
  EditSet undone_;
  /// By path, the recorded version before the change last taken in.
  std::map<RepoPath, std::pair<ObjectId, TextPtr>> recorded_;
  /// By path, the steps peeled while the trees differed.
  std::map<RepoPath, std::vector<std::size_t>> undecided_;
  PathSet agreed_;
  std::vector<std::pair<EditId, RepoPath>> unsound_;
};

}  // namespace hashline
