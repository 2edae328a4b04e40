#pragma once

#include <unordered_map>

#include "layout.hpp"

namespace hashline::syntax {

/// A statement, declaration or `else` or `catch` clause of C or C++.
struct CStatement {
  /// The start of its attributes and `template <...>`, or else its head.
  std::size_t top = 0;
  std::size_t head = 0;
  std::size_t end = 0;
  bool is_in_function = false;
  /// Whether its brackets, its indentation and the blank lines around it fail to agree.
  bool is_doubtful = false;
  /// Whether it is only a macro, with no semicolon and no body.
  bool is_bare_macro = false;
};

/// The statements of a C or C++ file, found by punctuation and layout. The grammars know no macros,
/// so they join neighbours and cut loops in two, often without reporting an error.
struct CStatements {
  /// Each comes before those inside it and those that follow it in its scope.
  std::vector<CStatement> all;
  /// For each line that starts one, holds its name or opens its body: its index.
  std::unordered_map<std::size_t, std::size_t> named_by;

  const CStatement* named_on(std::size_t line) const {
    const auto named = named_by.find(line);
    return named == named_by.end() ? nullptr : &all[named->second];
  }
};

CStatements c_statements(const Lines& lines, const Layout& layout);

}  // namespace hashline::syntax
