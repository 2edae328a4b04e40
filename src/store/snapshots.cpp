#include "hashline/store/snapshots.hpp"

#include <algorithm>
#include <ctime>
#include <tuple>

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/packing.hpp"

namespace hashline {
namespace {

constexpr std::string_view kFolder = "snapshots";
constexpr std::size_t kLargestText = 32 * kMiB;
constexpr std::size_t kBudget = 256 * kMiB;
/// What a snapshot counts as at least, which bounds their number.
constexpr std::size_t kLeastCost = std::size_t{32} * 1024;
constexpr std::size_t kCostBetweenPrunings = kBudget / 8;

std::string name_start(const RepoPath& path) {
  return formatted("{:016x}-", hash_bytes(path.text));
}

std::string file_of(const StateDir& state, std::string_view name) {
  return state.path(formatted("{}/{}", kFolder, name));
}

}  // namespace

bool Snapshots::wants(const RepoPath& path, const Version& version) const {
  const std::size_t size = version.text()->bytes().size();
  if (!state_.writable() || size > kLargestText) return false;
  const std::string file = file_of(state_, name_start(path) + version.id().hex());
  const std::optional<FileInfo> kept = stat_if_exists(file);
  if (!kept || kept->size != kFrameHeaderSize + size) return true;
  touch_file(file);
  return false;
}

void Snapshots::keep(const RepoPath& path, const Version& version) const {
  const std::string_view text = version.text()->bytes();
  const std::string file = file_of(state_, name_start(path) + version.id().hex());
  // Listing the folder is too slow for every call, so a share of them, by size, does it.
  if (hash_bytes(file) % kCostBetweenPrunings < std::max(text.size(), kLeastCost)) {
    prune();
    // A server would otherwise keep the room that the listing took.
    return_free_memory();
  }
  if (!state_.make_folder(kFolder)) return;
  const Fd out = state_.open_file(file, Opening::truncate);
  if (out && !write_frame(out.get(), text)) remove_file(file);
}

bool Snapshots::has(const RepoPath& path, const ObjectId& id) const {
  return can_reach(file_of(state_, name_start(path) + id.hex()));
}

TextPtr Snapshots::find(const RepoPath& path, const ObjectId& id) const {
  std::optional<std::string> bytes = read_if_readable(file_of(state_, name_start(path) + id.hex()));
  const std::optional<std::string_view> text = bytes ? frame_payload(*bytes) : std::nullopt;
  if (!text || kFrameHeaderSize + text->size() != bytes->size()) return nullptr;
  bytes->erase(0, kFrameHeaderSize);
  return make_text(*std::move(bytes));
}

std::vector<ObjectId> Snapshots::versions_of(const RepoPath& path) const {
  const std::string start = name_start(path);
  std::vector<ObjectId> named;
  for (const std::string& name : names_in(state_.path(kFolder))) {
    const std::optional<ObjectId> id =
        name.starts_with(start) ? ObjectId::parse(name.substr(start.size())) : std::nullopt;
    if (id) named.push_back(*id);
  }
  return named;
}

void Snapshots::clear() const {
  for (const std::string& name : names_in(state_.path(kFolder))) {
    if (!remove_file(file_of(state_, name))) throw system_failure("remove", file_of(state_, name));
  }
}

void Snapshots::prune() const {
  std::vector<std::tuple<std::int64_t, std::size_t, std::string>> files;
  for (const std::string& name : names_in(state_.path(kFolder))) {
    std::string file = file_of(state_, name);
    if (const auto status = stat_if_exists(file)) {
      files.emplace_back(status->modified, status->size, std::move(file));
    }
  }
  std::ranges::sort(files, std::greater<>());
  std::size_t cost = 0;
  for (const auto& [time, size, file] : files) {
    cost += std::max(size, kLeastCost);
    if (cost > kBudget) remove_file(file);
  }
}

}  // namespace hashline
