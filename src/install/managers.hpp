#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "hashline/git/repository.hpp"

namespace hashline {

enum class HookName { pre_commit, commit_msg };

std::string_view name_of(HookName hook);

/// The place where the owner of a hook lets users add a command.
struct HookSlot {
  std::string owner;
  /// Absolute.
  std::string file;
  /// How to add `text` to that file.
  std::string how;
  std::string text;
  /// Whether the file runs this program for the hook already.
  bool filled = false;
};

/// The slot of husky, lefthook, pre-commit or a plain script, whichever owns the hook file at
/// `path`. Nothing when the hook is free.
std::optional<HookSlot> slot_for(const Repository& repository, HookName hook,
                                 const std::string& path);

/// The file of git's configuration that runs this program for the hook, if one does.
std::optional<std::string> configuring_file(const Repository& repository, HookName hook);

}  // namespace hashline
