#include "trailing_tags.hpp"

#include <algorithm>

#include "elements.hpp"
#include "templates.hpp"

namespace hashline::syntax {
namespace {

bool has_closer(const Source& source, const Construct& construct) {
  const Nesting nesting = source.language.nesting;
  if (nesting == Nesting::kElements) return !lacks_end_tag(source, construct.node);
  return nesting == Nesting::kBrackets || nesting == Nesting::kKeywords;
}

enum class Place { kInside, kOutside, kUnclear };

/// Where the text that `tag` prints stands in relation to the YAML entry before it.
Place place_after_entry(const Source& source, const Construct& entry, std::size_t depth) {
  const std::size_t margin = source.margin_at(entry.head);
  if (entry.node.kind() != "block_mapping_pair")
    return depth > margin ? Place::kInside : Place::kOutside;
  const std::optional<Node> value = entry.node.field("value");
  if (depth > margin)
    return value && value->kind() == "flow_node" && value->first_line() == entry.node.first_line()
               ? Place::kUnclear
               : Place::kInside;
  // At its key's margin, the text may be a list for that key, or the next key.
  const bool takes_list =
      !value || (source.at(value->begin()) == '-' && value->kind() == "block_node" &&
                 source.margin_at(value->begin()) == margin);
  return depth == margin && takes_list ? Place::kUnclear : Place::kOutside;
}

Place place_of(const Source& source, const Construct& construct, const Tag& tag) {
  const auto [begin, end] = tag.bytes;
  const std::size_t line = source.lines.line_at(begin);
  const std::size_t depth =
      printed_indentation(source.unmasked.substr(begin, end - begin))
          .value_or(source.unmasked.find_first_not_of(kBlanks, source.lines.offset(line)) -
                    source.lines.offset(line));
  if (source.language.nesting == Nesting::kEntries)
    return place_after_entry(source, construct, depth);
  const bool is_inside = construct.node.kind().starts_with("table") ||
                         source.language.headings.has(construct.node.kind()) ||
                         depth > source.margin_at(construct.head);
  return is_inside ? Place::kInside : Place::kOutside;
}

}  // namespace

std::optional<std::size_t> end_with_tags(const Source& source, const Construct& construct) {
  const std::span<const Tag> tags = source.survey.template_tags;
  if (tags.empty() || has_closer(source, construct)) return construct.end;

  // Up to `limit` there are only tags that print nothing or belong to the construct.
  std::size_t end = construct.end;
  std::size_t limit = source.code_from(end);
  for (const Tag& tag : tags_in(tags, {end, limit})) {
    if (tag.role != Tag::Role::kPrints || !tag.alone) continue;
    const Place place = place_of(source, construct, tag);
    // What an earlier tag has filled takes no list at its margin.
    if (place == Place::kUnclear && end == construct.end) return std::nullopt;
    if (place != Place::kInside) {
      limit = tag.bytes.begin;
      break;
    }
    end = tag.bytes.end;
  }
  for (const Tag& tag : tags_in(tags, {construct.head, end})) {
    if (tag.group.begin >= construct.head && tag.group.end <= limit)
      end = std::max(end, tag.group.end);
  }
  return end;
}

}  // namespace hashline::syntax
