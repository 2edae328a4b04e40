#include "hashline/syntax/block.hpp"

#include <algorithm>

#include "doc_comment.hpp"
#include "doubt.hpp"
#include "trailing_tags.hpp"

namespace hashline {
namespace {

using syntax::ByteRange;
using syntax::Construct;
using syntax::Node;
using syntax::Source;
using Found = std::variant<Block, NoBlock>;

constexpr const char* kDoubtful = "a syntax error, a macro or the layout makes its extent doubtful";
constexpr const char* kOpensNothing = "no construct opens on it";
constexpr const char* kSplitsTags = "it would part a template tag or an #if from its partner";
constexpr const char* kSharesLastLine = "the construct shares its last line with other code";
constexpr const char* kSharesFirstLine = "the construct shares its first line with other code";

/// Where the code of `line` starts, if it has any that does not continue a comment from above.
std::optional<std::size_t> code_start(const Source& source, std::size_t line) {
  const std::size_t end = source.lines.offset(line + 1);
  // Code written without semicolons puts one before a line that starts with a bracket.
  std::size_t position = source.skip(source.lines.offset(line), " \t\f\v\r;");
  while (position < end && source.at(position) != '\n') {
    const std::optional<ByteRange> comment = source.comment_at(position);
    if (!comment) return position;
    if (comment->begin < source.lines.offset(line)) break;
    position = source.skip(comment->end, syntax::kBlanks);
  }
  return std::nullopt;
}

/// The last line of a block whose code ends at `end`, unless other code shares it.
std::optional<std::size_t> last_line_alone(const Source& source, std::size_t end) {
  std::size_t line = source.last_line(end);
  while (true) {
    end = source.skip(end, " \t\f\v\r,;");
    const bool line_ended = source.at(end) == '\n' || source.lines.line_at(end) > line;
    if (end >= source.size()) return line;
    std::optional<ByteRange> trailer = source.comment_at(end);
    // Ruby's grammar hangs a here-document's text after the line that asks for it.
    for (const Node& node : source.path_at(end)) {
      if (!trailer && node.kind() == "heredoc_body") trailer = {node.begin(), node.end()};
    }
    if (!trailer || source.lines.line_at(trailer->begin) != line) {
      return line_ended ? std::optional(line) : std::nullopt;
    }
    end = trailer->end;
    line = source.last_line(end);
  }
}

/// `construct`'s end, less a semicolon that is there for the sake of the next statement.
std::size_t own_end(const Source& source, const Construct& construct) {
  const std::size_t last = construct.end - 1;
  const bool guards_next = source.at(last) == ';' &&
                           source.text_start(source.lines.line_at(last)) == last &&
                           !last_line_alone(source, construct.end);
  return guards_next ? source.code_until(last) : construct.end;
}

bool splits_tags(const Source& source, LineSpan span) {
  const ByteRange bytes{source.lines.offset(span.begin), source.lines.offset(span.end)};
  return !encloses_its_tags(source.survey.template_tags, bytes) ||
         !encloses_its_tags(source.survey.conditions, bytes);
}

/// A refusal that offers the lines from `line` up to the byte `end`, if that is known and safe.
NoBlock refusal(const Source& source, const char* reason, std::size_t line,
                std::optional<std::size_t> end) {
  if (!end) return {reason};
  const LineSpan range{line, std::max(line, source.last_line(*end)) + 1};
  return splits_tags(source, range) ? NoBlock{reason} : NoBlock{reason, range};
}

/// The block of the code from `start` to `last_line`, whose attributes, if any, start at `top`.
Found block_of(const Source& source, std::size_t top, std::size_t start, std::size_t last_line) {
  const LineSpan replaced{source.lines.line_at(start), last_line + 1};
  if (splits_tags(source, replaced)) return NoBlock{kSplitsTags};
  if (code_start(source, source.lines.line_at(top)) != top) {
    return NoBlock{"its attributes share their line with other code", replaced};
  }
  // A comment under a condition of its own stays with that. An attribute cannot.
  for (const std::size_t first :
       {before_doc_comment(source, top, source.after_attributes(start)), top}) {
    const LineSpan deleted{source.lines.line_at(first), replaced.end};
    if (tags_in(source.survey.template_tags, {first, top}).empty() &&
        !splits_tags(source, deleted)) {
      return Block{replaced, deleted};
    }
  }
  return NoBlock{kSplitsTags};
}

/// The end of all that opens on `line`, if anything does and nothing is doubtful.
std::optional<std::size_t> end_of_all_on(const Source& source, std::size_t line) {
  const ByteRange range{source.lines.offset(line), source.lines.offset(line + 1)};
  std::optional<Node> last;
  walk(source.root, range, [&](syntax::Path path) {
    const Node& node = path.back();
    if (path.size() == 1 || node.begin() < range.begin || node.is_error() ||
        source.language.lists.has(node.kind())) {
      return syntax::Step::kEnter;
    }
    if (!node.is_leaf() && !node.is_comment()) last = node;
    return syntax::Step::kSkip;
  });
  if (!last) return std::nullopt;
  const Construct construct{*last, last->begin(),
                            std::max(source.code_until(last->end()), last->begin() + 1)};
  return is_doubtful(source, construct) ? std::nullopt : end_with_tags(source, construct);
}

Found block_of(const Source& source, std::size_t start, Construct construct) {
  const std::size_t line = source.lines.line_at(start);
  construct.end = own_end(source, construct);
  const std::optional<std::size_t> end = end_with_tags(source, construct);
  const std::optional<std::size_t> last = last_line_alone(source, end.value_or(construct.end));
  if (is_doubtful(source, construct)) return NoBlock{last ? kDoubtful : kSharesLastLine};
  if (!end) return NoBlock{"it is unclear whether the template tag after it belongs to it"};
  if (last) return block_of(source, source.before_attributes(start), start, *last);
  const bool ends_later = source.last_line(*end) > line;
  return refusal(source, kSharesLastLine, line, ends_later ? end : end_of_all_on(source, line));
}

/// The block for a later line of `owner`'s header, which starts at `named`: the one that its first
/// line names.
Found block_of_header(const Source& source, Construct owner, std::size_t named) {
  if (const std::size_t start = start_after_glue(source, owner);
      start > owner.head && start <= named) {
    owner.head = source.after_attributes(start);
    return block_of(source, owner.head, owner);
  }
  const std::size_t line = source.lines.line_at(owner.head);
  const std::optional<std::size_t> start = code_start(source, line);
  const std::optional<Construct> outer = start ? construct_at(source, *start) : std::nullopt;
  if (outer && outer->end >= owner.end &&
      source.last_line(own_end(source, *outer)) <= source.last_line(owner.end)) {
    return block_of(source, *start, *outer);
  }
  return is_doubtful(source, owner) ? NoBlock{kDoubtful}
                                    : refusal(source, kSharesFirstLine, line, owner.end);
}

/// Whether the code up to `end` ends a branch of an `#if` whose branches share one `else`.
bool shares_an_else(const Source& source, std::size_t end) {
  const syntax::Layout& layout = source.survey.layout.value();
  const auto tags = tags_in(source.survey.conditions, {end, layout.code_from(end)});
  return !tags.empty() && tags.front().role == syntax::Tag::Role::kContinues &&
         source.word_at(layout.code_from(tags.front().group.end)) == "else";
}

/// The block of the statement of C or C++ at `index`, which `line` names.
Found block_of_statement(const Source& source, std::size_t index, std::size_t line) {
  const std::vector<syntax::CStatement>& all = source.survey.statements.all;
  const syntax::CStatement& statement = all[index];
  if (statement.is_doubtful ||
      (source.word_at(statement.head) == "if" && shares_an_else(source, statement.end)))
    return NoBlock{kDoubtful};
  const std::size_t first = std::min(line, source.lines.line_at(statement.head));
  const std::optional<std::size_t> start = code_start(source, first);
  const std::optional<std::size_t> last = last_line_alone(source, statement.end);
  const bool starts_line = start >= statement.top;
  if (starts_line && last) return block_of(source, statement.top, *start, *last);

  std::optional<std::size_t> end = statement.end;
  for (; end && index < all.size() && source.lines.line_at(all[index].head) == first; ++index) {
    end = all[index].is_doubtful ? std::nullopt : std::optional(std::max(*end, all[index].end));
  }
  return refusal(source, starts_line ? kSharesLastLine : kSharesFirstLine, first, end);
}

/// The block of an `#if`, which reaches to its `#endif`, or of a later branch, which takes the rest
/// of its chain up to that.
Found block_of_condition(const Source& source, const syntax::Tag& tag) {
  if (tag.role == syntax::Tag::Role::kCloses) return NoBlock{kOpensNothing};
  if (tag.group.end > source.size() || tag.group.end == tag.bytes.end) return NoBlock{kDoubtful};
  const syntax::Tag& endif = tags_in(source.survey.conditions, {tag.group.end - 1}).front();
  const ByteRange bytes{
      tag.bytes.begin, tag.role == syntax::Tag::Role::kOpens ? endif.bytes.end : endif.bytes.begin};
  if (!source.survey.layout->is_balanced({bytes.begin, endif.bytes.end})) return NoBlock{kDoubtful};
  if (!encloses_its_tags(source.survey.template_tags, bytes)) return NoBlock{kSplitsTags};
  const LineSpan span{source.lines.line_at(bytes.begin), source.last_line(bytes.end) + 1};
  return Block{span, span};
}

/// The block of a line of C or C++, unless that is left to the grammar: a label, or a part of a
/// statement.
std::optional<Found> block_by_layout(const Source& source, std::size_t line, std::size_t start) {
  if (!source.survey.layout) return NoBlock{kDoubtful};
  if (const syntax::Literal* literal = source.survey.layout->literal_at(start)) {
    if (literal->begin < start) return NoBlock{kOpensNothing};
    if (literal->kind == syntax::Literal::Kind::directive)
      return block_of(source, start, start, source.last_line(literal->end));
  }
  const syntax::CStatements& statements = source.survey.statements;
  const auto named = statements.named_by.find(line);
  if (named == statements.named_by.end()) return std::nullopt;
  const std::size_t top = statements.all[named->second].top;
  if (top > start && source.at(source.code_until(top) - 1) == ':') return std::nullopt;
  return block_of_statement(source, named->second, line);
}

/// The block of `line`, whose code starts at `start`.
Found block_of_code(const Source& source, std::size_t line, std::size_t start) {
  if (const auto tags = tags_in(source.survey.conditions, {start, start + 1});
      !tags.empty() && tags.front().bytes.begin == start) {
    return block_of_condition(source, tags.front());
  }
  if (source.language.has_macros) {
    if (const std::optional<Found> found = block_by_layout(source, line, start)) return *found;
  } else if (const auto owner = construct_headed_by(source, start)) {
    return block_of_header(source, *owner, start);
  }
  if (const auto construct = construct_at(source, start))
    return block_of(source, start, *construct);
  if (std::ranges::any_of(source.path_at(start), &Node::is_error)) return NoBlock{kDoubtful};
  const std::optional<std::size_t> end = end_of_all_on(source, line);
  if (end && source.last_line(*end) > line) return refusal(source, kSharesFirstLine, line, end);
  return NoBlock{kOpensNothing};
}

Found block_at(const Source& source, std::size_t line) {
  if (const auto start = code_start(source, line)) return block_of_code(source, line, *start);
  const ByteRange bytes{source.lines.offset(line), source.lines.offset(line + 1)};
  if (!tags_in(source.survey.template_tags, bytes).empty())
    return NoBlock{"it holds only template tags"};
  if (source.at(source.text_start(line)) == '\n') return NoBlock{"the line is blank"};

  // Like a decorator, a doc comment names itself and its definition.
  const std::size_t code = source.code_from(bytes.begin);
  if (code < source.size() && code_start(source, source.lines.line_at(code)) == code) {
    const Found below = block_of_code(source, source.lines.line_at(code), code);
    const Block* block = std::get_if<Block>(&below);
    if (block != nullptr && block->deleted.begin == line)
      return Block{block->deleted, block->deleted};
  }
  return NoBlock{"no code starts on it"};
}

}  // namespace

Found find_block(const SyntaxTree& tree, const Lines& lines, std::size_t line) {
  if (line >= lines.size()) return NoBlock{"the file has no such line"};
  try {
    return block_at(Source(tree, lines), line);
  } catch (const syntax::NestedTooDeeply&) {
    return NoBlock{"the code there is nested too deeply"};
  }
}

}  // namespace hashline
