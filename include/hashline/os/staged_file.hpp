#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/os/fd.hpp"

#include "hashline/os/fd.hpp"

namespace hashline {

/// Whether `folder` would get another mode, owner or access list if it were made anew.
bool has_own_permissions(const std::string& folder);

/// New content on its way to the disk, in the file `staged`, which is to become `destination`.
class StagedFile {
 public:
  /// It takes the mode, owner and extended attributes of the file `like`; where that is empty, it
  /// is made like any new file with `permissions`. `executable` changes the mode taken.
  StagedFile(const std::string& staged, std::string destination, std::string_view bytes,
             const std::string& like, std::uint32_t permissions, std::optional<bool> executable);

  /// Waits until the disk has it. Only then may it be renamed into place.
  void sync() const;

 private:
  std::string destination_;
  Fd file_;
};

}  // namespace hashline
