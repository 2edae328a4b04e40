#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/git/fd.hpp"

#include "hashline/git/fd.hpp"

namespace hashline {

/// Whether a file can be renamed from one existing folder to the other.
bool on_one_mount(const std::string& folder, const std::string& other);

/// Whether files that are made in `folder` inherit an access list from it.
bool has_default_acl(const std::string& folder);

/// Whether `folder` would get another mode, owner or access list if it were made anew.
bool has_own_permissions(const std::string& folder);

/// New content on its way to the disk, in the file `staged`, which is to become `destination`.
class StagedFile {
 public:
  /// It takes the mode, owner and extended attributes of the file `like`; where that is empty, it
  /// is made like any new file with `permissions`. `executable` changes the mode taken.
  StagedFile(const std::string& staged, std::string destination, std::string_view bytes,
             const std::string& like, mode_t permissions, std::optional<bool> executable);

  /// Waits until the disk has it. Only then may it be renamed into place.
  void sync() const;

 private:
  std::string destination_;
  Fd file_;
};

}  // namespace hashline
