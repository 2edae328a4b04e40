#pragma once

#include <string>
#include <string_view>

#include "hashline/git/fd.hpp"

#include "hashline/git/fd.hpp"

namespace hashline {

/// Whether a file can be renamed from one existing folder to the other.
bool on_one_mount(const std::string& folder, const std::string& other);

/// New content on its way to the disk, in the file `staged`, which is to become `destination`.
class StagedFile {
 public:
  /// It takes the mode, owner and extended attributes of the file `like`; where that is empty, it
  /// is made like any new file with `permissions`.
  StagedFile(const std::string& staged, std::string destination, std::string_view bytes,
             const std::string& like, mode_t permissions);

  /// Waits until the disk has it. Only then may it be renamed into place.
  void sync() const;

 private:
  std::string destination_;
  Fd file_;
};

}  // namespace hashline
