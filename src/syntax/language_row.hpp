#pragma once

#include <tree_sitter/api.h>

#include <cstdint>

#include "hashline/syntax/language.hpp"
#include "words.hpp"

namespace hashline {

/// Rules of a language that its grammar does not apply.
enum class Quirk {
  kNone,
  /// Python: the grammar accepts empty bodies and any indentation.
  kIndentation,
  /// C and C++: a macro may head a loop.
  kMacros,
  /// Markdown and HTML: all text is valid, so no edit adds an error.
  kForgiving,
};

/// How a language with braces writes its comments and literals, where a small lexer can tell.
enum class Lexis { kUnknown, kC, kGo, kJava, kRust, kTypeScript, kJsx, kJson };

/// Apart from `files` and `reserved`, the sets hold the grammar's names for kinds of node.
struct Language {
  std::string_view name;
  /// Extensions in lower case, with their dot, and whole file names.
  syntax::Words files;
  const TSLanguage* (*grammar)();
  Quirk quirk = Quirk::kNone;
  Lexis lexis = Lexis::kUnknown;
  /// The most lines that the grammar can count.
  std::size_t max_lines = SIZE_MAX;

  /// Keywords that the grammar takes for names when they start a line where they cannot stand.
  syntax::Words reserved;

  /// Never a block: chiefly lists with no bracket, which begin where their first member does.
  syntax::Words lists;
  /// Bracketed bodies. One that follows a header is a part of that header's construct.
  syntax::Words bodies;
  /// Tokens that end a header.
  syntax::Words openers = "{";
  /// Constructs that hold statements directly, so that a body among them has no header.
  syntax::Words arms;
  /// The grammar's flat form of `else if`, which takes the rest of its chain along.
  syntax::Words chained;
  /// Decorators, annotations and the like.
  syntax::Words attributes;
  /// Headings, whose block is their section.
  syntax::Words headings;

  /// Always in the outline.
  syntax::Words definitions;
  /// In the outline when they span several lines.
  syntax::Words containers;
  /// In the outline when their value is a function, or spans several lines outside any definition.
  syntax::Words bindings;
};

}  // namespace hashline
