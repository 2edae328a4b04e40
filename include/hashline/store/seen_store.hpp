#pragma once

#include <array>
#include <map>
#include <string>

#include "hashline/patch/seen_lines.hpp"
#include "hashline/store/state_dir.hpp"

namespace hashline {

/// What each reader has been shown of each file. It is bounded: the files least recently touched
/// are forgotten. Callers hold the worktree's lock from `of` to `save` or `discard`.
class SeenStore {
 public:
  enum class Kept { on_disk, in_process };

  explicit SeenStore(const StateDir& state) : state_(&state) {}

  /// Chooses whose records `of` gives, and from where. Not between `of` and `save`.
  void switch_to(std::string reader, Kept kept);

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

  const StateDir* state_;
  std::string reader_;
  Kept kept_ = Kept::in_process;
  std::map<std::size_t, Bucket> open_;
  std::array<std::string, kBuckets> in_process_;
};

}  // namespace hashline
