#pragma once

#include "hashline/record/edit_record.hpp"

// What became of edits. A fate is appended to the journal once, when it happens.

namespace hashline {

enum class EditState { pending, reworked, committed, superseded, undone, ignored };
std::string_view state_name(EditState state);

struct Fate {
  enum class Kind {
    /// A commit took the edits, or some of their hunks.
    committed,
    /// They were discarded or stashed. An edit that is not open and has no fate is superseded too.
    superseded,
    /// Later edits led their files back to HEAD.
    cancelled,
    undone,
    /// Their files are ignored. Only format 1, whose edits do not say so themselves, needs this.
    ignored,
    /// HEAD was reset to before their commit, or their undo was undone.
    reopened,
  };
  struct Edit {
    EditId id;
    /// It removed uncommitted lines of the user's, of which the journal may hold the only copy.
    bool destroyed = false;
    /// It no longer reads as it was recorded.
    bool restated = false;
  };
  /// The edits as they stood in one file.
  struct File {
    RepoPath path;
    /// The blob with the text that `weave` leaves out.
    std::optional<ObjectId> blob;
    std::string weave;
  };

  Kind kind = Kind::committed;
  std::uint64_t time = 0;
  std::vector<Edit> edits;
  std::optional<ObjectId> commit;
  /// HEAD before that commit.
  std::optional<ObjectId> parent;
  std::vector<File> files;
};

std::string pack_fate(const Fate& fate);
Fate unpack_fate(std::string_view bytes);

/// Seconds since 1970.
std::uint64_t seconds_now();

}  // namespace hashline
