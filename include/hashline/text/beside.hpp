#pragma once

#include <chrono>
#include <future>

namespace hashline {

/// Runs `work` on another thread when `bytes` of input make that pay, or else on first use.
template <typename Work>
auto start_beside(std::size_t bytes, Work work) {
  constexpr std::size_t kWorthAThread = std::size_t{512} * 1024;
  const auto lazily = std::launch::deferred;
  return std::async(bytes >= kWorthAThread ? std::launch::async | lazily : lazily, std::move(work));
}

}  // namespace hashline
