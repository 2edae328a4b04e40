#pragma once

#include <vector>

#include "../lexer.hpp"

namespace hashline::syntax {

/// A logical line of Python.
struct Statement {
  std::size_t at = 0;
  std::string_view indentation;
  /// Its first word, or `@`.
  std::string_view keyword;
  /// The word that follows that one directly, if any does.
  std::string_view second;
  /// Whether it has a colon outside brackets.
  bool has_colon = false;
  /// The last byte of its code.
  char last = 0;
};

/// Holds statements to Python's rules of indentation.
class Suites {
 public:
  void add(const Statement& statement);
  std::vector<Fault> faults() &&;

 private:
  struct Level {
    std::string_view indentation;
    /// The latest statement at this level.
    Statement latest;
  };

  void enter_level_of(const Statement& statement);
  /// `next` is the keyword of what follows `previous` at its level, if anything does.
  void check_sequence(const Statement& previous, std::string_view next);
  void check_alone(const Statement& statement);

  std::vector<Level> levels_{1};
  std::vector<Fault> faults_;
};

}  // namespace hashline::syntax
