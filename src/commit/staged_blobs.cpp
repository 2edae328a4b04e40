#include "hashline/commit/staged_blobs.hpp"

#include <algorithm>

#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// No file where it is large or cannot be read, since git has the blobs in any case.
FileState small_file(LockedWorktree& locked, const RepoPath& path) {
  try {
    const auto status = stat_if_exists(absolute_path(locked.repository(), path));
    if (!status || status->size > kMiB) return {};
    return worktree_tree(locked)(path);
  } catch (const Error&) {
    return {};
  }
}

void gather_versions(LockedWorktree& locked, JournalQuery& journal, const RepoPath& path,
                     const EntryChange& change) {
  constexpr std::size_t kMostEdits = 64;
  FileState file = small_file(locked, path);
  for (std::size_t age = 0; file.text && file.id; ++age) {
    const bool is_committed = change.before && change.before->id == file.id;
    if (is_committed || (change.after && change.after->id == file.id)) {
      locked.git().offer_blob(file.text);
    }
    const EditPtr edit = is_committed || age == kMostEdits ? nullptr : journal.edit(age);
    if (!edit) return;
    const auto made = std::ranges::find(edit->files, path, &FileChange::to);
    if (made == edit->files.end() || made->after != file.id) continue;
    file = {made->text_before(*file.text), made->before};
  }
}

}  // namespace

void gather_staged_blobs(LockedWorktree& locked, JournalQuery& journal) {
  constexpr std::size_t kMostFiles = 16;
  const EntryChanges& staged = locked.git().staged();
  if (staged.size() > kMostFiles) return;
  for (const auto& [path, change] : staged) gather_versions(locked, journal, path, change);
}

}  // namespace hashline
