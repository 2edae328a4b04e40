#include "elements.hpp"

#include <algorithm>

#include "hashline/text/strings.hpp"

namespace hashline::syntax {
namespace {

bool may_omit_end_tag(const Source& source, const Node& element) {
  constexpr Words kNames =
      "body caption colgroup dd dt head html li optgroup option p rp rt tbody td tfoot th thead tr";
  return kNames.has(to_lower(source.word_at(element.begin() + 1)));
}

std::optional<Node> end_tag_of(const Node& element) {
  const std::optional<Node> last =
      element.named_child(ts_node_named_child_count(element.raw()) - 1);
  return last && last->kind() == "end_tag" ? last : std::nullopt;
}

/// Whether the line that starts at `start` looks like a tag of a template language that we do not
/// know, such as `@endif`, `{/if}` or `</#list>`.
bool looks_like_unknown_tag(const Source& source, std::size_t start) {
  const std::size_t name = source.skip(start, "</");
  if (!Bytes("{}@#%[").has(source.at(name))) return false;
  return !Words("raw_text comment attribute_value").has(source.path_at(start).back().kind());
}

/// Whether an element in one branch of a template ends in another, so that the grammar has counted
/// both of two tags of which a page has just one.
bool crosses_branches(const Source& source, const Tag& middle) {
  const std::vector<Node> path = source.path_at(middle.bytes.begin);
  return std::ranges::any_of(path, [&](const Node& node) {
    return node.kind() == "element" && !is_void_element(source, node) &&
           (node.begin() > middle.group.begin || node.end() < middle.group.end) &&
           (end_tag_of(node) || !may_omit_end_tag(source, node));
  });
}

}  // namespace

bool is_void_element(const Source& source, const Node& element) {
  constexpr Words kVoidElements = "area base br col embed hr img input link meta source track wbr";
  const std::optional<Node> tag = element.named_child(0);
  return tag && (tag->kind() == "self_closing_tag" ||
                 kVoidElements.has(to_lower(source.text(tag->named_child(0).value_or(*tag)))));
}

bool lacks_end_tag(const Source& source, const Node& node) {
  return node.kind() == "element" && !is_void_element(source, node) && !end_tag_of(node);
}

bool is_doubtful_element(const Source& source, const Construct& construct) {
  const Node& element = construct.node;
  if (!element.kind().ends_with("element")) return element.has_error();
  if (is_void_element(source, element)) return element.named_child(0)->has_error();
  const std::optional<Node> end_tag = end_tag_of(element);
  if (end_tag ? end_tag->has_error() : !may_omit_end_tag(source, element)) return true;

  const std::size_t margin = source.margin_at(construct.head);
  const std::size_t last = source.last_line(construct.end);
  for (std::size_t line = source.lines.line_at(construct.head) + 1; line <= last; ++line) {
    const std::size_t start = source.text_start(line);
    const std::size_t depth = margin_of(source.lines, line);
    if (source.at(start) == '\n') continue;
    if (!end_tag && depth <= margin) return true;
    if (depth < margin && looks_like_unknown_tag(source, start)) return true;
    if (end_tag && start == end_tag->begin() && depth != margin) return true;
  }
  const auto tags = tags_in(source.survey.template_tags, {construct.head, construct.end});
  return std::ranges::any_of(tags, [&](const Tag& tag) {
    return tag.role == Tag::Role::kContinues && crosses_branches(source, tag);
  });
}

}  // namespace hashline::syntax
