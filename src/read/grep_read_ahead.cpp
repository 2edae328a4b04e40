#include "grep_read_ahead.hpp"

#include <algorithm>
#include <thread>

#include "hashline/text/limits.hpp"
#include "hashline/workspace/documents.hpp"

namespace hashline {
namespace {

/// Most searches end before threads would pay.
constexpr std::size_t kFilesWithoutThreads = 32;
constexpr std::size_t kWindowSize = 256;
constexpr std::size_t kLargestFile = kMiB;
constexpr std::size_t kMostBytesHeld = 4 * kMiB;
constexpr unsigned kMostThreads = 4;

std::size_t size_of(const FoundFile& file) {
  return file.version ? file.version->file_bytes().size() : 0;
}

VersionPtr read_plain(const Repository& repository, const ConfinedPath& file, RowFormat format) {
  try {
    const auto attribute = []() -> std::string { throw Error(Code::encoding, "not UTF-8"); };
    const std::optional<Document> document =
        read_document(repository, file, attribute, kLargestFile);
    if (!document) return nullptr;
    document->version->id();
    if (format != RowFormat::line) document->version->anchors();
    return document->version;
  } catch (const std::exception&) {
    // The caller reads it again, and reports what is wrong.
    return nullptr;
  }
}

}  // namespace

ReadAhead::~ReadAhead() {
  const Held lock(mutex_);
  ending_ = true;
  can_work_.notify_all();
}

/// False when no file is waiting, or too much is held already.
bool ReadAhead::read_one(Held& lock) {
  if (claimed_ == window_.size() || bytes_held_ > kMostBytesHeld) return false;
  Slot& slot = window_[claimed_++];
  lock.unlock();
  if (slot.content.file) {
    slot.content.version = read_plain(repository_, *slot.content.file, format_);
  }
  lock.lock();
  bytes_held_ += size_of(slot.content);
  slot.done = true;
  one_done_.notify_one();
  return true;
}

void ReadAhead::work() {
  Held lock(mutex_);
  while (!ending_) {
    if (!read_one(lock)) can_work_.wait(lock);
  }
}

void ReadAhead::refill() {
  while (window_.size() < kWindowSize) {
    std::optional<FoundFile> next = source_();
    if (!next) return;
    const Held lock(mutex_);
    window_.push_back({*std::move(next)});
    can_work_.notify_one();
  }
}

std::optional<FoundFile> ReadAhead::next() {
  if (given_++ < kFilesWithoutThreads) return source_();
  if (window_.size() <= kWindowSize / 2) refill();
  if (window_.empty()) return std::nullopt;
  // They last as long as the search, since a short-lived thread is often left on a busy core.
  static const unsigned kThreads = std::min(std::thread::hardware_concurrency(), kMostThreads);
  while (workers_.size() + 1 < kThreads) {
    workers_.push_back(start_beside(SIZE_MAX, [this] { work(); }));
  }

  Held lock(mutex_);
  while (!window_.front().done) {
    if (!read_one(lock)) one_done_.wait(lock);
  }
  FoundFile first = std::move(window_.front().content);
  window_.pop_front();
  --claimed_;
  bytes_held_ -= size_of(first);
  if (claimed_ < window_.size()) can_work_.notify_one();
  return first;
}

}  // namespace hashline
