#pragma once

#include <array>
#include <string>

#include "hashline/git/repository.hpp"

// git takes the index that it is given for the only one. Under a private index, whatever only the
// real index holds looks like garbage to it.

namespace hashline {

/// The hooks that may run, and change the index, before a commit's message is settled.
inline constexpr std::array kEarlyHooks{"pre-commit", "prepare-commit-msg", "post-index-change"};

/// The environment for a git that works on `index_file`, under which neither it nor a process that
/// it starts does any maintenance. `overrides` apply as well.
Arguments private_index_environment(const std::string& index_file, ConfigOverrides overrides = {});

/// Runs the hooks of a commit on a private index as git runs those of `git commit PATH`: the ones
/// that prepare the commit see that index, and the ones that follow it see the real one.
///
/// git would give all of them the private index. So where a hook follows the commit, each hook is
/// started through a line of shell that sets its environment.
class HookRelay {
 public:
  HookRelay(const Repository& repository, const std::string& index_file);
  HookRelay(const HookRelay&) = delete;
  HookRelay& operator=(const HookRelay&) = delete;
  ~HookRelay();

  /// For `git commit`.
  const ConfigOverrides& overrides() const { return overrides_; }

 private:
  std::string folder_;
  ConfigOverrides overrides_;
};

}  // namespace hashline
