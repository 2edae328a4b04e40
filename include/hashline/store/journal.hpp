#pragma once

#include <functional>

#include "hashline/record/record_head.hpp"
#include "hashline/store/state_dir.hpp"

namespace hashline {

/// The append-only record of a worktree's edits and their fates: one frame for each, in segments.
/// Appending never reads it. A cut or damaged frame costs that record alone. Writers hold the
/// worktree's lock.
class Journal {
 public:
  explicit Journal(const StateDir& state) : state_(state) {}

  /// The frame to append. A large body is stored beside the journal at once, under its hash.
  std::string frame(const EditRecord& edit) const;
  std::string frame(const Fate& fate) const;

  /// Makes room for the next records, and returns where they will start, for `truncate`.
  std::uint64_t prepare() const;
  void append(std::string_view frames) const;
  bool reaches_past(std::uint64_t size) const;
  /// Takes back what was appended since `prepare`.
  void truncate(std::uint64_t size) const;

  /// Null, or nothing, where the body is lost.
  EditPtr edit(const RecordHead& head) const;
  std::optional<Fate> fate(const RecordHead& head) const;

  /// The bytes that all records take, or one, with their bodies.
  std::uint64_t size() const;
  std::uint64_t size(const RecordHead& head) const;
  /// Of the oldest record; nothing where there is none.
  std::optional<std::uint64_t> oldest_time() const;
  /// When `note_pruned` was last called, unless the journal has grown much since; otherwise 0.
  std::uint64_t pruned_at() const;
  void note_pruned() const;

  /// Gives nothing to keep a record, or else the frames to put in its place.
  using Rewriter = std::function<std::optional<std::string>(const RecordHead&)>;
  /// Goes from the newest record to the oldest, and then removes the bodies that none needs.
  void rewrite(const Rewriter& rewriter) const;

  /// Reads from the newest record to the oldest, a segment at a time.
  class Reader {
   public:
    explicit Reader(const Journal& journal) : state_(journal.state_) {}
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;

    /// Nothing at the end. The head is valid until the reader goes on.
    std::optional<RecordHead> skim();
    /// The next edit that touches one of `paths`; null at the end.
    EditPtr next(const PathSet& paths);
    /// How many damaged stretches were passed so far.
    std::size_t damaged() const { return damaged_; }

   private:
    bool load_older_segment();

    const StateDir& state_;
    bool started_ = false;
    std::optional<std::vector<std::string>> older_;
    std::string bytes_;
    /// The records of this segment that are still to come.
    std::vector<std::string_view> payloads_;
    std::size_t damaged_ = 0;
  };

 private:
  std::string frame(RecordHead head, std::string_view body) const;
  template <typename Unpack>
  auto unpack(const RecordHead& head, Unpack unpack_body) const;

  const StateDir& state_;
};

}  // namespace hashline
