#include "tags.hpp"

#include <algorithm>
#include <unordered_map>

namespace hashline::syntax {

void pair_tags(std::vector<Tag>& tags) {
  using Role = Tag::Role;
  std::vector<Tag*> waiting;
  std::unordered_map<std::string_view, std::size_t> open_count;
  const auto leave_unpaired = [](Tag& tag) {
    // Amid text, `{{ end }}` is a variable. On a line of its own, it has an opener that we missed.
    if (tag.role == Role::kOpens || !tag.alone) {
      tag.role = Role::kPrints;
    } else {
      tag.group = {};
    }
  };
  for (Tag& tag : tags) {
    if (tag.role == Role::kOpens) ++open_count[tag.name];
    if (tag.role == Role::kOpens || tag.role == Role::kContinues) waiting.push_back(&tag);
    if (tag.role != Role::kCloses) continue;
    if (open_count[tag.name] == 0) {
      leave_unpaired(tag);
      continue;
    }
    auto opener = waiting.end() - 1;
    while ((*opener)->role != Role::kOpens || (*opener)->name != tag.name) --opener;
    tag.group.begin = (*opener)->bytes.begin;
    for (auto each = opener; each != waiting.end(); ++each) {
      const bool opens = (*each)->role == Role::kOpens;
      if (opens) --open_count[(*each)->name];
      if (opens && each != opener) {
        leave_unpaired(**each);
      } else {
        (*each)->group = tag.group;
      }
    }
    waiting.erase(opener, waiting.end());
  }
  for (Tag* tag : waiting) leave_unpaired(*tag);
}

std::span<const Tag> tags_in(std::span<const Tag> tags, ByteRange range) {
  const auto first = std::partition_point(
      tags.begin(), tags.end(), [&](const Tag& tag) { return tag.bytes.end <= range.begin; });
  return {first, std::partition_point(first, tags.end(),
                                      [&](const Tag& tag) { return tag.bytes.begin < range.end; })};
}

bool encloses_its_tags(std::span<const Tag> tags, ByteRange range) {
  return std::ranges::all_of(tags_in(tags, range), [&](const Tag& tag) {
    return range.begin <= tag.group.begin && tag.group.end <= range.end;
  });
}

}  // namespace hashline::syntax
