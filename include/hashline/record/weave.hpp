#pragma once

#include <array>

#include "hashline/record/edit_record.hpp"
#include "hashline/record/tree.hpp"

// A weave lists, in file order, every line that one file has had since its oldest open edit. A line
// knows which edit added it, which removed it, and which versions hold it. So the working tree, the
// index and HEAD are three subsets of one list, and staging, committing and undoing only set bits.
// docs/architecture.md has an example.

namespace hashline {

enum class View : std::uint8_t {
  worktree,
  index,
  head,
  /// The commit that is about to be made.
  planned,
  /// HEAD before the move that is being looked at, and otherwise the same as `head`.
  last_head,
  scratch,
};

inline View view_of(Place place) {
  return place == Place::index ? View::index : View::worktree;
}

/// Counts from 1, in the order in which the changes were made. 0 stands for the user.
using ChangeNumber = std::uint32_t;

struct WeaveLine {
  /// What a file has besides its text is kept as lines too, so that the same rules apply to it.
  enum class Kind : std::uint8_t { text, path, executable, bom, no_final_newline };
  static constexpr std::uint32_t kNever = UINT32_MAX;

  /// Without its line end.
  std::string_view text;
  /// The steps at which it came into the working tree, and left it.
  std::uint32_t born = 0;
  std::uint32_t died = kNever;
  ChangeNumber added_by = 0;
  ChangeNumber removed_by = 0;
  /// A bit for each view.
  std::uint8_t views = 0;
  std::uint8_t crlf = 0;
  Kind kind = Kind::text;
  /// The user wrote it in place of a line that `added_by` had added.
  bool reworked = false;

  static std::uint8_t bit(View view) {
    return static_cast<std::uint8_t>(1U << static_cast<unsigned>(view));
  }
  bool in(View view) const { return (views & bit(view)) != 0; }
  bool crlf_in(View view) const { return (crlf & bit(view)) != 0; }
  void set(View view, bool held) { views = held ? views | bit(view) : views & ~bit(view); }
  void set_crlf(View view, bool is) { crlf = is ? crlf | bit(view) : crlf & ~bit(view); }
  bool has_edit() const { return added_by != 0 || removed_by != 0; }
  /// A mode, a BOM or a missing final newline goes along with an edit, and never stands in its way.
  bool is_detail() const { return kind > Kind::path; }
};

/// An open edit, as one of its files knows it.
struct Part {
  /// Without its files.
  EditRecord edit;
  /// The paths of its other files; nothing where they are too many to list.
  std::optional<PathSet> siblings;
  /// Some of its lines are lost or cannot be told from the user's, so it counts as reworked.
  bool in_doubt = false;
  /// A formatter or the user has changed its lines since they were recorded.
  bool restated = false;
  /// Some of its hunks were committed, undone or disowned without the others.
  bool split = false;
};

/// One hunk of an edit, or its change of path or mode.
struct WeaveChange {
  std::size_t part = 0;
  std::uint32_t step = 0;
  /// Tells the changes of one part apart for as long as they are open.
  std::uint32_t serial = 0;
};

/// Copies are independent, and share only the bytes.
struct Weave {
  /// The lines of text, then `marks` lines of the other kinds.
  std::vector<WeaveLine> lines;
  std::size_t marks = 0;
  /// Oldest first.
  std::vector<Part> parts;
  /// By number; the first is a filler.
  std::vector<WeaveChange> changes{1};
  std::uint32_t step = 0;
  Encoding encoding;
  /// For each view up to `planned`, the `version_key` of what it stands for, or 0 if unknown.
  std::array<std::uint64_t, 4> keys{};
  /// That of the version which it started from, for as long as it has had only steps.
  std::uint64_t start_key = 0;
  std::vector<std::shared_ptr<const void>> storage;

  std::size_t text_size() const { return lines.size() - marks; }
  std::span<WeaveLine> mark_lines() { return std::span(lines).last(marks); }
  std::span<const WeaveLine> mark_lines() const { return std::span(lines).last(marks); }
  std::uint64_t& key(View view) { return keys.at(static_cast<std::size_t>(view)); }
  std::uint64_t key(View view) const { return keys.at(static_cast<std::size_t>(view)); }
  const Part& part_of(ChangeNumber change) const { return parts[changes[change].part]; }
  std::string_view keep(std::string bytes);
};

/// By change number, whether it is meant.
using Changes = std::vector<bool>;
Changes changes_of(const Weave& weave, const EditSet& edits);

/// For a view whose bits are known, but not its blob.
inline constexpr std::uint64_t kUnnamedVersion = 2;
/// Names a file's path, blob and mode at once. It is neither 0 nor `kUnnamedVersion`.
std::uint64_t version_key(const RepoPath& path, const std::optional<ObjectId>& blob,
                          bool executable);

/// `kUnnamedVersion` for a file whose ID is not known.
std::uint64_t version_key(const RepoPath& path, const FileState& file);

/// What a file has besides its lines.
struct Shape {
  /// Nothing where there is no file.
  std::optional<RepoPath> path;
  bool executable = false;
  bool bom = false;
  bool no_final_newline = false;

  static Shape of(const RepoPath& path, const FileState& file);
  /// The text of its line of this kind, if it has one.
  std::optional<std::string_view> mark(WeaveLine::Kind kind) const;
};

std::optional<RepoPath> path_in(const Weave& weave, View view);
/// Every path that the file has had, newest first.
std::vector<RepoPath> paths_of(const Weave& weave);
FileState state_in(const Weave& weave, View view);
void copy_view(Weave& weave, View from, View to);
/// Nothing where both views give the same file.
std::optional<Transition> difference(const Weave& weave, View from, View to);

/// A weave with no edit yet, whose working tree holds `file`.
Weave start_weave(const RepoPath& path, const FileState& file);

/// What one edit did to one file, with no more text than it wrote.
struct Step {
  Part part;
  std::vector<Hunk> hunks;
  /// The new lines of all the hunks, with their ends.
  std::string added;
  Shape shape;
  Encoding encoding;
  /// The `version_key` of the result.
  std::uint64_t key = 0;

  static Step of(Part part, const Transition& transition);
};

/// Makes the step in the view of its edit's place. A line that it only retypes keeps its writer.
void add_step(Weave& weave, Step step);

/// Makes these changes the user's, and drops the edits and lines that nothing needs any more.
void forget_changes(Weave& weave, const Changes& changes);

/// After a commit: makes HEAD the oldest version, and drops the lines that only older ones had.
void start_from_head(Weave& weave);

/// A weave of these changes alone, whose working tree is `view`.
Weave extract(Weave weave, View view, const Changes& changes);

/// Continues `older` with the edits of `newer`, a later weave of the same file.
void join(Weave& older, const Weave& newer);

}  // namespace hashline
