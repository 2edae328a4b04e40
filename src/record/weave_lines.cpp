#include "weave_lines.hpp"

#include <algorithm>
#include <cctype>

namespace hashline {

void insert_lines(Weave& weave, const Insertions& insertions) {
  std::vector<WeaveLine>& lines = weave.lines;
  std::size_t unmoved = lines.size();
  lines.resize(lines.size() + insertions.size());
  WeaveLine* end = lines.data() + lines.size();
  for (auto next = insertions.rbegin(); next != insertions.rend(); ++next) {
    end = std::move_backward(lines.data() + next->first, lines.data() + unmoved, end);
    *--end = next->second;
    unmoved = next->first;
  }
}

WeaveLine new_line(const Weave& weave, View view, std::string_view text, bool crlf) {
  return {.text = text,
          .born = weave.step,
          .died = view == View::worktree ? WeaveLine::kNever : weave.step,
          .views = WeaveLine::bit(view),
          .crlf = static_cast<std::uint8_t>(crlf ? UINT8_MAX : 0)};
}

WeaveLine& add_mark(Weave& weave, View view, WeaveLine::Kind kind, std::string_view text) {
  WeaveLine mark = new_line(weave, view, weave.keep(std::string(text)), false);
  mark.kind = kind;
  ++weave.marks;
  return weave.lines.emplace_back(mark);
}

void set_held(const Weave& weave, WeaveLine& line, View view, bool held) {
  if (view == View::worktree && line.in(view) != held) {
    line.died = held ? WeaveLine::kNever : weave.step;
  }
  line.set(view, held);
}

bool ends_with_crlf(const Lines& lines, std::size_t line) {
  if (line > 0 && lines.line_end(line).empty()) --line;
  return lines.line_end(line).size() == 2;
}

bool has_word(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char c) { return c > 127 || std::isalnum(c) != 0; });
}

std::unordered_set<std::string_view> words_in(std::string_view text) {
  const auto is_letter = [&](std::size_t at) {
    return text[at] == '_' || has_word(text.substr(at, 1));
  };
  std::unordered_set<std::string_view> words;
  const bool wordy = has_word(text);
  for (std::size_t at = 0, end = 0; at < text.size(); at = end) {
    for (end = at + 1; is_letter(at) && end < text.size() && is_letter(end);) ++end;
    if (wordy ? is_letter(at) : std::isspace(static_cast<unsigned char>(text[at])) == 0) {
      words.insert(text.substr(at, end - at));
    }
  }
  return words;
}

std::vector<std::pair<std::size_t, std::size_t>> unique_pairs(
    std::span<const std::string_view> left, std::span<const std::string_view> right) {
  constexpr std::size_t kNone = SIZE_MAX;
  constexpr std::size_t kMany = SIZE_MAX - 1;
  std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> places(left.size());
  std::vector<const std::pair<std::size_t, std::size_t>*> candidates;
  for (std::size_t index = 0; index < left.size(); ++index) {
    if (!has_word(left[index])) continue;
    const auto [place, is_new] = places.try_emplace(left[index], index, kNone);
    if (is_new) candidates.push_back(&place->second);
    if (!is_new) place->second.second = kMany;
  }
  for (std::size_t index = 0; index < right.size(); ++index) {
    const auto place = places.find(right[index]);
    if (place != places.end()) place->second.second = place->second.second == kNone ? index : kMany;
  }
  std::erase_if(candidates, [](const auto* pair) { return pair->second >= kMany; });

  std::vector<std::size_t> chain_ends;
  std::vector<std::size_t> previous(candidates.size());
  for (std::size_t index = 0; index < candidates.size(); ++index) {
    const auto end =
        std::ranges::lower_bound(chain_ends, candidates[index]->second, {},
                                 [&](std::size_t at) { return candidates[at]->second; });
    previous[index] = end == chain_ends.begin() ? kNone : *(end - 1);
    if (end == chain_ends.end()) {
      chain_ends.push_back(index);
    } else {
      *end = index;
    }
  }
  std::vector<std::pair<std::size_t, std::size_t>> chain;
  for (std::size_t at = chain_ends.empty() ? kNone : chain_ends.back(); at != kNone;
       at = previous[at]) {
    chain.push_back(*candidates[at]);
  }
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace hashline
