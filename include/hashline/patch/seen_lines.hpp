#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/line_set.hpp"
#include "hashline/text/rows.hpp"
#include "hashline/text/splice.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

/// Those of `rows` that are shown in full where rows are clipped at `longest_row` bytes.
LineSet unclipped(const Lines& lines, const LineSet& rows, std::size_t longest_row);

/// An anchor that was shown, and that the agent's own edits have since parted from its line.
struct Displaced {
  Anchor anchor;
  /// Where that line is now, or where it stood.
  std::size_t line = 0;
  bool gone = false;
  /// Whether some later version gave the anchor to another line.
  bool contested = false;

  std::optional<std::size_t> intact_line() const {
    return gone ? std::nullopt : std::optional(line);
  }
};

/// A version whose header was shown.
struct ShownVersion {
  ObjectId id;
  /// The lines whose text was shown in full, or that the agent wrote.
  LineSet known;
};

/// Versions that differ only by the agent's own edits. Lines are those of the last.
struct Epoch {
  /// The most recent ones, oldest first; never empty.
  std::vector<ShownVersion> versions;
  /// The lines whose anchor was shown on them.
  LineSet seen;
  /// Sorted by anchor.
  std::vector<Displaced> displaced;
  /// Whether displaced anchors were dropped to bound the record.
  bool incomplete = false;

  /// Whether it holds no line that someone else wrote, unseen, after the file was first shown.
  bool is_start = false;
  /// Whether the agent named it by a tag that it had from elsewhere, as a script does. There is
  /// then no telling what it has seen.
  bool from_elsewhere = false;

  const ObjectId& version() const { return versions.back().id; }
  /// The latest one with this ID, or null.
  const ShownVersion* find_version(const ObjectId& id) const;
  const Displaced* find_displaced(Anchor anchor) const;
};

/// What one agent has been shown of one file since it last read all of it.
class SeenLines {
 public:
  /// Rows shown as an aside, by a refusal or an undo, never license an untagged request.
  /// Only reads add up to a whole read.
  enum class Occasion { read, search, edit, aside };

  /// For a file that the agent has just made.
  static SeenLines of_new_file(const Version& version);

  /// Notes that the agent saw the header of `version`, and `rows` of it in `format`, clipped at
  /// `longest_row` bytes.
  void show(const Version& version, const LineSet& rows, RowFormat format, Occasion occasion,
            std::size_t longest_row = SIZE_MAX);

  /// Notes that the agent named `version` by a tag that it was never shown.
  void name_from_elsewhere(const Version& version);
  /// Notes that the agent itself turned `before` into `after`.
  void edit(const Version& before, const Version& after, std::span<const Hunk> hunks);

  /// Notes that the agent moved the file of `other` to this record's path.
  void take_over(const SeenLines& other);

  /// Oldest first. Each change from outside starts a new one.
  const std::vector<Epoch>& epochs() const { return epochs_; }
  /// Whether epochs were dropped to bound the record.
  bool incomplete() const { return dropped_.has_value(); }
  /// Of those, the first, without its anchors.
  const std::optional<Epoch>& dropped() const { return dropped_; }

  /// The version last shown, unless only asides have shown any.
  std::optional<ObjectId> last_version() const;
  bool changed_from_outside() const { return epochs_.size() > 1; }
  /// Whether `id` is what the agent's own last edit gave.
  bool last_wrote(const ObjectId& id) const;
  /// The distinct versions shown that `tag` names, oldest first.
  std::vector<ObjectId> versions_named(const Tag& tag) const;
  /// Whether this record tells what the agent has seen of the version that `tag` names, or else of
  /// the last one.
  bool accounts_for(const std::optional<Tag>& tag) const;
  /// Whether the agent has read, searched or made the file, as a script need not.
  bool was_read() const { return was_read_; }
  /// Whether the file was read or edited, and not just met in a search.
  bool is_worked_on() const { return worked_on_; }
  /// Whether the number of `line` means the same line in every version shown.
  bool is_steady(std::size_t line) const { return steady_.contains(line); }
  /// Whether rows were shown with a number and no anchor.
  bool saw_bare_numbers() const { return saw_bare_numbers_; }

  /// The line that a displaced anchor was shown on, or the place where that line stood.
  std::optional<std::size_t> last_place_of(Anchor anchor) const;

  /// The version that an untagged request, given by its digest, meant when it was refused as stale.
  /// It holds only until something other than that refusal is shown.
  void note_meaning(std::uint64_t request, const ObjectId& version);
  std::optional<ObjectId> meaning_of(std::uint64_t request) const;

  std::string pack() const;
  static SeenLines unpack(std::string_view bytes);

 private:
  Epoch& enter(const Version& version);
  Epoch& add(Epoch epoch);

  std::vector<Epoch> epochs_;
  LineSet steady_;
  /// The lines of the last version that reads have covered; all of them make a whole read.
  LineSet read_;
  std::optional<Epoch> dropped_;
  bool was_read_ = false;
  bool only_asides_ = true;
  bool worked_on_ = false;
  bool meaning_is_new_ = false;
  std::optional<std::pair<std::uint64_t, ObjectId>> meaning_;
  bool saw_bare_numbers_ = false;
};

}  // namespace hashline
