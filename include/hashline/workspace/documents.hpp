#pragma once

#include <functional>
#include <optional>

#include "hashline/record/tree.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/workspace/workspace.hpp"

// From a file's bytes to the version that agents see, and back.

namespace hashline {

struct Document {
  VersionPtr version;
  bool executable = false;
};

/// Where an operation finds its files. Nothing means that there is no such file.
using DocumentSource = std::function<std::optional<Document>(const ConfinedPath&)>;

/// Throws `binary` or `encoding`. `attribute` gives the file's `working-tree-encoding`, and is
/// called only for bytes that are not UTF-8.
VersionPtr decode_version(std::string bytes, ObjectFormat format, std::string_view shown,
                          const std::function<std::string()>& attribute);

/// Reads the file anew and decodes it, with the errors of both. Nothing when there is no such file.
std::optional<Document> read_document(const Repository& repository, const ConfinedPath& file,
                                      const std::function<std::string()>& attribute,
                                      std::size_t limit = kMaxFileSize);

std::optional<Document> load_document(LockedWorktree& locked, const ConfinedPath& file);
DocumentSource worktree_documents(LockedWorktree& locked);

/// Throws `encoding` for text that `encoding` cannot hold.
VersionPtr encode_version(TextPtr text, const Encoding& encoding, ObjectFormat format,
                          std::string_view shown);

FileState state_of(const std::optional<Document>& document);

/// Stands for what no edit can have made or can fit: a binary file or a symlink.
FileState opaque_state();

Tree worktree_tree(LockedWorktree& locked);

/// A path that git or the journal gave, which needs no confining to be named.
ConfinedPath known_path(const Repository& repository, const RepoPath& path);

}  // namespace hashline
