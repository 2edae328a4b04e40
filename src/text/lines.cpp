#include "hashline/text/lines.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace hashline {
namespace {

constexpr std::size_t kBlockSize = 64;

/// One bit for each LF of a block. The compiler compares the bytes side by side.
std::uint64_t line_feeds_in(const char* block) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kGathersLowBits = 0x0102040810204080;
  std::array<std::uint8_t, kBlockSize> found;
  for (std::size_t byte = 0; byte < kBlockSize; ++byte) found[byte] = block[byte] == '\n' ? 1 : 0;
  std::uint64_t bits = 0;
#pragma GCC unroll 8
  for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, kBlockSize / 8>>(found)) {
    bits = bits >> 8 | (word * kGathersLowBits & std::uint64_t{0xFF} << 56);
  }
  return bits;
}

/// Writes where the line after each LF starts, and returns the end of what counts. A search for
/// each LF would spend most of its time on mispredicted branches, so this writes four at a time.
std::uint32_t* write_starts(std::uint64_t feeds, std::size_t block, std::uint32_t* out) {
  do {
#pragma GCC unroll 4
    for (int step = 0; step < 4; ++step) {
      *out =
          static_cast<std::uint32_t>(block + std::countr_zero(feeds | std::uint64_t{1} << 63) + 1);
      out += feeds != 0 ? 1 : 0;
      feeds &= feeds - 1;
    }
  } while (feeds != 0);
  return out;
}

}  // namespace

Lines::Lines(std::string_view bytes) : bytes_(bytes) {
  constexpr std::size_t kShortLineLength = 24;
  constexpr std::size_t kBatchSize = 16 * kBlockSize;
  starts_.reserve(bytes.size() / kShortLineLength + 2);
  starts_.push_back(bytes.starts_with(kUtf8Bom) ? static_cast<std::uint32_t>(kUtf8Bom.size()) : 0);
  std::size_t done = 0;
  while (bytes.size() - done >= kBatchSize) {
    std::array<std::uint32_t, kBatchSize + 1> batch;
    std::uint32_t* end = batch.data();
    std::array<std::uint64_t, kBatchSize / kBlockSize> feeds;
    for (std::size_t block = 0; block < feeds.size(); ++block) {
      feeds[block] = line_feeds_in(bytes.data() + done + block * kBlockSize);
    }
    for (const std::uint64_t in_block : feeds) {
      end = write_starts(in_block, done, end);
      done += kBlockSize;
    }
    starts_.insert(starts_.end(), batch.data(), end);
  }
  while ((done = bytes.find('\n', done)) != bytes.npos) {
    starts_.push_back(static_cast<std::uint32_t>(++done));
  }
  if (starts_.back() != bytes.size()) starts_.push_back(static_cast<std::uint32_t>(bytes.size()));
}

LineList Lines::texts(LineSpan span) const {
  std::string copy;
  copy.reserve(raw(span).size() + 1);
  for (std::size_t line = span.begin; line < span.end; ++line) copy.append(text(line)) += '\n';
  return LineList::of_bytes(std::move(copy));
}

std::size_t Lines::line_at(std::size_t position) const {
  const auto next = std::upper_bound(starts_.begin() + 1, starts_.end(), position);
  return static_cast<std::size_t>(next - starts_.begin()) - 1;
}

}  // namespace hashline
