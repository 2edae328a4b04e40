#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace hashline {

/// Lines without their ends, such as an edit's new ones. They take one byte more than their text,
/// and copies share it.
class LineList {
 public:
  class Iterator {
   public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = std::string_view;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = std::string_view;

    Iterator() = default;
    explicit Iterator(std::string_view rest) : rest_(rest) {}

    std::string_view operator*() const { return rest_.substr(0, rest_.find('\n')); }
    Iterator& operator++() {
      rest_.remove_prefix(rest_.find('\n') + 1);
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    bool operator==(const Iterator& other) const { return rest_.size() == other.rest_.size(); }

   private:
    std::string_view rest_;
  };
  using const_iterator = Iterator;

  LineList() = default;
  LineList(std::initializer_list<std::string_view> lines);
  LineList(const std::vector<std::string>& lines);
  /// Each line of `bytes` ends with LF.
  static LineList of_bytes(std::string bytes);

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  /// The lines, each with LF.
  std::string_view bytes() const { return bytes_; }

  Iterator begin() const { return Iterator(bytes_); }
  Iterator end() const { return Iterator(bytes_.substr(bytes_.size())); }
  std::string_view front() const { return *begin(); }
  std::string_view back() const { return last(1).front(); }
  /// `count` is at most `size()`.
  LineList first(std::size_t count) const;
  LineList last(std::size_t count) const;

  void pop_front();
  void pop_back();

  bool operator==(const LineList& other) const { return bytes_ == other.bytes_; }

 private:
  std::shared_ptr<const std::string> owner_;
  std::string_view bytes_;
  std::size_t size_ = 0;
};

}  // namespace hashline
