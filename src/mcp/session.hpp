#pragma once

#include "hashline/record/edit_record.hpp"
#include "worktrees.hpp"

namespace hashline::mcp {

/// What a server keeps from one message to the next.
struct Session {
  struct OwnEdit {
    EditId id;
    /// The top folder of its worktree.
    std::string worktree;
  };

  explicit Session(ServerOptions options)
      : page_size(options.page_size), worktrees(std::move(options)) {}

  std::optional<std::size_t> page_size;
  Worktrees worktrees;
  std::string client_name;
  /// Whether the client's `initialize` offered them.
  bool has_roots = false;
  /// Oldest first, without undos.
  std::vector<OwnEdit> edits;
};

}  // namespace hashline::mcp
