#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "hashline/record/origin.hpp"
#include "hashline/text/encoding.hpp"
#include "hashline/text/object_id.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/repo_path.hpp"
#include "hashline/text/splice.hpp"
#include "hashline/text/text.hpp"

// One entry of the journal. Its layout is in docs/formats.md.

namespace hashline {

inline constexpr std::uint64_t kJournalFormat = 2;

struct EditId {
  std::uint64_t value = 0;

  /// Sixteen hex digits.
  std::string hex() const;
  std::string abbreviated() const { return hex().substr(0, 8); }
  bool operator==(const EditId&) const = default;
  bool operator<(const EditId& other) const { return value < other.value; }
};

/// IDs are hashes already.
struct EditIdHash {
  std::size_t operator()(EditId id) const noexcept { return id.value; }
};

using EditSet = std::unordered_set<EditId, EditIdHash>;
template <typename Value>
using ByEdit = std::unordered_map<EditId, Value, EditIdHash>;

/// The lines around a splice, so that it can be shown without its file.
struct Surroundings {
  /// Where `lead` starts in the version before.
  std::size_t first_line = 0;
  std::string lead;
  std::string trail;
};

/// What one edit did to one file. The splices are on its text, the IDs of its bytes.
struct FileChange {
  /// Nothing for a new file, whose version before is the empty one.
  std::optional<RepoPath> from;
  /// Nothing for a deleted file, whose version after is the empty one.
  std::optional<RepoPath> to;
  ObjectId before;
  ObjectId after;
  Encoding encoding;
  bool executable = false;
  /// Whether the file had the other mode before.
  bool changes_mode = false;
  std::vector<Splice> splices;
  /// One for each splice.
  std::vector<Surroundings> surroundings;
  /// Tells the request that was made apart from others, even where `--3way` moved it.
  std::uint64_t request_digest = 0;

  /// For a deleted file, so that an undo does not bring a private one back readable by all.
  std::uint32_t permissions = 0;
  /// git ignores the file, so nothing of it is kept but the splices.
  bool ignored = false;
  /// Its text was erased, with all the splices.
  bool forgotten = false;

  const RepoPath& path() const { return to ? *to : *from; }
  bool is_move() const { return from && to && from != to; }
  bool touches(const PathSet& paths) const;
  void add_paths_to(PathSet& paths) const;
  /// Takes the splices back out of the version after. Null when they do not fit.
  TextPtr text_before(const Text& text_after) const;
};

enum class Place { worktree, index };

struct EditRecord {
  EditId id;
  /// Seconds since 1970.
  std::uint64_t time = 0;
  /// Puts open edits in order. It is the time in nanoseconds.
  std::uint64_t order = 0;
  Origin origin;
  std::string message;
  /// Where the edit was made.
  Place place = Place::worktree;
  /// The edits that it takes back, newest first.
  std::vector<EditId> undoes;
  std::vector<FileChange> files;

  PathSet paths() const;
};

using EditPtr = std::shared_ptr<const EditRecord>;

std::string pack_edit(const EditRecord& edit);
/// Throws a fatal error for a format that this release does not know.
EditRecord unpack_edit(std::string_view payload);
/// All of an edit but its files.
void pack_edit_summary(Packer& out, const EditRecord& edit);
EditRecord unpack_edit_summary(Unpacker& in);
/// Reads a record's format. Throws a fatal error for one that this release does not know.
std::uint64_t unpack_format(Unpacker& in);

std::vector<Surroundings> surroundings_of(const Lines& before, std::span<const Splice> splices);

/// The hunks of the change's unified diff.
std::string unified_hunks(const FileChange& change);

}  // namespace hashline
