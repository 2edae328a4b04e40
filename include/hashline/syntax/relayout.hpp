#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "hashline/text/splice.hpp"

// Tells a change of layout, as a formatter makes it, from a change of content.
//
// Layout is white space, line breaks, the style of quotes and their escapes, trailing commas,
// semicolons where they are optional, comment leaders, the wrapping of comments, the indentation of
// docstrings, continuation marks, and brackets that only wrap. All else is content: the text of
// strings, calls, grouping, Python's and YAML's nesting, and whether code is commented out. In a
// file of no known language, only white space and line breaks are layout.

namespace hashline {

/// Whole lines that say the same before and after.
struct LayoutGroup {
  Hunk lines;
  /// False for a blank line, which may be on one side only.
  bool has_tokens = true;
  /// Whether a statement's indentation changed, at the same depth, in a language where indentation
  /// has meaning. Such a group may not fit among lines that are indented the old way.
  bool reindents = false;
  /// Whether, in such a language, it starts with a statement that is not indented on either side.
  bool at_margin = false;
};

/// Whether `line` is one whole import, of a kind that formatters sort.
bool is_sorted_import(std::string_view path, std::string_view line);

class LayoutComparison {
 public:
  /// `before` and `after` must outlive it. It reads each once, in linear time.
  LayoutComparison(std::string_view path, const Lines& before, const Lines& after);
  ~LayoutComparison();

  /// The smallest groups in `window`, in file order. Identical lines are groups too, and a line in
  /// no group changed its content. Brackets or quotes that only one side has open and close in one
  /// group, so any group can be taken without the others. The cost follows the window's size.
  std::vector<LayoutGroup> groups(Hunk window) const;

 private:
  struct Sides;
  std::unique_ptr<const Sides> sides_;
};

}  // namespace hashline
