#include "construct.hpp"

#include <algorithm>

#include "elements.hpp"

namespace hashline::syntax {
namespace {

/// Whether the node is a piece of a literal's text, which may look like code.
bool is_inside_literal(Path path) {
  const Node& parent = parent_in(path);
  return path.back().kind_mentions("heredoc_") || parent.kind_mentions("heredoc") ||
         parent.kind().ends_with("nowdoc_body") || parent.kind() == "string_content" ||
         (parent.kind().ends_with("string") && !parent.kind().starts_with("c")) ||
         parent.kind().ends_with("string_literal");
}

/// Markdown's grammar makes no section of an underlined heading, so sections are found here.
std::size_t section_end(const Source& source, Path path) {
  const Node& heading = path.back();
  const Node holder = *std::find_if(path.rbegin() + 1, path.rend() - 1,
                                    [](const Node& node) { return node.kind() != "section"; });
  std::size_t end = holder.end();
  walk(holder, {.begin = heading.end()}, [&](Path below) {
    const Node& node = below.back();
    if (below.size() == 1 || node.kind() == "section") return Step::kEnter;
    if (!source.language.headings.has(node.kind())) return Step::kSkip;
    if (heading_level(node) > heading_level(heading)) return Step::kSkip;
    end = node.begin();
    return Step::kStop;
  });
  return end;
}

std::size_t chain_end(Path path) {
  const Node& statement = parent_in(path);
  return statement.named_child(ts_node_named_child_count(statement.raw()) - 1)->end();
}

Construct whole(const Source& source, Path path, std::size_t head) {
  const Node& node = path.back();
  std::size_t end = node.end();
  if (source.language.headings.has(node.kind())) end = section_end(source, path);
  // HTML's grammar puts the text that follows a void element inside it.
  if (node.kind() == "element" && is_void_element(source, node)) end = node.named_child(0)->end();
  if (source.language.chained.has(node.kind())) end = chain_end(path);
  return {node, head, std::max(source.code_until(end), head + 1)};
}

/// The outermost construct around `head` that begins no earlier than `start`.
std::optional<Construct> outermost_from(const Source& source, std::size_t start, std::size_t head) {
  // Markdown's nodes begin with their indentation.
  const std::size_t line = source.lines.line_at(start);
  if (start == source.text_start(line)) start = line == 0 ? 0 : source.lines.offset(line);

  const std::vector<Node> nodes = source.path_at(head);
  for (std::size_t depth = 2; depth <= nodes.size(); ++depth) {
    const Path path = Path(nodes).first(depth);
    const Node& node = path.back();
    if (node.begin() < start || node.is_error()) continue;
    if (is_inside_literal(path)) break;
    if (node.is_named() && !source.language.lists.has(node.kind())) {
      return whole(source, path, head);
    }
    // Some grammars have no node for the `else` branch.
    if (node.kind() == "else" && parent_in(path).kind().starts_with("if_")) {
      return whole(source, path.first(depth - 1), head);
    }
  }
  return std::nullopt;
}

/// The construct whose header ends with the token at the end of `path`.
std::optional<Construct> owner_of_opener(const Source& source, Path path) {
  const Language& language = source.language;
  const std::size_t opener = path.back().begin();
  const auto starts_earlier = [&](const Node& node) { return node.begin() < opener; };
  const auto owner = std::find_if(path.rbegin(), path.rend() - 1, starts_earlier);
  if (owner == path.rend() - 1 || owner->is_error()) return std::nullopt;

  const std::size_t header_end = source.code_until(opener);
  if (owner != path.rbegin() + 1) {
    // After a bracket or a comma a body is a value, unless the comma ends a definition's `where`.
    const bool is_value = Words("( [ ,").has(source.lines.bytes().substr(header_end - 1, 1)) &&
                          !language.definitions.has(owner->kind());
    const bool is_statement = language.bodies.has(owner->kind()) ||
                              language.lists.has(owner->kind()) || language.arms.has(owner->kind());
    const bool follows_header =
        language.bodies.has((owner - 1)->kind()) && !is_value && !is_statement;
    if (!follows_header) return std::nullopt;
  }
  const Path owner_path = path.first(static_cast<std::size_t>(path.rend() - owner));
  if (owner->kind().starts_with("if_")) {
    const Node before = source.path_at(header_end - 1).back();
    if (before.kind() == "else") return whole(source, owner_path, before.begin());
  }
  if (is_inside_literal(path)) return std::nullopt;
  return whole(source, owner_path, source.after_attributes(owner->begin()));
}

std::optional<Construct> construct_opened_in(const Source& source, ByteRange line) {
  std::optional<Construct> found;
  walk(source.root, line, [&](Path path) {
    const Node& node = path.back();
    if (path.size() == 1) return Step::kEnter;
    if (node.is_named()) {
      // Only a body can hold the end of a header that began before it did.
      const bool self_contained =
          node.begin() >= line.begin && !source.language.bodies.has(node.kind());
      return self_contained ? Step::kSkip : Step::kEnter;
    }
    if (!source.language.openers.has(node.kind()) || node.is_missing()) return Step::kSkip;
    found = owner_of_opener(source, path);
    return found || path.size() > kMaxDepth ? Step::kStop : Step::kSkip;
  });
  return found;
}

std::optional<Construct> construct_named_in(const Source& source, ByteRange line) {
  const std::vector<Node> nodes = source.path_at(line.begin);
  for (Path path = nodes; path.size() > 1; path = path.first(path.size() - 1)) {
    const Node& node = path.back();
    if (!source.language.definitions.has(node.kind())) continue;
    const std::optional<Node> name = name_of(node);
    if (node.begin() >= line.begin || !name) break;
    if (name->begin() < line.begin || name->begin() >= line.end) break;
    return whole(source, path, source.after_attributes(node.begin()));
  }
  return std::nullopt;
}

}  // namespace

bool Construct::ends_with_made_up_token() const {
  bool made_up = false;
  walk(node, {.begin = end - 1}, [&](Path path) {
    made_up = made_up || (path.back().is_missing() && path.back().begin() >= end);
    return path.back().has_error() ? Step::kEnter : Step::kSkip;
  });
  return made_up;
}

std::optional<Construct> construct_at(const Source& source, std::size_t start) {
  const std::size_t head = source.after_attributes(start);
  if (head < source.size()) {
    const auto construct = outermost_from(source, source.before_attributes(start), head);
    if (head == start) return construct;
    if (construct && !source.language.bodies.has(construct->node.kind())) return construct;
  }
  // An attribute stands before nothing only as a value in a list.
  if (std::string_view(",)]}").find(source.at(head)) == std::string_view::npos) return std::nullopt;
  return outermost_from(source, start, start);
}

std::optional<Construct> construct_headed_by(const Source& source, std::size_t start) {
  const ByteRange line{start, source.lines.offset(source.lines.line_at(start) + 1)};
  std::optional<Construct> found = construct_opened_in(source, line);
  if (!found) found = construct_named_in(source, line);
  if (!found || found->head >= start) return std::nullopt;
  // A link in a chain of calls is no header for the links above it.
  if (found->node.kind() == "call" && (source.at(start) == '.' || source.at(start) == '&')) {
    return std::nullopt;
  }
  return found;
}

std::optional<Node> name_of(const Node& definition) {
  if (std::optional<Node> name = definition.field("name")) return name;
  std::optional<Node> name = definition.field("declarator");
  while (name && name->kind().ends_with("declarator")) {
    const std::optional<Node> inner = name->field("declarator");
    name = inner ? inner : name->named_child(0);
  }
  return name;
}

int heading_level(const Node& heading) {
  int level = 1;
  for_each_child(heading, [&](Node child) {
    // The marks are named like "atx_h2_marker" and "setext_h1_underline".
    const std::size_t digit = child.kind().find_first_of("123456");
    if (digit != std::string_view::npos) level = child.kind()[digit] - '0';
  });
  return level;
}

}  // namespace hashline::syntax
