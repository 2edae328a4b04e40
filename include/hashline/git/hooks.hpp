#pragma once

#include <string>
#include <vector>

#include "hashline/git/repository.hpp"

namespace hashline {

/// A hook that is set in git's configuration, as `hook.NAME.command`. Older gits ignore these.
struct ConfiguredHook {
  std::string name;
  std::string command;
  std::vector<std::string> events;
  /// Where the command is set, as `git config --show-origin` names it.
  std::string origin;
};

/// Those that are enabled, in the order in which git runs them.
std::vector<ConfiguredHook> configured_hooks(const Config& config);

/// Whether a hook file or a configured hook is set for `event`.
bool has_hook(const Repository& repository, const std::string& event);

/// Settings under which git runs no hook of either kind.
ConfigOverrides without_hooks(const Repository& repository);

}  // namespace hashline
