#include "source.hpp"

#include <algorithm>

namespace hashline::syntax {
namespace {

template <typename Predicate>
std::optional<Node> outermost(const std::vector<Node>& path, Predicate predicate) {
  const auto found = std::ranges::find_if(path, predicate);
  if (found == path.end()) return std::nullopt;
  return *found;
}

bool is_attribute(const Language& language, const Node& node) {
  if (node.kind() != "annotated_expression") return language.attributes.has(node.kind());
  // Kotlin's grammar may read `@Name(value)` as `@Name` on an expression in parentheses.
  const std::optional<Node> name = node.named_child(0);
  const std::optional<Node> value = node.named_child(1);
  return value && value->kind() == "parenthesized_expression" && value->begin() == name->end();
}

}  // namespace

std::string_view Source::text(const Node& node) const {
  return unmasked.substr(std::min(node.begin(), size()), node.end() - node.begin());
}

std::size_t Source::skip(std::size_t position, std::string_view bytes) const {
  return std::min(lines.bytes().find_first_not_of(bytes, position), size());
}

std::size_t Source::trim(std::size_t end) const {
  return std::max(lines.bytes().substr(0, end).find_last_not_of(kWhitespace) + 1, lines.offset(0));
}

std::size_t Source::last_line(std::size_t end) const {
  const std::size_t last = unmasked.substr(0, end).find_last_not_of(kWhitespace);
  return last == unmasked.npos ? 0 : lines.line_at(last);
}

std::vector<Node> Source::path_at(std::size_t position) const {
  std::vector<Node> found;
  walk(root, {position, position + 1}, [&](Path path) {
    if (path.size() > kMaxDepth) throw NestedTooDeeply();
    if (path.size() <= found.size()) return Step::kStop;
    if (path.size() > 1 && path.back().end() <= position) return Step::kSkip;
    found.push_back(path.back());
    return Step::kEnter;
  });
  return found;
}

std::optional<ByteRange> Source::comment_at(std::size_t position) const {
  // The C grammars lose track of comments in and around directives, and every tree is slow to
  // search among many comments in a row.
  const bool may_have_docs = !language.doc_marks.empty() || !language.documented.empty();
  if (survey.layout && (language.has_macros || (may_have_docs && !unbalanced))) {
    const Literal* literal = survey.layout->literal_at(position);
    if (literal == nullptr || literal->kind != Literal::Kind::comment) return std::nullopt;
    return ByteRange{literal->begin, literal->end};
  }
  const std::optional<Node> comment = outermost(path_at(position), std::mem_fn(&Node::is_comment));
  if (!comment) return std::nullopt;
  return ByteRange{comment->begin(), comment->end()};
}

std::size_t Source::code_from(std::size_t position) const {
  while ((position = skip(position, kWhitespace)) < size()) {
    const std::optional<ByteRange> comment = comment_at(position);
    if (!comment) break;
    position = comment->end;
  }
  return position;
}

std::size_t Source::code_until(std::size_t position) const {
  while ((position = trim(position)) > lines.offset(0)) {
    const std::optional<ByteRange> comment = comment_at(position - 1);
    if (!comment) break;
    position = comment->begin;
  }
  return position;
}

std::size_t Source::after_attributes(std::size_t position) const {
  while (!language.attributes.empty() && position < size()) {
    const std::optional<Node> attribute = outermost(path_at(position), [&](const Node& node) {
      return node.begin() == position && is_attribute(language, node);
    });
    if (!attribute) break;
    position = code_from(attribute->end());
  }
  return position;
}

std::size_t Source::before_attributes(std::size_t position) const {
  while (!language.attributes.empty()) {
    const std::size_t end = code_until(position);
    if (end == lines.offset(0)) break;
    const std::optional<Node> attribute = outermost(path_at(end - 1), [&](const Node& node) {
      return node.end() <= position && is_attribute(language, node);
    });
    if (!attribute) break;
    position = attribute->begin();
  }
  return position;
}

}  // namespace hashline::syntax
