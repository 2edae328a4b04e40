#include "doubt.hpp"

#include <algorithm>

#include "c_line_break.hpp"
#include "elements.hpp"

namespace hashline::syntax {
namespace {

constexpr Words kClauseWords = "else elif elsif elseif except catch finally rescue ensure";
constexpr Words kClosingWords = "end fi done esac until while where";
constexpr std::string_view kContinuingBytes = "{})]>.?:|&\"'`";
constexpr Words kClosers = "} ] ) end fi done esac";
constexpr Words kLabels = "labeled_statement access_specifier";
constexpr Words kCaseWords = "case default when";

bool starts_clause(const Source& source, std::size_t position) {
  return source.at(position) == '{' || kClauseWords.has(source.word_at(position));
}

/// Whether the code at `position` cannot start a construct.
bool continues(const Source& source, std::size_t position) {
  const std::string_view word = source.word_at(position);
  return kContinuingBytes.find(source.at(position)) != kContinuingBytes.npos ||
         source.lines.bytes().substr(position).starts_with("</") || kClauseWords.has(word) ||
         kClosingWords.has(word);
}

/// Whether the text at `position` may stand at the margin of a block that it is inside.
bool may_be_outdented(const Source& source, std::size_t position) {
  if (std::string_view("#\n").find(source.at(position)) != std::string_view::npos) return true;
  const std::vector<Node> path = source.path_at(position);
  const Node& token = path.back();
  const auto is_text = [&](const Node& node) {
    return node.begin() < position &&
           (node.kind_mentions("string") || node.kind_mentions("heredoc"));
  };
  return token.begin() < position || source.comment_at(position) ||
         std::ranges::any_of(path, is_text) || token.kind_mentions("heredoc") ||
         (path.size() > 1 && kLabels.has(parent_in(path).kind())) ||
         kCaseWords.has(source.word_at(position));
}

/// Whether `line` closes a construct that the code after it does not continue.
bool is_final_closer(const Source& source, std::size_t line) {
  const std::size_t start = source.text_start(line);
  const std::size_t next = source.code_from(source.skip(start + 1, ";"));
  return source.at(start) == '}' && source.lines.line_at(next) > line &&
         !starts_clause(source, next) && source.word_at(next) != "while";
}

/// Whether recovery has pulled in a line that, by its indentation, begins something else.
bool swallows_sibling(const Source& source, LineSpan span) {
  const std::size_t margin = margin_of(source.lines, span.begin);
  for (std::size_t line = span.begin + 1; line < span.end; ++line) {
    const std::size_t depth = margin_of(source.lines, line);
    const std::size_t start = source.text_start(line);
    if (depth > margin || may_be_outdented(source, start)) continue;
    if (depth < margin || !continues(source, start)) return true;
    if (line + 1 < span.end && is_final_closer(source, line)) return true;
  }
  return false;
}

/// Whether the code after the construct looks like more of it.
bool stops_short(const Source& source, const Construct& construct, LineSpan span) {
  const std::size_t next = source.code_from(source.lines.offset(span.end));
  if (next == source.size() || source.at(construct.head) == '#') return false;
  const std::size_t margin = margin_of(source.lines, span.begin);
  const std::size_t depth = source.margin_at(next);
  if (depth > margin) return !kLabels.has(construct.node.kind());
  if (depth == margin && construct.node.kind() == "block_mapping_pair") {
    return source.at(next) == '-' && source.at(next + 1) != '-';
  }
  return depth == margin && starts_clause(source, next) && !starts_clause(source, construct.head);
}

/// Whether the last line belongs to another block. After a closer too few or too many, each block
/// around the place takes its neighbour's, and shows no error itself.
bool ends_out_of_line(const Source& source, LineSpan span) {
  const std::size_t margin = margin_of(source.lines, span.begin);
  const std::size_t depth = margin_of(source.lines, span.end - 1);
  const std::size_t start = source.text_start(span.end - 1);
  if (depth <= margin) return depth < margin && !may_be_outdented(source, start);

  const std::vector<Node> path = source.path_at(start);
  if (path.size() < 3 || !kClosers.has(path.back().kind())) return false;
  // A deeper closer is in place if it lines up with what it closes, such as a chain's last call.
  const Node& closed = parent_in(path);
  const bool is_link = source.at(source.text_start(closed.first_line())) == '.';
  const bool has_header = source.language.bodies.has(closed.kind()) && !is_link;
  return depth !=
         margin_of(source.lines, (has_header ? path[path.size() - 3] : closed).first_line());
}

}  // namespace

std::size_t start_after_glue(const Source& source, const Construct& construct) {
  const std::optional<Layout>& layout = source.survey.layout;
  std::size_t start = construct.head;
  if (!layout || source.language.nesting != Nesting::kBrackets) return start;
  const std::size_t margin = source.margin_at(start);
  for (std::size_t at = start; (at = layout->next_outer_line(at)) < construct.end;) {
    const bool could_start =
        !continues(source, at) || (source.at(at) == '.' && source.language.starts_with_dot);
    if (source.margin_at(at) > margin || !could_start || source.before_attributes(at) < at)
      continue;
    const std::size_t before = layout->code_until(at);
    const std::string_view word = word_until(layout->code(), before);
    const bool ends_call = source.at(before - 1) == ')';
    const bool follows_blank =
        source.at(source.text_start(source.lines.line_at(before - 1) + 1)) == '\n';
    const bool may_be_macro = (ends_call || is_capitals(word)) &&
                              (source.language.has_macros || construct.node.has_error());
    // Rust's grammar reads `name! { ... }` and a statement such as `(a).b();` as one expression.
    const bool follows_body = source.at(before - 1) == '}' && Bytes("([*-").has(source.at(at));
    // It also puts a `match`'s own `#![...]` into its first arm.
    const bool follows_inner_attribute = layout->code().substr(start).starts_with("#![");
    if (may_be_macro || follows_body || follows_inner_attribute ||
        (follows_blank && (ends_call || !word.empty())))
      start = at;
  }
  return start;
}

bool is_doubtful(const Source& source, const Construct& construct) {
  const std::optional<Layout>& layout = source.survey.layout;
  if (layout && !layout->is_balanced({construct.head, construct.end})) return true;
  if (start_after_glue(source, construct) != construct.head) return true;
  // The C grammars may take a directive for the rest of an expression.
  if (layout && source.language.has_macros && layout->at(construct.end - 1) == ' ') return true;
  if (source.language.nesting == Nesting::kElements) return is_doubtful_element(source, construct);

  // Error recovery is a guess, so its result must also agree with the indentation.
  if (!source.unbalanced && !source.root.has_error()) return false;
  const LineSpan span{source.lines.line_at(construct.head), source.last_line(construct.end) + 1};
  if (stops_short(source, construct, span) || ends_out_of_line(source, span)) return true;
  if (!construct.node.has_error()) return source.unbalanced && swallows_sibling(source, span);
  return construct.ends_with_made_up_token() || swallows_sibling(source, span);
}

}  // namespace hashline::syntax
