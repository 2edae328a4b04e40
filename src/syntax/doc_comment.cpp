#include "doc_comment.hpp"

#include <algorithm>
#include <utility>

#include "hashline/text/strings.hpp"

namespace hashline::syntax {
namespace {

/// Whether a comment speaks of its file, of a group, of what precedes it, or to a tool.
bool is_about_other_code(std::string_view comment) {
  constexpr std::string_view kSigns[] = {"@file",
                                         "\\file",
                                         "@license",
                                         "@module",
                                         "@packageDocumentation",
                                         "@typedef",
                                         "@callback",
                                         "@defgroup",
                                         "@addtogroup",
                                         "@name ",
                                         "@{\n",
                                         "@{\r",
                                         "@{ ",
                                         "@{*",
                                         "@}",
                                         "Copyright",
                                         "SPDX-License",
                                         "frozen_string_literal:",
                                         "coding:"};
  return comment.starts_with("#!") || comment.ends_with("@{") ||
         comment.substr(0, 4).ends_with('<') ||
         std::ranges::any_of(
             kSigns, [&](std::string_view sign) { return comment.find(sign) != comment.npos; });
}

/// Whether a comment starts with one of the language's marks. A longer run of them is a ruler.
bool is_marked(const Language& language, std::string_view comment) {
  // LDoc's long form starts as any long comment of Lua's does.
  if (comment.starts_with("--[[--")) return true;
  return language.doc_marks.has(comment.substr(0, 3)) &&
         comment.substr(3, 1) != comment.substr(2, 1) && comment != "/**/";
}

/// Whether any comment above `head` documents it, as in Go. Ruby's `private def` counts as `def`.
bool takes_plain_comments(const Source& source, std::size_t head) {
  if (Words("private protected public private_class_method module_function")
          .has(source.word_at(head))) {
    head = source.skip(head + source.word_at(head).size(), kBlanks);
  }
  return std::ranges::any_of(source.path_at(head), [&](const Node& node) {
    return node.begin() == head && source.language.documented.has(node.kind());
  });
}

/// Whether the code at `head` only acts, so that it has nothing to document.
bool defines_nothing(const Source& source, std::size_t head) {
  const Literal* literal = source.survey.layout ? source.survey.layout->literal_at(head) : nullptr;
  if (literal != nullptr && literal->kind == Literal::Kind::directive) {
    // In C#, an `#if` may hold a definition's attributes.
    return !Words("define if").has(source.word_at(source.skip(head, "# \t")));
  }
  if (source.language.has_macros) {
    const CStatement* statement = source.survey.statements.named_on(source.lines.line_at(head));
    return statement != nullptr && statement->is_in_function;
  }
  const std::vector<Node> path = source.path_at(head);
  const auto statement = std::ranges::find_if(path, [&](const Node& node) {
    return node.begin() == head && node.kind().ends_with("_statement");
  });
  return statement != path.end() && std::none_of(statement, path.end(), [&](const Node& node) {
           return source.language.definitions.has(node.kind()) ||
                  source.language.bindings.has(node.kind());
         });
}

/// The comment that ends the last text before `position`, if it has its lines to itself.
std::optional<ByteRange> comment_above(const Source& source, std::size_t position) {
  const std::size_t end = source.trim(position);
  const std::optional<ByteRange> comment =
      end > source.lines.offset(0) ? source.comment_at(end - 1) : std::nullopt;
  if (!comment || source.text_start(source.lines.line_at(comment->begin)) != comment->begin)
    return {};
  return ByteRange{comment->begin, end};
}

}  // namespace

std::size_t before_doc_comment(const Source& source, std::size_t top, std::size_t head) {
  const Language& language = source.language;
  const bool takes_any = !language.documented.empty() && takes_plain_comments(source, head);
  // What stands above these introduces the file.
  constexpr Words kOpeningWords = "package import declare using";
  const bool opens_file =
      kOpeningWords.has(source.word_at(head)) && source.code_until(top) == source.lines.offset(0);
  if (!takes_any && (language.doc_marks.empty() || opens_file)) return top;

  if (!language.doc_is_attribute && defines_nothing(source, head)) return top;

  std::size_t start = top;
  std::size_t next = top;
  while (const std::optional<ByteRange> comment = comment_above(source, next)) {
    const std::size_t below = std::exchange(next, comment->begin);
    const std::string_view text =
        source.lines.bytes().substr(comment->begin, comment->end - comment->begin);
    const bool is_doc = takes_any || is_marked(language, text);
    if (language.doc_is_attribute) {
      if (is_doc) start = comment->begin;
      continue;
    }
    if (source.lines.line_at(comment->end - 1) + 1 < source.lines.line_at(below)) break;
    const bool is_block = text.starts_with("/*") && !takes_any;
    // Lua marks only the first line of a doc comment.
    if (start < top && (is_block || (!is_doc && !text.starts_with("--")))) break;
    if (is_about_other_code(text)) return text.starts_with('#') || is_block ? start : top;
    if (is_doc) start = comment->begin;
    if (is_doc && is_block) break;
  }
  return start;
}

}  // namespace hashline::syntax
