#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "hashline/ci/replay.hpp"
#include "hashline/edit/plan.hpp"
#include "hashline/record/export.hpp"

namespace hashline {

using RecordedVersions = std::map<ObjectId, TextPtr>;

inline PlanOptions plan_options(LockedWorktree& locked, DocumentSource source,
                                const FileReplayOptions& options, RecordedVersions& recorded) {
  // The guards judged each edit when it was made; here its recorded result does.
  return {.source = std::move(source),
          .base = locked.repository().root(),
          .author = Author::file,
          .syntax = SyntaxPolicy::off,
          .three_way = options.three_way,
          .force = true,
          .recorded_versions = &recorded};
}

/// The working tree with edits made in memory.
class InMemoryReplay {
 public:
  explicit InMemoryReplay(LockedWorktree& locked) : locked_(locked) {}

  /// Whether the edit had to be carried.
  bool apply(const ExportedEdit& edit, const FileReplayOptions& options) {
    const DocumentSource source = [this](const ConfinedPath& file) { return find(file).now; };
    bool carried = false;
    for (const PlannedFile& planned :
         plan_requests(locked_, edit.requests, plan_options(locked_, source, options, recorded_))) {
      std::optional<RepoPath> origin;
      if (planned.from) {
        origin = std::exchange(find(*planned.from).origin, std::nullopt);
        find(*planned.from).now.reset();
      }
      if (planned.to) {
        File& file = find(*planned.to);
        file.now = Document{planned.after, planned.executable};
        file.origin = origin;
      }
      carried = carried || planned.carried;
    }
    return carried;
  }

  std::vector<Transition> net_changes() const {
    PathSet kept;
    std::vector<Transition> transitions;
    for (const auto& [path, file] : files_) {
      if (!file.now) continue;
      const bool moved_here = !file.was && file.origin && !files_.at(*file.origin).now;
      const std::optional<RepoPath> from = file.was     ? path
                                           : moved_here ? file.origin
                                                        : std::nullopt;
      if (from) kept.insert(*from);
      transitions.push_back(
          {from, path, from ? state_of(files_.at(*from).was) : FileState{}, state_of(file.now)});
    }
    for (const auto& [path, file] : files_) {
      if (file.was && !kept.contains(path)) {
        transitions.push_back({path, std::nullopt, state_of(file.was)});
      }
    }
    return transitions;
  }

  /// Each touched path with its version now, or null.
  std::map<RepoPath, VersionPtr> versions() const {
    std::map<RepoPath, VersionPtr> all;
    for (const auto& [path, file] : files_) all[path] = file.now ? file.now->version : nullptr;
    return all;
  }

 private:
  struct File {
    std::optional<Document> was;
    std::optional<Document> now;
    /// Where the file that is here now started out.
    std::optional<RepoPath> origin;
  };

  File& find(const ConfinedPath& file) {
    if (const auto known = files_.find(file.path); known != files_.end()) return known->second;
    const std::optional<Document> document = load_document(locked_, file);
    return files_[file.path] = {document, document,
                                document ? std::optional(file.path) : std::nullopt};
  }

  LockedWorktree& locked_;
  std::map<RepoPath, File> files_;
  RecordedVersions recorded_;
};

}  // namespace hashline
