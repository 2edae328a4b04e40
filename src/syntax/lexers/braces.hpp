#pragma once

#include "scanner.hpp"

namespace hashline::syntax {

/// A language with C's comments, whose brackets are all that nests.
class BraceScanner : public Scanner {
 protected:
  BraceScanner(std::string_view text, Nesting comments) : Scanner(text), comments_(comments) {}

  /// At a quote, a backtick, a slash that starts no comment, `#`, `:` or a backslash.
  /// Returns whether it passed over anything.
  virtual bool special() = 0;

  void step() final {
    static constexpr Bytes kSpecial = "\"'`/#:\\()[]{}";
    if (!kSpecial.has(peek())) {
      at_ = kSpecial.next_in(text_, at_);
    } else if (sees("//")) {
      line_comment();
    } else if (sees("/*")) {
      block_comment(comments_);
    } else if (!special()) {
      bracket();
    }
  }

  /// Passes over a string or character on one line, if one starts here.
  bool plain_string() {
    if (peek() != '"' && peek() != '\'') return false;
    string(1, {.closer = text_.substr(at_, 1)});
    return true;
  }

  /// How many times `byte` stands directly before here.
  std::size_t run_before(char byte) const {
    return at_ - (text_.substr(0, at_).find_last_not_of(byte) + 1);
  }

 private:
  Nesting comments_;
};

}  // namespace hashline::syntax
