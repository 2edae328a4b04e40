#pragma once

#include <optional>
#include <string>

#include "hashline/git/objects.hpp"

namespace hashline {

/// A git process that a command is sure to need, started while git is still being asked about the
/// repository. Where that fails, so does the process, and nobody asks it.
class HeadStart {
 public:
  HeadStart() = default;
  static HeadStart on_objects();
  /// For a hook, to which git names the index. Elsewhere nothing is started.
  static HeadStart on_staged();

  std::optional<ObjectReader> take_objects();
  /// `diff_index` against HEAD, unless it looked at another index than the one with this stamp.
  /// HEAD is that of the command's start, on which `git commit` insists too.
  std::optional<Process> take_staged(const Repository& repository, const std::string& index_stamp);

 private:
  std::optional<ObjectReader> objects_;
  std::optional<Process> staged_;
  std::string directory_;
  std::string index_stamp_;
};

}  // namespace hashline
