#pragma once

#include <tree_sitter/api.h>

#include <cstdint>

#include "hashline/syntax/language.hpp"
#include "words.hpp"

namespace hashline {

/// What ends a construct that holds others.
enum class Nesting {
  kBrackets,
  /// Such as `end` and `fi`.
  kKeywords,
  /// Python: a line that is indented no deeper.
  kIndentation,
  /// YAML: the same, though a list may stand at its key's margin.
  kEntries,
  /// TOML: the next table.
  kTables,
  /// Markdown: the next heading.
  kHeadings,
  /// HTML: an end tag, which some elements may omit.
  kElements,
};

/// Apart from `files` and `doc_marks`, the sets hold the grammar's names for kinds of node.
struct Language {
  std::string_view name;
  /// Extensions in lower case, with their dot, and whole file names.
  syntax::Words files;
  const TSLanguage* (*grammar)();
  Nesting nesting = Nesting::kBrackets;
  /// Whether it has the C preprocessor.
  bool has_macros = false;
  /// Whether a dot may start a construct, as it does a selector or a designator.
  bool starts_with_dot = false;
  /// A byte of which any number make a value, to stand in for a template's tag.
  char placeholder = 'x';
  /// The most lines that the grammar can count.
  std::size_t max_lines = SIZE_MAX;

  /// The three bytes that start a doc comment.
  syntax::Words doc_marks;
  /// Whether a doc comment belongs to the next item whatever lies between them.
  bool doc_is_attribute = false;
  /// Constructs whose doc comment is any comment just above them.
  syntax::Words documented;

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
