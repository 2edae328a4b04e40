#pragma once

#include "hashline/read/grep.hpp"
#include "selection.hpp"

namespace hashline::mcp {

/// Runs `grep` in each worktree that holds some of the selection, outer ones first, until its page
/// is full. What is left out goes into its notes. Throws `not_found` where no file is selected.
void search_worktrees(Worktrees& worktrees, Selection& selection, const SearchQuery& query,
                      Grep& grep);

}  // namespace hashline::mcp
