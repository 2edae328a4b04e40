#include <algorithm>
#include <deque>

#include "hashline/ci/replay.hpp"
#include "hashline/history/audit_commit.hpp"

namespace hashline {
namespace {

/// Has git unpack a commit's blobs while earlier commits are being checked.
void announce_blobs(ObjectReader& objects, const Commit& commit) {
  if (commit.is_merge()) return;
  PathSet paths;
  for (const Trailer& trailer : find_trailers(commit.message).trailers) paths.insert(trailer.path);
  for (const auto& [path, change] : commit.changes) {
    for (const std::optional<Entry>& entry : {change.before, change.after}) {
      if (paths.contains(path) && entry && entry->is_file()) objects.announce(entry->id.hex());
    }
  }
}

}  // namespace

bool RangeReplay::ok() const {
  return std::ranges::none_of(
      commits, [this](const ReplayedCommit& commit) { return fails(commit.status); });
}

RangeReplay replay_range(const Repository& repository, const std::vector<std::string>& revisions,
                         Strictness strictness, const Progress& progress) {
  constexpr std::size_t kLookAhead = 16;
  RangeReplay replay{.strict = strictness == Strictness::strict};
  ObjectReader objects(repository);
  CommitWalk walk(repository, revisions);
  std::deque<Commit> queue;
  for (bool more = true; more || !queue.empty();) {
    if (std::optional<Commit> next = more ? walk.next() : std::nullopt) {
      if (next->is_merge() && next->changes.empty()) continue;
      announce_blobs(objects, *next);
      queue.push_back(*std::move(next));
      if (queue.size() < kLookAhead) continue;
    } else {
      more = false;
      if (queue.empty()) break;
    }
    Audit audited = audit(repository, objects, queue.front());
    replay.commits.push_back(
        {queue.front().id, queue.front().subject(), audited.status, std::move(audited.findings)});
    queue.pop_front();
    progress(replay.commits.size());
  }
  return replay;
}

}  // namespace hashline
