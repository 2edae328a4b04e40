#pragma once

#include "hashline/git/repository.hpp"

namespace hashline {

struct Discovery {
  Layout layout;
  Config config;
};

/// Asks git which worktree the folder `start` is in. `environment` changes what git inherits.
/// Throws a fatal error in git's words outside a worktree.
Discovery ask_git_about(const std::string& start, const Arguments& environment);

/// Starts the listing that a `Config` is made of.
Process ask_for_config(const std::string& start, Arguments environment);

}  // namespace hashline
