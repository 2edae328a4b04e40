#pragma once

#include <tree_sitter/api.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string_view>

namespace hashline::syntax {

/// A node of a parse, which must outlive it.
class Node {
 public:
  explicit Node(TSNode node) : node_(node) {}

  std::string_view kind() const { return ts_node_type(node_); }
  bool kind_mentions(std::string_view part) const { return kind().find(part) != kind().npos; }
  /// Offsets into the text, which the parser sees with one more line end than it has.
  std::size_t begin() const { return ts_node_start_byte(node_); }
  std::size_t end() const { return ts_node_end_byte(node_); }
  std::size_t first_line() const { return ts_node_start_point(node_).row; }

  bool is_named() const { return ts_node_is_named(node_); }
  bool is_leaf() const { return ts_node_child_count(node_) == 0; }
  bool is_comment() const { return kind().ends_with("comment"); }
  /// Text that the parser skipped.
  bool is_error() const { return ts_node_is_error(node_); }
  /// A token that the parser made up.
  bool is_missing() const { return ts_node_is_missing(node_); }
  /// Whether the node, or any below it, is one of those two.
  bool has_error() const { return ts_node_has_error(node_); }

  std::optional<Node> field(std::string_view name) const;
  std::optional<Node> named_child(std::size_t index) const;

  bool operator==(const Node& other) const { return ts_node_eq(node_, other.node_); }
  TSNode raw() const { return node_; }

 private:
  TSNode node_;
};

/// A node, last, after its ancestors. Tree-sitter finds a parent only by searching from the root.
using Path = std::span<const Node>;

inline const Node& parent_in(Path path) {
  return path[path.size() - 2];
}

struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = std::numeric_limits<std::uint32_t>::max();
};

enum class Step { kEnter, kSkip, kStop };

/// Visits `top`, and in file order the nodes below it that reach into `range`. It does not recurse,
/// and it finds the start of the range without passing every earlier sibling.
void walk(Node top, ByteRange range, const std::function<Step(Path)>& visit);

/// Visits the children of `parent` in order.
void for_each_child(Node parent, const std::function<void(Node)>& visit);

}  // namespace hashline::syntax
