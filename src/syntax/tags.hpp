#pragma once

#include <span>
#include <string>
#include <vector>

#include "hashline/text/lines.hpp"
#include "node.hpp"

namespace hashline::syntax {

/// A template's tag or a preprocessor's condition: a second language, which nests in its own way.
struct Tag {
  enum class Role {
    /// Stands for text, like `{{ name }}`.
    kPrints,
    /// Stands for nothing, like a comment or an assignment.
    kSilent,
    kOpens,
    /// Like `{% else %}`.
    kContinues,
    kCloses,
  };

  ByteRange bytes;
  Role role = Role::kPrints;
  /// What an opener and its closer have in common. Once tags are paired it means nothing.
  std::string_view name;
  /// Whether its lines hold nothing but tags.
  bool alone = false;
  /// From its opener to its closer, or the tag itself where it has neither.
  ByteRange group = bytes;
};

/// Sets the group of each of `tags`, which are in order. An opener without a closer becomes a tag
/// that prints, since that is all that tells `{% include a %}` from `{% cache a %}`.
void pair_tags(std::vector<Tag>& tags);

/// Those of `tags` that reach into `range`.
std::span<const Tag> tags_in(std::span<const Tag> tags, ByteRange range);

/// Whether `range` holds the whole group of each tag that it touches.
bool encloses_its_tags(std::span<const Tag> tags, ByteRange range);

}  // namespace hashline::syntax
