#include "hashline/text/error.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "hashline/text/quote.hpp"

namespace hashline {

std::string_view code_name(Code code) {
  static constexpr std::array<std::string_view, static_cast<std::size_t>(Code::usage) + 1> kNames{
      "bad_request",
      "missing_tag",
      "stale",
      "unknown_anchor",
      "unseen",
      "near_miss",
      "control_character",
      "read_only",
      "hard_link",
      "overlap",
      "no_block",
      "echoed_anchor",
      "doubled_boundary",
      "syntax",
      "exists",
      "not_found",
      "outside_worktree",
      "binary",
      "encoding",
      "too_large",
      "conflict",
      "busy",
      "commit_failed",
      "fatal",
      "usage"};
  static_assert(kNames.back() == "usage");
  return kNames.at(static_cast<std::size_t>(code));
}

Error system_failure(std::string_view action, std::string_view subject) {
  const std::string reason = std::generic_category().message(errno);
  return {Code::fatal, formatted("cannot {} {}: {}", action, in_quotes(subject), reason)};
}

}  // namespace hashline
