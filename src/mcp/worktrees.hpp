#pragma once

#include <map>

#include "hashline/mcp/server.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline::mcp {

/// The worktrees that one server serves, each with its own journal and memory of what was shown.
/// A path is served if it lies in the start folder, in a worktree of the repository there, or in
/// one of the client's roots. All paths from and for the client are relative to the start folder.
class Worktrees {
 public:
  /// Gives the client's roots as absolute paths without symlinks.
  using Roots = std::function<std::vector<std::string>()>;

  explicit Worktrees(ServerOptions options);

  /// `ask` is called at most once, and only for a path that is not served otherwise.
  void begin_call(std::size_t page_size, Roots ask);
  /// Holds for each worktree that `find` gives from now on.
  void act_for(Identity caller, SeenStore::Kept seen);
  std::size_t page_size() const { return page_size_; }
  const std::vector<std::string>& roots();

  const std::string& start() const { return start_; }
  /// An absolute path as answers name it.
  std::string shown(const std::string& path) const;

  /// `given` as an absolute path without symlinks. Throws `outside_worktree` if it is not served.
  std::string admit(std::string_view given);
  /// The innermost worktree that holds such a path, or null.
  Workspace* find(const std::string& path);
  /// Both of these. It throws where there is no worktree, and makes that one the current.
  Workspace& enter(std::string_view given);

  /// The worktree of the start folder, or null.
  Workspace* home() { return home_.get(); }
  /// The one entered last, or null. It alone keeps files in its cache.
  Workspace* current() const { return current_; }
  /// The top folders of those that have been opened.
  std::vector<std::string> opened() const;

 private:
  struct Opened {
    /// What its `.git` file held. A worktree that is removed and added again may have moved.
    std::string link;
    std::unique_ptr<Workspace> workspace;
  };

  std::unique_ptr<Workspace> workspace_for(Repository repository) const;
  void open_home();
  Workspace& open(const std::string& top);
  bool in_linked_worktree(const std::string& path);

  ServerOptions options_;
  std::string start_;
  std::unique_ptr<Workspace> home_;
  /// Why there is no home, though git may have a repository there.
  std::optional<Error> no_home_;
  std::map<std::string, Opened> others_;
  Workspace* current_ = nullptr;

  std::size_t page_size_ = kSmallestPageSize;
  Identity caller_;
  SeenStore::Kept seen_ = SeenStore::Kept::in_process;
  Roots ask_roots_;
  std::optional<std::vector<std::string>> roots_;
};

}  // namespace hashline::mcp
