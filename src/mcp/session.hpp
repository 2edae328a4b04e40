#pragma once

#include "hashline/record/edit_record.hpp"
#include "rpc.hpp"
#include "worktrees.hpp"

namespace hashline::mcp {

/// What a server keeps from one message to the next.
struct Session {
  struct OwnEdit {
    EditId id;
    /// The top folder of its worktree.
    std::string worktree;
  };

  explicit Session(ServerOptions options);

  /// Works out who makes the call that has this `_meta`, and has the worktrees act for them.
  void identify_caller(const Json& meta);

  std::optional<std::size_t> page_size;
  Worktrees worktrees;
  std::string client_name;
  /// Whether the client's `initialize` offered them.
  bool has_roots = false;
  /// Those made for the caller's session. Oldest first, without undos.
  std::vector<OwnEdit> edits;

 private:
  std::optional<std::string> agent_;
  /// The session of a caller that names none.
  std::string own_id_;
  std::string current_id_;
  std::map<std::string, std::vector<OwnEdit>> edits_of_others_;
};

}  // namespace hashline::mcp
