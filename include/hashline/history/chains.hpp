#pragma once

#include <list>

#include "hashline/record/fate.hpp"
#include "hashline/store/chain_files.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

/// One file with open edits, in memory.
struct Chain {
  Weave weave;
  /// Where it is stored; empty for a new one.
  std::string file;
  bool changed = false;
  /// git has put its edits aside for a moment, or the file cannot be read. So the weave's working
  /// tree is not the real one.
  bool hidden = false;
  bool head_changed = false;
  /// The weave as it was before this command found the file changed.
  std::optional<Weave> before;
};

/// The chains that a command has loaded, and all else that it has to store with them.
class Chains {
 public:
  explicit Chains(LockedWorktree& locked) : locked_(locked), files_(locked.workspace().state()) {}

  /// Those of `paths`, and of the other files of their edits.
  void load(const PathSet& paths);
  void load_all();
  Chain& add(Weave weave);

  std::list<Chain>& all() { return chains_; }
  /// The chain whose file is at `path` in `view`, or else one whose file was there and is gone.
  Chain* at(const RepoPath& path, View view = View::worktree);

  LockedWorktree& locked() { return locked_; }
  const ChainFiles& files() const { return files_; }
  void note(Fate fate);
  void note(Append append) { appends_.push_back(std::move(append)); }
  /// The fates that are not in the journal yet, oldest first.
  const std::vector<Fate>& fates() const { return fates_; }

  /// Makes these changes the user's. What is left of their edits counts as split.
  void close(const std::function<Changes(Chain&)>& changes_in);
  void close(const EditSet& edits);

  /// Adds all that has changed to `transaction`, after which it counts as stored.
  void add_to(Transaction& transaction);
  /// Once that transaction is through.
  void note_saved();

  /// Both, with a transaction of its own.
  void save();

 private:
  void load_file(const std::string& file);
  bool lacks_parts() const;
  std::string file_for(const Chain& chain) const;

  LockedWorktree& locked_;
  ChainFiles files_;
  std::list<Chain> chains_;
  std::set<std::string> tried_;
  bool has_moved_ = false;
  bool has_all_ = false;
  std::vector<Fate> fates_;
  std::vector<Append> appends_;
  /// The files that the transaction gives a new content, with the size of that.
  std::map<std::string, std::size_t> renewed_;
};

}  // namespace hashline
