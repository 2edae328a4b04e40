#include "staged_blobs.hpp"

#include <algorithm>

#include "hashline/ops/git_state.hpp"
#include "hashline/store/files.hpp"
#include "hashline/text/limits.hpp"

namespace hashline {

void gather_staged_blobs(Turn& turn, Ledger& ledger) {
  constexpr std::size_t kMostFiles = 16;
  constexpr std::size_t kMostEdits = 64;
  const EntryChanges& staged = turn.git().staged();
  if (staged.size() > kMostFiles) return;
  for (const auto& [path, change] : staged) {
    const auto status = stat_if_exists(absolute_path(turn.repository(), path));
    if (!status || static_cast<std::size_t>(status->st_size) > kMiB) continue;
    FileState file = worktree_tree(turn)(path);
    for (std::size_t age = 0; file.id;) {
      const bool is_committed = change.before && change.before->id == file.id;
      if (is_committed || (change.after && change.after->id == file.id)) {
        turn.git().offer_blob(file.text);
      }
      const EditPtr edit = is_committed || age == kMostEdits ? nullptr : ledger.edit(age++);
      if (!edit) break;
      const auto made = std::ranges::find(edit->files, path, &FileChange::to);
      if (made == edit->files.end() || made->after != file.id) continue;
      const std::vector<Splice> back = invert(made->splices);
      if (!splices_fit(file.text->bytes(), back)) break;
      file = {make_text(apply_splices(file.text->bytes(), back)), made->before};
    }
  }
}

}  // namespace hashline
