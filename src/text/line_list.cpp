#include "hashline/text/line_list.hpp"

#include <algorithm>

namespace hashline {
namespace {

template <typename Range>
LineList joined(const Range& lines) {
  std::string bytes;
  for (const auto& line : lines) bytes.append(line) += '\n';
  return LineList::of_bytes(std::move(bytes));
}

/// Where the line starts whose LF is just before `end`.
std::size_t start_of_line_before(std::string_view bytes, std::size_t end) {
  return bytes.substr(0, end - 1).rfind('\n') + 1;
}

}  // namespace

LineList::LineList(std::initializer_list<std::string_view> lines) : LineList(joined(lines)) {}

LineList::LineList(const std::vector<std::string>& lines) : LineList(joined(lines)) {}

LineList LineList::of_bytes(std::string bytes) {
  LineList list;
  list.owner_ = std::make_shared<const std::string>(std::move(bytes));
  list.bytes_ = *list.owner_;
  list.size_ = static_cast<std::size_t>(std::ranges::count(list.bytes_, '\n'));
  return list;
}

LineList LineList::first(std::size_t count) const {
  std::size_t end = 0;
  for (std::size_t line = 0; line < count; ++line) end = bytes_.find('\n', end) + 1;
  LineList part = *this;
  part.bytes_ = bytes_.substr(0, end);
  part.size_ = count;
  return part;
}

LineList LineList::last(std::size_t count) const {
  std::size_t start = bytes_.size();
  for (std::size_t line = 0; line < count; ++line) start = start_of_line_before(bytes_, start);
  LineList part = *this;
  part.bytes_ = bytes_.substr(start);
  part.size_ = count;
  return part;
}

void LineList::pop_front() {
  bytes_.remove_prefix(bytes_.find('\n') + 1);
  --size_;
}

void LineList::pop_back() {
  bytes_ = bytes_.substr(0, start_of_line_before(bytes_, bytes_.size()));
  --size_;
}

}  // namespace hashline
