#include "hashline/store/journal.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

constexpr std::string_view kName = "journal";
constexpr std::string_view kPrunedName = "pruned";
constexpr std::string_view kContents = "contents/";
constexpr std::size_t kSegmentSize = kMiB / 2;
constexpr std::size_t kLargestBody = kMiB / 16;

/// Oldest first.
std::vector<std::uint64_t> closed_numbers(const StateDir& state) {
  std::vector<std::uint64_t> numbers;
  for (const std::string& name : names_in(state.path())) {
    std::string_view rest = name;
    if (take_until(rest, '.') != kName) continue;
    if (const auto number = parse_number(rest)) numbers.push_back(*number);
  }
  std::ranges::sort(numbers);
  return numbers;
}

std::string segment_path(const StateDir& state, std::uint64_t number) {
  return state.path(formatted("{}.{}", kName, number));
}

std::vector<std::string> closed_segments(const StateDir& state) {
  std::vector<std::string> paths;
  for (const std::uint64_t number : closed_numbers(state))
    paths.push_back(segment_path(state, number));
  return paths;
}

std::vector<std::string> all_segments(const StateDir& state) {
  std::vector<std::string> paths = closed_segments(state);
  paths.push_back(state.path(kName));
  return paths;
}

std::string content_path(const StateDir& state, std::string_view name) {
  return state.path(kContents).append(name);
}

std::uint64_t size_of(const std::string& path) {
  return stat_if_exists(path).value_or(FileInfo{}).size;
}

}  // namespace

std::string Journal::frame(RecordHead head, std::string_view body) const {
  std::string name;
  if (body.size() <= kLargestBody) {
    head.body = body;
  } else {
    const std::string header = frame_header(body);
    head.content = name = to_hex(header.substr(kFrameMark.size()));
    const std::string path = content_path(state_, name);
    if (size_of(path) != header.size() + body.size()) {
      remove_file(path);
      state_.append(path, header);
      state_.append(path, body);
    }
    if (body.size() > kSegmentSize) remove_file(state_.path(kPrunedName));
  }
  return framed(head.pack());
}

std::string Journal::frame(const EditRecord& edit) const {
  return frame(RecordHead::of(edit), pack_edit(edit));
}

std::string Journal::frame(const Fate& fate) const {
  return frame(RecordHead::of(fate), pack_fate(fate));
}

std::uint64_t Journal::prepare() const {
  const std::string open_segment = state_.folder() + std::string(kName);
  const std::uint64_t size = size_of(open_segment);
  if (size < kSegmentSize) return size;
  const std::vector<std::uint64_t> numbers = closed_numbers(state_);
  if (!rename_file(open_segment, segment_path(state_, numbers.empty() ? 1 : numbers.back() + 1))) {
    throw system_failure("rename", open_segment);
  }
  remove_file(state_.path(kPrunedName));
  return 0;
}

void Journal::append(std::string_view frames) const {
  state_.append(state_.path(kName), frames);
}

bool Journal::reaches_past(std::uint64_t size) const {
  return size_of(state_.path(kName)) > size;
}

void Journal::truncate(std::uint64_t size) const {
  const std::string path = state_.path(kName);
  if (reaches_past(size) && !truncate_file(path, size)) throw system_failure("truncate", path);
}

template <typename Unpack>
auto Journal::unpack(const RecordHead& head, Unpack unpack_body) const {
  using Result = std::optional<decltype(unpack_body(head.body))>;
  if (head.content.empty()) return Result(unpack_body(head.body));
  const std::string bytes =
      is_hex(head.content) ? StateDir::read(content_path(state_, head.content)) : "";
  const std::optional<std::string_view> body = frame_payload(bytes);
  return body ? Result(unpack_body(*body)) : std::nullopt;
}

EditPtr Journal::edit(const RecordHead& head) const {
  std::optional<EditRecord> edit = unpack(head, unpack_edit);
  return edit ? std::make_shared<const EditRecord>(*std::move(edit)) : nullptr;
}

std::optional<Fate> Journal::fate(const RecordHead& head) const {
  return unpack(head, unpack_fate);
}

std::uint64_t Journal::size() const {
  std::uint64_t size = 0;
  for (const std::string& path : all_segments(state_)) size += size_of(path);
  for (const std::string& name : names_in(state_.path(kContents))) {
    size += size_of(content_path(state_, name));
  }
  return size;
}

std::uint64_t Journal::size(const RecordHead& head) const {
  return kFrameHeaderSize + head.pack().size() +
         (head.content.empty() ? 0 : size_of(content_path(state_, head.content)));
}

std::optional<std::uint64_t> Journal::oldest_time() const {
  const std::string bytes = StateDir::read(all_segments(state_).front());
  const Frames frames = frames_in(bytes);
  if (frames.payloads.empty()) return std::nullopt;
  return RecordHead::of(frames.payloads.front()).time;
}

std::uint64_t Journal::pruned_at() const {
  constexpr std::int64_t kNanoseconds = 1'000'000'000;
  return stat_if_exists(state_.path(kPrunedName)).value_or(FileInfo{}).modified / kNanoseconds;
}

void Journal::note_pruned() const {
  remove_file(state_.path(kPrunedName));
  state_.append(state_.path(kPrunedName), "");
}

void Journal::rewrite(const Rewriter& rewriter) const {
  std::set<std::string, std::less<>> needed;
  std::vector<std::pair<std::string, std::string>> changed;
  const std::vector<std::string> segments = all_segments(state_);
  for (auto path = segments.rbegin(); path != segments.rend(); ++path) {
    const std::string bytes = StateDir::read(*path);
    const std::vector<std::string_view> payloads = frames_in(bytes).payloads;
    std::vector<std::string> frames(payloads.size());
    for (std::size_t index = payloads.size(); index-- > 0;) {
      std::optional<std::string> other = rewriter(RecordHead::of(payloads[index]));
      frames[index] = other ? *std::move(other) : framed(payloads[index]);
      for (const std::string_view payload : frames_in(frames[index]).payloads) {
        needed.emplace(RecordHead::of(payload).content);
      }
    }
    if (std::string kept = join(frames, ""); kept != bytes)
      changed.emplace_back(*path, std::move(kept));
  }
  // Oldest first, so that a kill leaves no edit without its fate.
  for (auto segment = changed.rbegin(); segment != changed.rend(); ++segment) {
    if (segment->second.empty()) {
      remove_file(segment->first);
    } else {
      state_.replace(segment->first, segment->second);
    }
  }
  for (const std::string& name : names_in(state_.path(kContents))) {
    if (!needed.contains(name)) remove_file(content_path(state_, name));
  }
}

bool Journal::Reader::load_older_segment() {
  if (started_ && !older_) older_ = closed_segments(state_);
  if (started_ && older_->empty()) return false;
  bytes_ = StateDir::read(started_ ? older_->back() : state_.path(kName));
  if (std::exchange(started_, true)) older_->pop_back();
  Frames frames = frames_in(bytes_);
  payloads_ = std::move(frames.payloads);
  damaged_ += frames.damaged;
  return true;
}

std::optional<RecordHead> Journal::Reader::skim() {
  while (payloads_.empty()) {
    if (!load_older_segment()) return std::nullopt;
  }
  const std::string_view payload = payloads_.back();
  payloads_.pop_back();
  return RecordHead::of(payload);
}

EditPtr Journal::Reader::next(const PathSet& paths) {
  while (const std::optional<RecordHead> head = skim()) {
    if (head->kind != RecordHead::Kind::edit || !head->touches(paths)) continue;
    if (EditPtr edit = Journal(state_).edit(*head)) return edit;
  }
  return nullptr;
}

}  // namespace hashline
