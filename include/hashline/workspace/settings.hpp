#pragma once

#include <cstdint>
#include <string>

#include "hashline/git/config.hpp"
#include "hashline/patch/guards.hpp"
#include "hashline/workspace/identity.hpp"

namespace hashline {

/// The defaults that `hashline.*` in git config gives, for flags to override.
struct Settings {
  RowFormat format = RowFormat::hash;
  SyntaxPolicy syntax = SyntaxPolicy::warn;
  bool stage = false;
  bool commit = false;
  bool three_way = false;
  bool strict = false;
  /// How long closed edits are kept, and how many bytes of them.
  std::uint64_t keep_days = 90;
  std::uint64_t keep_size = std::uint64_t{256} << 20;
  /// Who the caller is, for the edits that it makes.
  Origin origin;
  /// See `Identity`.
  std::string thread;
  /// The most bytes in one answer. Only the server has a limit.
  std::size_t page_size = SIZE_MAX;

  /// Throws a fatal error for a value that means nothing.
  static Settings from(const Config& config);
  void set_caller(Identity caller);
};

std::optional<SyntaxPolicy> parse_syntax_policy(std::string_view name);

}  // namespace hashline
