#pragma once

#include <memory>
#include <string>
#include <vector>

#include "hashline/record/edit_record.hpp"
#include "hashline/store/state_dir.hpp"

namespace hashline {

/// The append-only record of a worktree's edits: one frame for each, in segments of which the
/// oldest are dropped. Appending never reads it. A cut or damaged frame costs that edit alone.
/// Writers hold the worktree's lock.
class Journal {
 public:
  explicit Journal(const StateDir& state) : state_(state) {}

  /// Makes room for the next edit, and returns where it will start, for `truncate`.
  std::uint64_t prepare() const;
  void append(const EditRecord& edit) const;
  bool reaches_past(std::uint64_t size) const;
  /// Takes back what was appended since `prepare`.
  void truncate(std::uint64_t size) const;

  /// Reads from the newest edit to the oldest, a segment at a time. A copy goes on by itself, but
  /// shares the one read of the open segment, so it knows no later edit than the original.
  class Reader {
   public:
    explicit Reader(const Journal& journal) : state_(journal.state_) {}

    /// Null at the end.
    EditPtr next();
    /// The next edit that touches one of `paths`.
    EditPtr next(const PathSet& paths) { return pass_to(paths) ? unpack() : nullptr; }
    /// Passes edits up to that one, without unpacking it. False at the end.
    bool pass_to(const PathSet& paths);
    /// Passes one edit without unpacking it. Its head is valid until the reader goes on.
    std::optional<EditHead> skim();
    /// The edit that was passed last.
    EditPtr unpack() const;
    /// How many edits were returned or passed so far.
    std::size_t count() const { return count_; }
    /// How many damaged stretches were passed so far.
    std::size_t damaged() const { return damaged_; }

   private:
    struct Segment;
    using SegmentPtr = std::shared_ptr<const Segment>;

    bool advance();
    bool load_older_segment();

    const StateDir& state_;
    std::shared_ptr<SegmentPtr> open_ = std::make_shared<SegmentPtr>();
    std::optional<std::vector<std::uint64_t>> older_;
    SegmentPtr segment_;
    /// How many of its edits are still to come.
    std::size_t left_ = 0;
    std::string_view current_;
    std::size_t count_ = 0;
    std::size_t damaged_ = 0;
  };

 private:
  const StateDir& state_;
};

}  // namespace hashline
