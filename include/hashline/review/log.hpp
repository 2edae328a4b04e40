#pragma once

#include "hashline/history/selector.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

struct LogOptions {
  enum class Only { any, open, committed };

  Only only = Only::any;
  std::size_t limit = SIZE_MAX;
};

struct Log {
  /// Newest first, each with its files as they now stand. None has `open`.
  std::vector<LoggedEdit> edits;
  /// How many damaged stretches of the journal were passed over.
  std::size_t damaged = 0;
};

/// The text of an ignored file is left out, unless its edit is named.
Log read_log(Workspace& workspace, const Selector& selector, const LogOptions& options);

/// The net effect of the selected open edits, and of nothing else.
std::vector<Transition> pending_changes(Workspace& workspace, const Selector& selector);

}  // namespace hashline
