#include "hashline/history/audit_commit.hpp"

namespace hashline {

Audit audit(const Repository& repository, ObjectReader& objects, const Commit& commit) {
  std::vector<PathChange> changes;
  for (const auto& [path, change] : commit.changes) {
    const auto id = [](const std::optional<Entry>& entry) {
      return entry ? std::optional(entry->id) : std::nullopt;
    };
    const auto is_file = [](const std::optional<Entry>& entry) {
      return !entry || entry->is_file();
    };
    changes.push_back({path, id(change.before), id(change.after),
                       change.before && change.after && change.before->mode != change.after->mode,
                       is_file(change.before) && is_file(change.after)});
  }
  const auto unchanged = [&](const RepoPath& path) -> std::optional<ObjectId> {
    // A request to the reader is one line, and it takes a leading dot for a relative path.
    if (path.text.find_first_of("\r\n") != std::string::npos) {
      const std::map<RepoPath, Entry> entries = tree_entries(repository, commit.id, {path});
      return entries.contains(path) ? std::optional(entries.at(path).id) : std::nullopt;
    }
    if (path.text.starts_with("./") || path.text.starts_with("../")) return std::nullopt;
    const std::optional<Object> object = objects.find(commit.id.hex() + ':' + path.text);
    return object ? std::optional(object->id) : std::nullopt;
  };
  // A merge's message may quote the trailers of what it merges, which say nothing of its own
  // changes.
  return audit_commit(commit.is_merge() ? "" : commit.message, changes,
                      {[&](const ObjectId& id) { return objects.blob(id); }, unchanged});
}

}  // namespace hashline
