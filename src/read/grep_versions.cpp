#include "grep_versions.hpp"

#include <algorithm>
#include <utility>

#include "hashline/os/files.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

bool holds(const Lines& lines, const Hit& hit) {
  if (hit.line >= lines.size()) return false;
  std::string_view raw = lines.bytes().substr(0, lines.offset(hit.line + 1));
  if (hit.line > 0) raw.remove_prefix(lines.offset(hit.line));
  if (raw.ends_with('\n')) raw.remove_suffix(1);
  return raw == hit.bytes || lines.text(hit.line) == hit.bytes;
}

bool holds_all(const Lines& lines, const std::vector<Hit>& hits) {
  return std::ranges::all_of(hits, [&](const Hit& hit) { return holds(lines, hit); });
}

/// git also matches what is no line here: the void after the last LF, or a BOM with nothing else.
void drop_phantom(const Lines& lines, std::vector<Hit>& hits) {
  if (!hits.empty() && hits.back().line == lines.size() &&
      hits.back().bytes == (lines.empty() ? lines.bytes() : "")) {
    hits.pop_back();
  }
}

}  // namespace

std::optional<FileHits> MatchedVersions::next(const HitWindow& window) {
  window_ = window;
  if (!search_.query().in_index || search_.query().only_paths) return search_.next(window);
  PathSet paths;
  while (std::optional<FileHits> found = search_.next(window)) {
    paths.insert(found->path);
    found_in_index_.push_back(*std::move(found));
  }
  search_.expect(paths);
  if (found_in_index_.empty()) return std::nullopt;
  FileHits found = std::move(found_in_index_.front());
  found_in_index_.pop_front();
  return found;
}

bool MatchedVersions::behind_symlink(const RepoPath& path) {
  for (std::size_t end = 0; (end = path.text.find('/', end + 1)) != path.text.npos;) {
    RepoPath folder{path.text.substr(0, end)};
    if (plain_folders_.contains(folder)) continue;
    const auto status = stat_if_exists(absolute_path(repository_, folder));
    if (status && status->is_symlink()) return true;
    plain_folders_.insert(std::move(folder));
  }
  return false;
}

ConfinedPath MatchedVersions::confined(const RepoPath& path) {
  // git lists nothing outside the worktree, so only a symlinked folder can lead there.
  if (behind_symlink(path)) {
    throw Error(Code::outside_worktree, formatted("{} is behind a symlink", in_quotes(path.text)));
  }
  return known_path(repository_, path);
}

VersionPtr MatchedVersions::matched(const ConfinedPath& file, std::vector<Hit>& hits) {
  constexpr int kAttempts = 3;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    if (attempt > 0) hits = search_.again(file.path, window_);
    VersionPtr version = search_.load(file);
    if (!version) {
      hits.clear();
      return nullptr;
    }
    const Lines& lines = version->lines();
    drop_phantom(lines, hits);
    if (holds_all(lines, hits)) return version;
    if (!version->encoding().converts()) continue;
    const Lines encoded(version->file_bytes());
    if (encoded.size() == lines.size() && holds_all(encoded, hits)) return version;
  }
  throw Error(Code::stale, formatted("{} keeps changing, or git searches another form of it",
                                     in_quotes(file.shown)));
}

}  // namespace hashline
