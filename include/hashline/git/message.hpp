#pragma once

#include <string>
#include <string_view>

#include "hashline/git/repository.hpp"

namespace hashline {

/// What git will do with a commit's message after the hooks. By default, it only tidies white
/// space.
struct MessageCleanup {
  /// Starts the comments that git has written, and the scissors line. Empty for the configured
  /// mark.
  std::string mark;
  bool strips_comments = false;
  /// git calls the commit off if nothing but sign-offs has been added to this text.
  std::string blank_form;
};

/// For a `commit-msg` hook: the cleanup of the `git commit` that runs it.
MessageCleanup cleanup_for_hook(const Repository& repository, std::string_view message);

/// `message` with `trailers`, which are whole lines, placed so that git keeps them and sees them
/// together with all those that it saw before. A message that git would refuse stays as it is.
std::string append_trailers(const Repository& repository, std::string_view message,
                            std::string_view trailers, const MessageCleanup& cleanup = {});

}  // namespace hashline
