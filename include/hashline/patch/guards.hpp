#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/patch/echo_guard.hpp"
#include "hashline/patch/resolve.hpp"

// The checks of an edit's structure. `--force` overrides them.

namespace hashline {

/// What a new syntax error does to an edit that is not a block edit.
enum class SyntaxPolicy { warn, refuse, off };

struct Warning {
  Code code = Code::syntax;
  /// In the new version, counted from 0.
  std::size_t line = 0;
  std::string message;
};

/// One file's edits, made in memory.
struct Attempt {
  std::span<const Edit> edits;
  std::span<const ResolvedEdit> resolved;
  const Lines& before;
  const Lines& after;
  std::span<const Splice> splices;
};

struct Verdict {
  std::vector<Warning> warnings;
  /// The parse of the new text, where one was made.
  std::optional<SyntaxTree> tree;
};

enum class Guarding { on, forced };

/// Looks for doubled boundaries and new syntax errors. Throws `EditError`, or `Error` where the
/// attempt has no edits; what is forced only warns.
Verdict check_structure(const Attempt& attempt, FileSyntax& syntax, SyntaxPolicy policy,
                        Guarding guarding);

}  // namespace hashline
