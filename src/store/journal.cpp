#include "hashline/store/journal.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::string_view kName = "journal";
constexpr std::size_t kSegmentSize = kMiB;
constexpr std::size_t kRetainedSize = 64 * kMiB;

std::string segment_path(const StateDir& state, std::uint64_t number) {
  return state.path(formatted("{}.{}", kName, number));
}

/// Oldest first.
std::vector<std::uint64_t> closed_segments(const StateDir& state) {
  std::vector<std::uint64_t> numbers;
  for (const std::string& name : names_in(state.path())) {
    std::string_view rest = name;
    if (take_until(rest, '.') != kName) continue;
    if (const auto number = parse_number(rest)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::uint64_t size_of(const std::string& path) {
  const std::optional<FileInfo> status = stat_if_exists(path);
  return status ? status->size : 0;
}

/// A segment that is missing is empty. One that cannot be read must not pass for that.
std::string read_segment(const std::string& path) {
  std::optional<std::string> bytes = read_if_readable(path);
  if (!bytes && errno != ENOENT && errno != ENOTDIR) throw system_failure("read", path);
  return std::move(bytes).value_or("");
}

}  // namespace

std::uint64_t Journal::prepare() const {
  const std::string open_segment = state_.folder() + std::string(kName);
  const std::uint64_t size = size_of(open_segment);
  if (size < kSegmentSize) return size;

  std::vector<std::uint64_t> numbers = closed_segments(state_);
  numbers.push_back(numbers.empty() ? 1 : numbers.back() + 1);
  if (!rename_file(open_segment, segment_path(state_, numbers.back()))) {
    throw system_failure("rename", open_segment);
  }

  std::uint64_t retained = 0;
  for (auto number = numbers.rbegin(); number != numbers.rend(); ++number) {
    const std::string path = segment_path(state_, *number);
    if (retained >= kRetainedSize) remove_file(path);
    // One huge edit must not push out all the others.
    retained += std::min<std::uint64_t>(size_of(path), kRetainedSize / 4);
  }
  return 0;
}

void Journal::append(const EditRecord& edit) const {
  const std::string path = state_.path(kName);
  const std::string payload = pack_edit(edit);
  const Fd file = state_.open_file(path, Opening::append);
  if (!file || !write_frame(file.get(), payload)) {
    throw system_failure("write", path);
  }
}

bool Journal::reaches_past(std::uint64_t size) const {
  return size_of(state_.path(kName)) > size;
}

void Journal::truncate(std::uint64_t size) const {
  const std::string path = state_.path(kName);
  if (reaches_past(size) && !truncate_file(path, size)) {
    throw system_failure("truncate", path);
  }
}

struct Journal::Reader::Segment {
  explicit Segment(const std::string& path) : bytes(read_segment(path)), frames(frames_in(bytes)) {}

  std::string bytes;
  Frames frames;
};

bool Journal::Reader::load_older_segment() {
  if (!segment_) {
    if (!*open_) *open_ = std::make_shared<const Segment>(state_.path(kName));
    segment_ = *open_;
  } else {
    if (!older_) older_ = closed_segments(state_);
    if (older_->empty()) return false;
    segment_ = std::make_shared<const Segment>(segment_path(state_, older_->back()));
    older_->pop_back();
  }
  left_ = segment_->frames.payloads.size();
  damaged_ += segment_->frames.damaged;
  return true;
}

bool Journal::Reader::advance() {
  while (left_ == 0) {
    if (!load_older_segment()) return false;
  }
  current_ = segment_->frames.payloads[--left_];
  ++count_;
  return true;
}

EditPtr Journal::Reader::unpack() const {
  return std::make_shared<const EditRecord>(unpack_edit(current_));
}

EditPtr Journal::Reader::next() {
  return advance() ? unpack() : nullptr;
}

bool Journal::Reader::pass_to(const PathSet& paths) {
  while (const std::optional<EditHead> head = skim()) {
    if (head->touches(paths)) return true;
  }
  return false;
}

std::optional<EditHead> Journal::Reader::skim() {
  return advance() ? std::optional(EditHead(current_)) : std::nullopt;
}

}  // namespace hashline
