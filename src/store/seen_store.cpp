#include "hashline/store/seen_store.hpp"

#include <algorithm>

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/packing.hpp"

namespace hashline {
namespace {

/// A new format of these records takes a new folder.
constexpr std::string_view kFolder = "shown-2";
constexpr std::size_t kBucketSize = std::size_t{64} * 1024;

std::string bucket_file(const StateDir& state, std::size_t number) {
  return state.path(formatted("{}/{:02x}", kFolder, number));
}

}  // namespace

void SeenStore::switch_to(std::string reader, Kept kept) {
  reader_ = std::move(reader);
  kept_ = kept;
}

std::string SeenStore::load(std::size_t number) const {
  if (kept_ == Kept::in_process) return in_process_.at(number);
  // A record that cannot be kept up to date would only mislead.
  if (!state_->writable()) return {};
  const std::string bytes = read_if_readable(bucket_file(*state_, number)).value_or("");
  return std::string(frame_payload(bytes).value_or(""));
}

void SeenStore::store(std::size_t number, std::string bytes) {
  if (kept_ == Kept::in_process) {
    in_process_.at(number) = std::move(bytes);
    return;
  }
  if (!state_->writable()) return;
  const std::string file = bucket_file(*state_, number);
  if (!stat_if_exists(file) && !state_->make_folder(kFolder)) return;
  // In place, which is several times faster than a rename; the checksum tells a torn write.
  const Fd out = state_->open_file(file, Opening::overwrite);
  if (!out || !write_frame(out.get(), bytes)) remove_file(file);
}

SeenLines& SeenStore::of(const RepoPath& path) {
  const std::uint64_t key = hash_bytes(path.text, hash_bytes(reader_));
  const auto [opened, is_new] = open_.try_emplace(key % kBuckets);
  Bucket& bucket = opened->second;
  if (is_new) {
    bucket.stored = load(key % kBuckets);
    for (Unpacker in(bucket.stored); !in.done();) {
      bucket.packed.push_back({in.number(), in.flag(), in.string()});
    }
  }
  const auto [record, is_fresh] = bucket.records.try_emplace(key);
  if (!is_fresh) return record->second;
  const auto stored = std::ranges::find(bucket.packed, key, &Packed::key);
  if (stored != bucket.packed.end()) record->second = SeenLines::unpack(stored->bytes);
  return record->second;
}

void SeenStore::save() {
  for (auto& [number, bucket] : open_) {
    Packer out;
    for (const auto& [key, shown] : bucket.records) {
      if (shown.epochs().empty()) continue;
      out.number(key).number(shown.is_worked_on()).string(shown.pack());
    }
    // A search of many files must not push out those that the agent works on.
    std::size_t worked_on_size = 0;
    for (const auto& [key, worked_on, bytes] : bucket.packed) {
      if (bucket.records.contains(key)) continue;
      if (worked_on) worked_on_size += bytes.size();
      if (out.bytes().size() < kBucketSize || (worked_on && worked_on_size < kBucketSize / 2)) {
        out.number(key).number(worked_on).string(bytes);
      }
    }
    if (out.bytes() != bucket.stored) store(number, out.take());
  }
  open_.clear();
}

}  // namespace hashline
