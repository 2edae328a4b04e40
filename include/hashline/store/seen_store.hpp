#pragma once

#include <array>
#include <map>
#include <string>

#include "hashline/patch/seen_lines.hpp"
#include "hashline/store/state_dir.hpp"

namespace hashline {

/// What one agent has been shown of each file. It is bounded: the files least recently touched
/// are forgotten. Callers hold the worktree's lock from `of` to `save` or `discard`.
class SeenStore {
 public:
  /// Kept in the worktree, under the agent's name.
  SeenStore(const StateDir& state, std::string agent) : state_(&state), agent_(std::move(agent)) {}
  /// Kept in this process alone.
  SeenStore() = default;

  SeenLines& of(const RepoPath& path);
  /// Stores what was taken through `of`. Forgetting is safe, so a failure to store is no error.
  void save();
  void discard() { open_.clear(); }

 private:
  // Many records share one file, since a search may show thousands of files at once.
  static constexpr std::size_t kBuckets = 64;
  struct Packed {
    std::uint64_t key = 0;
    bool worked_on = false;
    std::string_view bytes;
  };
  struct Bucket {
    std::string stored;
    /// The records in `stored`, most recently touched first.
    std::vector<Packed> packed;
    std::map<std::uint64_t, SeenLines> records;
  };

  std::string load(std::size_t number) const;
  void store(std::size_t number, std::string bytes);

  const StateDir* state_ = nullptr;
  std::string agent_;
  std::map<std::size_t, Bucket> open_;
  std::array<std::string, kBuckets> in_process_;
};

}  // namespace hashline
