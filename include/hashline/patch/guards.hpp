#pragma once

#include <string>
#include <vector>

#include "hashline/patch/resolve.hpp"

// The checks of an edit's structure. `--force` overrides them.

namespace hashline {

/// What a proven syntax error does to an edit that is not a block edit.
enum class SyntaxPolicy { warn, refuse, off };

struct Warning {
  Code code = Code::syntax;
  /// In the new version, counted from 0.
  std::size_t line = 0;
  std::string message;
};

/// One file's edits, made in memory.
struct Attempt {
  /// The file's name after the edits.
  std::string_view path;
  std::span<const Edit> edits;
  std::span<const ResolvedEdit> resolved;
  const Lines& before;
  const Lines& after;
  std::span<const Splice> splices;
};

enum class Guarding { on, forced };

/// Looks for doubled boundaries and new syntax errors. With proof of one it throws `EditError`, or
/// `Error` where the attempt has no edits. What lacks proof, or is forced, only warns.
std::vector<Warning> check_structure(const Attempt& attempt, SyntaxPolicy policy,
                                     Guarding guarding);

}  // namespace hashline
