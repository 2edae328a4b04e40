#pragma once

#include "hashline/history/chains.hpp"
#include "hashline/record/weave_select.hpp"
#include "hashline/workspace/git_state.hpp"

// Finding the files of chains in git's trees, and bringing their views up to date.

namespace hashline {

/// The entries of the index or a commit.
using Entries = std::function<std::optional<Entry>(const RepoPath&)>;
Entries head_entries(GitState& git);
Entries index_entries(GitState& git);
/// Asks git for all of `paths` at once, on first use. There are none where the commit is gone.
Entries commit_entries(const Repository& repository, const std::optional<ObjectId>& commit,
                       PathSet paths);

/// A chain's file in one tree.
struct Found {
  Chain* chain;
  RepoPath path;
  std::optional<Entry> entry;

  std::uint64_t key() const;
};

/// One for each chain. Where files have had the same path, their content decides.
std::vector<Found> find_files(GitState& git, std::span<Chain* const> chains, View view,
                              const Entries& entries);

/// What is no text counts as no file.
FileState text_state(GitState& git, const RepoPath& path, const std::optional<Entry>& entry);
FileState worktree_state(LockedWorktree& locked, const RepoPath& path);
/// Nothing where the system does not let it be read.
std::optional<FileState> readable_state(LockedWorktree& locked, const RepoPath& path);

/// The file as a stash has it, tracked or not.
FileState stashed_state(GitState& git, const ObjectId& stash, const RepoPath& path,
                        bool executable);

/// The newest of the weave's paths at which the working tree has a file.
std::optional<RepoPath> existing_path(LockedWorktree& locked, const Weave& weave);

/// Makes `view` stand for the file. The blob is read only if no view is known to be that one.
/// `passed_through` says that it is a commit of the working tree.
void update_view(LockedWorktree& locked, const Found& found, View view,
                 bool passed_through = false);
void update_views(Chains& chains, View view, const Entries& entries);

std::vector<Chain*> every(Chains& chains);
PathSet all_paths(std::span<Chain* const> chains);

/// The edits of `kept`, a weave that was put away, that are in `now` as they were, and not in
/// `base`. `now` is that weave, brought up to date.
EditSet edits_back(GitState& git, const Weave& kept, Weave now, const Entries& base);

/// The share of the text of `lines` that the weave has too, in any layout, from 0 to 1.
double likeness(const Weave& weave, const Lines& lines);

/// The weave that a fate holds for one file; nothing where git no longer has its text.
std::optional<Weave> closed_weave(LockedWorktree& locked, const Fate::File& file);

}  // namespace hashline
