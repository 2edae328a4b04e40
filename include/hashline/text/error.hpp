#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "hashline/text/format.hpp"

namespace hashline {

/// Why a command stopped. All up to `busy` are refusals, after which nothing was written.
enum class Code {
  bad_request,
  missing_tag,
  stale,
  unknown_anchor,
  unseen,
  near_miss,
  control_character,
  read_only,
  hard_link,
  overlap,
  no_block,
  echoed_anchor,
  doubled_boundary,
  syntax,
  exists,
  not_found,
  outside_worktree,
  binary,
  encoding,
  too_large,
  conflict,
  busy,
  commit_failed,
  fatal,
  usage,
};

std::string_view code_name(Code code);

/// The one error type. The message is lower case and puts the problem first; the hint says what
/// to do about it.
class Error : public std::runtime_error {
 public:
  Error(Code code, const std::string& message, std::string hint = {})
      : std::runtime_error(message), code_(code), hint_(std::move(hint)) {}

  Code code() const { return code_; }
  const std::string& hint() const { return hint_; }
  bool is_refusal() const { return code_ <= Code::busy; }

 private:
  Code code_;
  std::string hint_;
};

/// A fatal error for the system call that just failed: "cannot ACTION 'SUBJECT': REASON".
Error system_failure(std::string_view action, std::string_view subject);

}  // namespace hashline
