#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/os/fd.hpp"
#include "hashline/store/index_swap.hpp"
#include "hashline/store/state_dir.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

/// One path's part in a transaction.
struct FileWrite {
  RepoPath path;
  /// What the file must still hold; null when it must not exist.
  VersionPtr before;
  /// Null to remove the file.
  VersionPtr after;
  /// For a new file, the one whose mode and owner it takes, if any.
  std::optional<RepoPath> like;
  /// For a new file that is like no other; the umask applies.
  std::uint32_t permissions = 0666;
  /// For a file that takes another's mode: whether to make that executable, or not executable.
  std::optional<bool> executable;
};

/// Bytes to add to the end of one of our own files, which may be new.
struct Append {
  std::string path;
  std::string bytes;
};

struct Transaction {
  std::vector<FileWrite> files;
  std::optional<IndexSwap> index;
  /// Whole frames for the journal.
  std::string records;
  std::vector<Append> appends;
};

/// Thrown when someone else changed the index first. Starting over may well succeed.
class IndexChanged : public Error {
 public:
  IndexChanged() : Error(Code::busy, "another git command keeps changing the index", "try again") {}
};

/// Changes the files, the index and our records: all of them or, when it throws, none. Each file
/// is synced, checked once more and renamed into place, so readers see only whole versions. The
/// caller holds the worktree's lock.
///
/// Freeing a replaced file's blocks is slow, and happens only once the result is closed. A caller
/// can answer first.
Fd commit_transaction(const Repository& repository, const StateDir& state,
                      const Transaction& transaction);

/// Settles a transaction whose process was killed, and keeps any change made to its files since.
/// It is rolled back, unless it was complete or someone has built on a part of it. The caller holds
/// the worktree's lock.
void recover_transaction(const Repository& repository, const StateDir& state);

}  // namespace hashline
