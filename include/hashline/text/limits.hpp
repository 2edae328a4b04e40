#pragma once

#include <cstddef>

namespace hashline {

inline constexpr std::size_t kMiB = std::size_t{1} << 20;
inline constexpr std::size_t kMaxFileSize = 256 * kMiB;
inline constexpr std::size_t kMaxRequestSize = 64 * kMiB;
inline constexpr std::size_t kMaxJsonDepth = 64;
/// Each takes some 100 bytes once parsed. A list of new lines counts as one.
inline constexpr std::size_t kMaxJsonValues = 2'000'000;
inline constexpr std::size_t kMaxSyntaxCheckSize = kMiB;

}  // namespace hashline
