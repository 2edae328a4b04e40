#pragma once

#include <map>
#include <memory>
#include <optional>

#include "hashline/git/attributes.hpp"
#include "hashline/git/index.hpp"
#include "hashline/git/objects.hpp"
#include "hashline/workspace/documents.hpp"

namespace hashline {

/// The index and HEAD as they were when first asked about. Each question starts git only if an
/// earlier one has not answered it.
///
/// Files are handled in the form that git stores, with its line ends and in UTF-8, since carrying
/// does not depend on either. Only a filtered file goes through smudge and clean.
class GitState {
 public:
  explicit GitState(const Repository& repository);

  /// Starts on the answers for these paths, so that git works while we do.
  void expect(const PathSet& paths);
  void expect_staged();
  /// Both, but for paths that are known to be staged.
  void expect_entries(PathSet paths);
  /// Starts `diff-index HEAD` without pinning HEAD. Do not use it when committing.
  void glance_at_staged();

  /// Starts `git status`, whose answer then serves most questions. It lacks the entries' flags, so
  /// do not use it when staging.
  void expect_status();

  /// Every path that is staged, modified or untracked.
  const PathSet& uncommitted();

  ObjectReader& objects();
  const std::string& index_stamp() const { return index_stamp_; }
  /// Nothing on an unborn branch.
  const std::optional<ObjectId>& head();
  /// HEAD, or the empty tree.
  ObjectId head_or_empty();
  /// How the index differs from HEAD.
  const EntryChanges& staged();

  /// At an unmerged path, one of its sides.
  std::optional<Entry> index_entry(const RepoPath& path);
  bool is_unmerged(const RepoPath& path);
  /// Whether a sparse checkout leaves the file out of the working tree.
  bool is_left_out(const RepoPath& path);
  const std::map<RepoPath, IndexEntry>& known_index_entries() const { return index_; }
  std::optional<Entry> head_entry(const RepoPath& path);
  /// Those of `paths` that are untracked and ignored.
  PathSet ignored(const PathSet& paths);

  const TextPtr& blob(const ObjectId& id);
  /// Saves asking git for the blob with these bytes.
  void offer_blob(const TextPtr& bytes);
  /// Throws `binary` or `encoding`. The version's ID is the entry's.
  Document document(const ConfinedPath& file, const Entry& entry);
  FileState state(const RepoPath& path, const std::optional<Entry>& entry);
  Tree index_tree();
  Tree head_tree();
  /// Throws `conflict` at an unmerged path.
  DocumentSource index_documents();
  DocumentSource head_documents();

  /// The version that a checkout of the entry gives; null when that is no text.
  VersionPtr checked_out(const RepoPath& path, const Entry& entry);

  /// `file` as git would store it at `path`, with its blob ID. A base with CRLF keeps them, as it
  /// does under `git add`. Throws `conflict` where that would mix two encodings.
  FileState committed_form(const RepoPath& path, FileState file, const FileState& base, Keep keep);
  /// Waits until git has the blobs that were to be kept.
  void wait_for_blobs() { writer_.finish(); }
  /// Whether `version`, in the working tree at `path`, would be committed as blob `id`.
  bool commits_as(const RepoPath& path, const Version& version, const ObjectId& id);

 private:
  /// False when all are listed already.
  bool start_listing(const PathSet& paths);
  void take_listing();
  void take_status();
  const IndexEntry* listed(const RepoPath& path);
  bool may_be_filtered(std::string_view text) const;
  /// Empty where there is no such file.
  std::string bytes_on_disk(const RepoPath& path) const;
  std::string unfiltered(const RepoPath& path, const ObjectId& id);
  void refuse_mixed_encodings(const RepoPath& path, const FileState& file,
                              const FileState& base) const;
  std::string worktree_bytes(const RepoPath& path, const FileState& file);

  const Repository& repository_;
  std::string index_stamp_;
  bool has_filter_drivers_;
  AttributeReader attributes_;
  BlobWriter writer_;
  std::unique_ptr<ObjectReader> objects_;
  std::optional<std::optional<ObjectId>> head_;
  std::optional<Process> comparing_;
  std::optional<EntryChanges> staged_;
  std::optional<Process> status_;
  std::optional<PathSet> uncommitted_;
  std::optional<Process> listing_;
  PathSet listed_;
  std::map<RepoPath, IndexEntry> index_;
  std::map<ObjectId, TextPtr> blobs_;
  std::size_t blob_bytes_ = 0;
  std::map<RepoPath, bool> drops_crlf_;
};

}  // namespace hashline
