#include "hashline/text/anchors.hpp"

#include <xxhash.h>

#include <algorithm>
#include <bit>

#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::uint32_t kShortestWidth = 4;
constexpr std::uint32_t kLongestWidth = 8;
constexpr std::size_t kWidestContext = 2;
constexpr std::size_t kScansBeforeIndex = 128;
/// All decimal digits, so never an anchor. Fresh tables and `settle` rely on its being zero.
constexpr std::uint32_t kWaiting = 0;

/// Enough digits to keep about half of the values free, so that the rounds end quickly.
std::uint32_t width_for(std::size_t line_count) {
  std::uint32_t width = kShortestWidth;
  for (std::size_t room = 30'000; line_count > room && width < kLongestWidth; room *= 16) ++width;
  return width;
}

bool has_letter(std::uint32_t digits) {
  return (digits & (digits << 1 | digits << 2) & 0x88888888) != 0;
}

std::uint64_t mix(std::uint64_t state, std::uint64_t value) {
  state = (state ^ value) * 0x9E3779B97F4A7C15;
  return state ^ (state >> 32);
}

/// One bit for each line.
class LineBits {
 public:
  static constexpr std::size_t kWordSize = 64;

  /// All are set.
  explicit LineBits(std::size_t lines) : words_(lines / kWordSize + 1, UINT64_MAX) {
    words_.back() = (std::uint64_t{1} << lines % kWordSize) - 1;
  }

  /// Visits the lines that are set, in order, and clears those for which `keeps` is false.
  template <typename Keeps>
  void keep_if(Keeps keeps) {
    for (std::size_t index = 0; index < words_.size(); ++index) {
      std::uint64_t kept = 0;
      for (std::uint64_t left = words_[index]; left != 0; left &= left - 1) {
        const int bit = std::countr_zero(left);
        kept |= std::uint64_t{keeps(index * kWordSize + bit)} << bit;
      }
      words_[index] = kept;
    }
  }

  template <typename Visit>
  void for_each(Visit visit) const {
    for (std::size_t index = 0; index < words_.size(); ++index) {
      for (std::uint64_t left = words_[index]; left != 0; left &= left - 1) {
        visit(index * kWordSize + std::countr_zero(left));
      }
    }
  }

  bool is_set(std::size_t line) const {
    return (words_[line / kWordSize] >> line % kWordSize & 1) != 0;
  }

  /// The first line from `line` on that is not set. The one past the last never is.
  std::size_t next_clear(std::size_t line) const {
    std::size_t index = line / kWordSize;
    std::uint64_t clear = ~words_[index] & UINT64_MAX << line % kWordSize;
    while (clear == 0) clear = ~words_[++index];
    return index * kWordSize + std::countr_zero(clear);
  }

 private:
  std::vector<std::uint64_t> words_;
};

class Rounds {
 public:
  Rounds(const Lines& lines, std::uint32_t width)
      : mask_(UINT32_MAX >> (4 * (kLongestWidth - width))),
        hashes_(lines.size() + 2 * kWidestContext),
        anchors_(lines.size()),
        waiting_(lines.size()),
        slots_(mask_ / kSlotsPerWord + 1) {
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const std::string_view text = lines.text(line);
      hashes_[line + kWidestContext] =
          static_cast<std::uint32_t>(XXH3_64bits(text.data(), text.size()));
    }
  }

  std::vector<std::uint32_t> play() && {
    draw_from_context<0>();
    const LineBits no_landmarks = waiting_;
    draw_from_context<1>();
    draw_from_context<kWidestContext>();
    draw_from_landmark(no_landmarks);
    for (std::uint64_t round = 0; waiting_count_ > 0; ++round) draw_from_place(round);
    return std::move(anchors_);
  }

 private:
  // Two bits for each value: drawn, and drawn more than once.
  static constexpr std::uint32_t kSlotsPerWord = 32;

  template <std::size_t kRadius>
  std::uint64_t context_of(std::size_t line) const {
    const std::uint32_t* first = &hashes_[line + kWidestContext - kRadius];
    std::uint64_t key = kRadius;
#pragma GCC unroll 8
    for (std::size_t step = 0; step <= 2 * kRadius; ++step) key = mix(key, first[step]);
    return key;
  }

  template <std::size_t kRadius>
  void draw_from_context() {
    waiting_.for_each([this](std::size_t line) { draw(line, context_of<kRadius>(line)); });
    settle();
  }

  /// A landmark is a line that its own text named. The nearest one above, such as the header of a
  /// copied function, tells the copies apart whatever is edited further down.
  void draw_from_landmark(const LineBits& no_landmarks) {
    std::uint32_t landmark = 0;
    std::size_t searched = 0;
    waiting_.for_each([&](std::size_t line) {
      std::size_t below = line;
      while (below > searched && no_landmarks.is_set(below - 1)) --below;
      if (below > searched) landmark = hashes_[below - 1 + kWidestContext];
      searched = line;
      draw(line, mix(context_of<kWidestContext>(line), landmark));
    });
    settle();
  }

  void draw_from_place(std::uint64_t round) {
    LineSpan run;
    std::uint64_t place = 0;
    waiting_.for_each([&](std::size_t line) {
      if (line >= run.end) {
        run = {line, waiting_.next_clear(line)};
        const std::uint64_t above = line > 0 ? anchors_[line - 1] : 0;
        const std::uint64_t below = run.end < anchors_.size() ? anchors_[run.end] : 0;
        place = mix(mix(round, above << 32 | below), run.size());
      }
      draw(line, mix(mix(place, line - run.begin), hashes_[line + kWidestContext]));
    });
    settle();
  }

  void draw(std::size_t line, std::uint64_t key) {
    const std::uint32_t first = static_cast<std::uint32_t>(key) & mask_;
    const std::uint32_t second = static_cast<std::uint32_t>(key >> 32) & mask_;
    const std::uint32_t spare = second | (has_letter(second) ? 0 : 0xC);
    const std::uint32_t value = has_letter(first) ? first : spare;
    anchors_[line] = value;
    std::uint64_t& word = slots_[value / kSlotsPerWord];
    const std::uint64_t drawn = drawn_bit(value);
    word |= drawn | (word & drawn) << 1;
  }

  /// A contested value stays spent, except in files so repetitive that values would run out.
  void settle() {
    std::size_t kept = 0;
    waiting_.keep_if([&](std::size_t line) {
      const std::uint32_t value = anchors_[line];
      const std::uint32_t contested = slots_[value / kSlotsPerWord] >> shift_of(value) >> 1 & 1;
      // Arithmetic, because no branch on this could be predicted.
      anchors_[line] = value & (contested - 1);
      kept += contested;
      return contested != 0;
    });
    spent_ += kept;
    waiting_count_ = kept;
    if (anchors_.size() + spent_ > mask_ / 2 && spent_ > mask_ / 16) free_contested_values();
  }

  void free_contested_values() {
    std::ranges::fill(slots_, 0);
    for (const std::uint32_t value : anchors_) {
      if (value != kWaiting) slots_[value / kSlotsPerWord] |= drawn_bit(value);
    }
    spent_ = 0;
  }

  static std::uint32_t shift_of(std::uint32_t value) {
    return value % kSlotsPerWord * 2;
  }
  static std::uint64_t drawn_bit(std::uint32_t value) {
    return std::uint64_t{1} << shift_of(value);
  }

  std::uint32_t mask_;
  std::vector<std::uint32_t> hashes_;   // Padded, so that every line has neighbours.
  std::vector<std::uint32_t> anchors_;  // During a round, also what the waiting lines drew.
  LineBits waiting_;
  std::size_t waiting_count_ = 0;
  std::vector<std::uint64_t> slots_;
  std::size_t spent_ = 0;
};

}  // namespace

std::optional<Anchor> Anchor::parse(std::string_view text) {
  if (text.size() < kShortestWidth || text.size() > kLongestWidth) return std::nullopt;
  const auto value = parse_number(text, 16);
  if (!value || !has_letter(static_cast<std::uint32_t>(*value))) return std::nullopt;
  return Anchor{static_cast<std::uint32_t>(*value), static_cast<std::uint32_t>(text.size())};
}

std::string Anchor::shown() const {
  std::string digits(width, '0');
  write(digits.data());
  return digits;
}

Anchors::Anchors(const Lines& lines)
    : width_(width_for(lines.size())), values_(Rounds(lines, width_).play()) {}

std::optional<std::size_t> Anchors::find(Anchor anchor) const {
  if (anchor.width != width_) return std::nullopt;
  if (++scans_ <= kScansBeforeIndex) {
    const auto found = std::ranges::find(values_, anchor.value);
    if (found == values_.end()) return std::nullopt;
    return found - values_.begin();
  }
  if (index_.size() != values_.size()) {
    for (const std::uint64_t value : values_) index_.push_back(value << 32 | index_.size());
    std::ranges::sort(index_);
  }
  const auto found = std::ranges::lower_bound(index_, std::uint64_t{anchor.value} << 32);
  if (found == index_.end() || *found >> 32 != anchor.value) return std::nullopt;
  return *found & UINT32_MAX;
}

std::vector<std::size_t> Anchors::one_digit_from(Anchor digits) const {
  std::vector<std::size_t> lines;
  if (digits.width != width_) return lines;
  if (++scans_ <= kScansBeforeIndex) {
    for (std::size_t line = 0; line < values_.size(); ++line) {
      const std::uint32_t difference = values_[line] ^ digits.value;
      if (difference != 0 && difference >> (std::countr_zero(difference) & ~3) < 16) {
        lines.push_back(line);
      }
    }
    return lines;
  }
  for (std::uint32_t shift = 0; shift < 4 * width_; shift += 4) {
    for (std::uint32_t change = 1; change < 16; ++change) {
      if (const auto line = find({digits.value ^ change << shift, width_})) lines.push_back(*line);
    }
  }
  std::ranges::sort(lines);
  return lines;
}

}  // namespace hashline
