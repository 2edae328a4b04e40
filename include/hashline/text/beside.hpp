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

/// Likewise, or else at once. So the work is done when the result is dropped, at the latest.
template <typename Work>
std::future<void> do_beside(std::size_t bytes, Work work) {
  std::future<void> done = start_beside(bytes, std::move(work));
  if (done.wait_for(std::chrono::seconds(0)) == std::future_status::deferred) done.get();
  return done;
}

}  // namespace hashline
