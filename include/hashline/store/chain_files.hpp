#pragma once

#include "hashline/git/head_log.hpp"
#include "hashline/record/weave.hpp"
#include "hashline/store/transaction.hpp"

namespace hashline {

/// Edits that a stash holds, or that git has put aside for a moment, with a weave for each file.
struct StashedEdits {
  std::vector<Weave> weaves;
  /// Nothing while it is not known to be in a stash.
  std::optional<ObjectId> stash;
};

/// The files that hold open edits: a chain for each edited file, which is a weave and then steps.
/// They change only by appends, which a transaction makes. The last weave in a file counts.
/// Callers hold the worktree's lock.
class ChainFiles {
 public:
  explicit ChainFiles(const StateDir& state) : state_(state) {}

  /// Where the chain of a file is, while that has had only one path.
  std::string file_for(const RepoPath& path) const;
  /// The chains of other files cannot be found by path, so every command reads them all.
  std::string moved_file_for(const Weave& weave) const;
  std::string stashed_file_for(const StashedEdits& edits) const;
  enum class Folder { by_path, moved, stashed };
  std::vector<std::string> files_in(Folder folder) const;

  struct Loaded {
    /// Nothing for a chain that has ended.
    std::optional<Weave> weave;
    bool had_steps = false;
  };
  static Loaded load(const std::string& file);
  static std::optional<StashedEdits> load_stashed(const std::string& file);
  /// The `version_key` of the working tree's file as the chain last saw it, without reading more.
  /// Nothing where there is no chain, and 0 where its end is damaged.
  static std::optional<std::uint64_t> tip_of(const std::string& file);

  static std::string frames_for(const Weave& weave);
  static std::string frames_for(const RepoPath& path, const FileState& base);
  static std::string frames_for(const Step& step);
  static std::string frames_for(const StashedEdits& edits);
  static std::string frames_for_end();

  /// Where HEAD was when the chains last caught up with it.
  std::optional<HeadMark> mark() const;
  Append append_for(const HeadMark& mark) const;

  /// After an append of `size` bytes that replaces all before it: gives back the room, where that
  /// pays.
  void compact(const std::string& file, std::size_t size) const;

 private:
  const StateDir& state_;
};

}  // namespace hashline
