#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <optional>
#include <vector>

#include "hashline/git/grep.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/rows.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

struct FoundFile {
  FileHits found;
  /// Nothing for a file that is not to be read ahead.
  std::optional<ConfinedPath> file;
  /// As it was read ahead, with what its rows need worked out. Null where it was not.
  VersionPtr version;
};

/// Reads the files of a long search on other threads, and gives them in the search's order. A file
/// that is large, or anything but UTF-8 text, is left to the caller.
class ReadAhead {
 public:
  /// Gives nothing at the end, however often it is asked.
  using Source = std::function<std::optional<FoundFile>()>;

  ReadAhead(const Repository& repository, RowFormat format, Source source)
      : repository_(repository), format_(format), source_(std::move(source)) {}
  ReadAhead(const ReadAhead&) = delete;
  ReadAhead& operator=(const ReadAhead&) = delete;
  ~ReadAhead();

  std::optional<FoundFile> next();

 private:
  struct Slot {
    FoundFile content;
    bool done = false;
  };
  using Held = std::unique_lock<std::mutex>;

  void refill();
  void work();
  bool read_one(Held& lock);

  const Repository& repository_;
  RowFormat format_;
  Source source_;
  std::size_t given_ = 0;

  std::mutex mutex_;
  std::condition_variable can_work_;
  std::condition_variable one_done_;
  /// Only the caller's thread adds and removes slots. The first `claimed_` are read or being read.
  std::deque<Slot> window_;
  std::size_t claimed_ = 0;
  std::size_t bytes_held_ = 0;
  bool ending_ = false;
  std::vector<std::future<void>> workers_;  // Last, so that they end before the rest goes.
};

}  // namespace hashline
