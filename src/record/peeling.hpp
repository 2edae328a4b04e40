#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "hashline/record/edit_record.hpp"
#include "hashline/record/tree.hpp"

// What peeling an edit off the source and off the target share.

namespace hashline {

/// Puts `text` back where the change found its file. Returns what is left of a new file.
inline TextPtr restore(TreeOverlay& tree, const FileChange& change, TextPtr text,
                       std::optional<ObjectId> id = {}) {
  FileState state = std::exchange(tree[change.path()], {});
  if (!change.from) return text->bytes().empty() ? nullptr : text;
  if (!change.to) state = {.encoding = change.encoding, .executable = change.executable};
  if (change.changes_mode) state.executable = !change.executable;
  state.text = std::move(text);
  state.id = std::move(id);
  tree[*change.from] = std::move(state);
  return nullptr;
}

/// Whether `tree` has the file where the change left it, and not where the change took it from.
inline bool has_shape(TreeOverlay& tree, const FileChange& change) {
  if (change.to && !tree[*change.to].exists()) return false;
  if (change.changes_mode && tree[*change.to].executable != change.executable) return false;
  return !change.from || change.from == change.to || !tree[*change.from].exists();
}

}  // namespace hashline
