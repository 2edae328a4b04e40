#pragma once

#include "source.hpp"

namespace hashline::syntax {

/// A piece of syntax that can be a block, to the byte.
struct Construct {
  /// The node that it is, or for a bare `else`, the statement that it ends.
  Node node;
  /// Its first code after any attributes.
  std::size_t head = 0;
  /// The end of its last code.
  std::size_t end = 0;

  /// Whether it ends only because the parser supplied a missing token.
  bool ends_with_made_up_token() const;
};

/// The outermost construct that begins at `start`, or at the attributes just before it.
std::optional<Construct> construct_at(const Source& source, std::size_t start);

/// The construct that began on an earlier line, if the line that starts at `start` ends its header
/// or holds its name.
std::optional<Construct> construct_headed_by(const Source& source, std::size_t start);

/// The part of a definition that names it.
std::optional<Node> name_of(const Node& definition);

/// 1 to 6.
int heading_level(const Node& heading);

}  // namespace hashline::syntax
