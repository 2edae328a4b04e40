#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/store/index_swap.hpp"
#include "hashline/text/object_id.hpp"

namespace hashline {

/// All that it takes to finish or take back a transaction. Its layout is in docs/formats.md.
struct Intent {
  enum class Phase : char { idle = '-', preparing = 'p', replacing = 'r', done = 'd' };

  struct File {
    std::string path;
    /// Holds the new content until it is renamed into place. Empty for a removal.
    std::string staged;
    /// Holds the old content: a link made beforehand, or the removed file itself. Empty for a new
    /// file, and for a replacement after which nothing can fail.
    std::string backup;
    /// Known from `replacing` on. Nothing where there is no file.
    std::optional<ObjectId> before;
    std::optional<ObjectId> after;
  };

  Phase phase = Phase::idle;
  std::vector<File> files;
  /// Outermost first.
  std::vector<std::string> new_folders;
  std::optional<IndexSwap> index;
  /// Where the journal ended before, and whether the transaction adds to it.
  std::uint64_t journal_size = 0;
  bool has_edit = false;
  /// Our other files that it adds to, with their sizes before.
  std::vector<std::pair<std::string, std::uint64_t>> appended;
};

/// The file that holds the current intent. Where nothing can be recorded, it holds none.
class IntentFile {
 public:
  IntentFile(const Repository& repository, const StateDir& state)
      : repository_(repository), state_(state) {}

  /// Nothing when no transaction is under way.
  std::optional<Intent> load();
  /// Stores `intent` in its new phase.
  void advance(Intent& intent, Intent::Phase phase);
  /// Says that no transaction is under way, even on a full disk.
  void clear(Intent& intent);

 private:
  void write_at(std::size_t offset, std::string_view bytes);

  const Repository& repository_;
  const StateDir& state_;
  Fd file_;
  std::size_t end_ = 1;
};

}  // namespace hashline
