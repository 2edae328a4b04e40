#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

// A file whose lines each know who they are, whatever their text.

namespace hashline::testing {

struct Line {
  std::size_t id = 0;
  std::string text;

  bool operator==(const Line&) const = default;
};
using Page = std::vector<Line>;

std::string bytes_of(const Page& page);
std::vector<std::string> texts_of(const Page& page);
/// On one line, with each line's identity.
std::string shown(const Page& page);
std::optional<std::size_t> place_of(const Page& page, std::size_t id);

/// What an edit did to a page, with lines that it merely repeated left out.
struct Deed {
  Page above;
  Page removed;
  Page inserted;
  Page below;

  static Deed of(const Page& page, std::size_t begin, std::size_t end, Page content);
  Deed reversed() const { return {above, inserted, removed, below}; }
  Page result() const;
  /// Every way to do the same to another page with no line out of its place.
  std::vector<Page> outcomes_on(const Page& other) const;
};

/// Whether a diff could be right about what became of `earlier`: no alignment pairs more lines
/// than really survived.
bool bytes_tell_the_truth(const Page& earlier, const Page& later);

}  // namespace hashline::testing
