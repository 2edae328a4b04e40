#pragma once

#include <memory>
#include <string>

#include "hashline/git/objects.hpp"

namespace hashline {

/// A git process that a command is sure to need, started while git is still being asked about the
/// repository. Where that fails, so does the process, and nobody asks it. A move leaves it empty.
class HeadStart {
 public:
  static HeadStart on_objects();
  /// For a hook, to which git names the index. Elsewhere nothing is started.
  static HeadStart on_staged();

  /// These give null where nothing was started.
  std::unique_ptr<ObjectReader> take_objects() { return std::move(objects_); }
  /// `diff_index` against HEAD, unless it looked at another index than the one with this stamp.
  /// HEAD is that of the command's start, on which `git commit` insists too.
  std::unique_ptr<Process> take_staged(const Repository& repository,
                                       const std::string& index_stamp);

 private:
  std::unique_ptr<ObjectReader> objects_;
  std::unique_ptr<Process> staged_;
  std::string directory_;
  std::string index_stamp_;
};

}  // namespace hashline
