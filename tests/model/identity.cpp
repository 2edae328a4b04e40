#include "model/identity.hpp"

#include <algorithm>

namespace hashline::testing {
namespace {

Page part(const Page& page, std::size_t begin, std::size_t end) {
  return {page.begin() + static_cast<std::ptrdiff_t>(begin),
          page.begin() + static_cast<std::ptrdiff_t>(end)};
}

}  // namespace

std::string bytes_of(const Page& page) {
  std::string bytes;
  for (const Line& line : page) bytes += line.text + '\n';
  return bytes;
}

std::vector<std::string> texts_of(const Page& page) {
  std::vector<std::string> texts;
  for (const Line& line : page) texts.push_back(line.text);
  return texts;
}

std::string shown(const Page& page) {
  std::string text;
  for (const Line& line : page) text += std::to_string(line.id) + '=' + line.text + '|';
  return text;
}

std::optional<std::size_t> place_of(const Page& page, std::size_t id) {
  const auto found = std::ranges::find(page, id, &Line::id);
  return found == page.end() ? std::nullopt : std::optional<std::size_t>(found - page.begin());
}

Deed Deed::of(const Page& page, std::size_t begin, std::size_t end, Page content) {
  for (; begin < end && !content.empty() && content.front().text == page[begin].text; ++begin) {
    content.erase(content.begin());
  }
  for (; begin < end && !content.empty() && content.back().text == page[end - 1].text; --end) {
    content.pop_back();
  }
  return {part(page, 0, begin), part(page, begin, end), std::move(content),
          part(page, end, page.size())};
}

Page Deed::result() const {
  Page page = above;
  page.insert(page.end(), inserted.begin(), inserted.end());
  page.insert(page.end(), below.begin(), below.end());
  return page;
}

std::vector<Page> Deed::outcomes_on(const Page& other) const {
  std::vector<Page> outcomes;
  for (std::size_t begin = 0; begin + removed.size() <= other.size(); ++begin) {
    const Deed there{part(other, 0, begin), part(other, begin, begin + removed.size()), inserted,
                     part(other, begin + removed.size(), other.size())};
    const auto any_in = [](const Page& lines, const Page& page) {
      return std::ranges::any_of(
          lines, [&](const Line& line) { return place_of(page, line.id).has_value(); });
    };
    if (there.removed == removed &&
        (!removed.empty() || (!any_in(above, there.below) && !any_in(below, there.above)))) {
      outcomes.push_back(there.result());
    }
  }
  return outcomes;
}

bool bytes_tell_the_truth(const Page& earlier, const Page& later) {
  std::vector<std::size_t> longest(later.size() + 1);
  std::size_t survivors = 0;
  for (const Line& line : earlier) {
    survivors += place_of(later, line.id) ? 1 : 0;
    const std::vector<std::size_t> previous = longest;
    for (std::size_t there = 0; there < later.size(); ++there) {
      longest[there + 1] = line.text == later[there].text
                               ? previous[there] + 1
                               : std::max(previous[there + 1], longest[there]);
    }
  }
  return survivors == longest.back();
}

}  // namespace hashline::testing
