#include "layout.hpp"

#include <algorithm>

#include "words.hpp"

namespace hashline::syntax {

std::size_t margin_of(const Lines& lines, std::size_t line) {
  constexpr std::size_t kTabStop = 8;
  std::size_t width = 0;
  for (const char byte : lines.text(line)) {
    if (byte != ' ' && byte != '\t' && byte != '\f') break;
    width = byte == '\f' ? 0 : byte == '\t' ? width + kTabStop - width % kTabStop : width + 1;
  }
  return width;
}

const Literal* literal_at(std::span<const Literal> literals, std::size_t position) {
  const auto found = std::ranges::upper_bound(literals, position, {}, &Literal::end);
  return found != literals.end() && found->begin <= position ? &*found : nullptr;
}

Layout::Layout(const Lines& lines, Lexed lexed)
    : code_(lines.bytes()), literals_(std::move(lexed.literals)) {
  std::fill_n(code_.begin(), lines.offset(0), ' ');
  for (Literal& literal : literals_) {
    if (code_[literal.end - 1] == '\r' && literal.end - literal.begin > 1) --literal.end;
    for (char& byte : std::span(code_).subspan(literal.begin, literal.end - literal.begin)) {
      byte = literal.kind == Literal::Kind::string ? '"' : byte == '\n' ? byte : ' ';
    }
  }
  for (const auto [open, close] : lexed.pairs) {
    marks_.push_back({open, close});
    marks_.push_back({close, open});
  }
  std::ranges::sort(marks_, {}, &Mark::at);
  for (const Fault& fault : lexed.faults) {
    if (fault.kind != Fault::Kind::suspect) faults_.push_back(fault.at);
  }
  std::ranges::sort(faults_);
}

std::size_t Layout::code_from(std::size_t position) const {
  return std::min(code_.find_first_not_of(kWhitespace, position), code_.size());
}

std::size_t Layout::code_until(std::size_t position) const {
  return code().substr(0, position).find_last_not_of(kWhitespace) + 1;
}

const Literal* Layout::literal_at(std::size_t position) const {
  return syntax::literal_at(literals_, position);
}

std::vector<Layout::Mark>::const_iterator Layout::mark_from(std::size_t position) const {
  return std::ranges::lower_bound(marks_, position, {}, &Mark::at);
}

std::optional<std::size_t> Layout::closer_of(std::size_t position) const {
  const auto mark = mark_from(position);
  if (mark == marks_.end() || mark->at != position || mark->partner < position) return std::nullopt;
  return mark->partner;
}

std::size_t Layout::next_outer_line(std::size_t position) const {
  for (auto mark = mark_from(position); at(position) != '\n'; ++position) {
    if (mark == marks_.end() || mark->at != position) continue;
    position = std::max(position, mark->partner);
    mark = mark_from(position + 1);
  }
  return code_from(position);
}

bool Layout::is_balanced(ByteRange range) const {
  const auto fault = std::ranges::lower_bound(faults_, range.begin);
  if (fault != faults_.end() && *fault < range.end) return false;
  for (const std::size_t edge : {range.begin, range.end}) {
    const Literal* literal = literal_at(edge);
    if (literal != nullptr && literal->begin < edge) return false;
  }
  for (auto mark = mark_from(range.begin); mark != marks_.end() && mark->at < range.end;
       mark = mark_from(mark->partner + 1)) {
    if (mark->partner < mark->at || mark->partner >= range.end) return false;
  }
  return true;
}

std::vector<Tag> Layout::conditions(const Lines& lines) const {
  std::vector<Tag> tags;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const std::string_view text = lines.text(line);
    const std::size_t column = text.find_first_not_of(kBlanks);
    if (column == text.npos || text[column] != '#') continue;
    const std::size_t begin = lines.offset(line) + column;
    const Literal* literal = literal_at(begin);
    if (literal != nullptr &&
        (literal->kind != Literal::Kind::directive || literal->begin < begin)) {
      continue;
    }
    const std::string_view word = word_from(text, text.find_first_not_of("# \t"));
    Tag tag{.bytes = {begin, literal != nullptr ? literal->end : lines.offset(line) + text.size()},
            .role = Tag::Role::kContinues,
            .name = "#if",
            .alone = true};
    if (Words("if ifdef ifndef").has(word)) tag.role = Tag::Role::kOpens;
    if (word == "endif") tag.role = Tag::Role::kCloses;
    if (tag.role != Tag::Role::kContinues || Words("else elif elseif elifdef elifndef").has(word)) {
      tags.push_back(tag);
    }
  }
  return tags;
}

}  // namespace hashline::syntax
