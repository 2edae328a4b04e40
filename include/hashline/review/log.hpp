#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/record/edit_record.hpp"
#include "hashline/record/tree.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

enum class EditState {
  /// In the working tree or the index, and not in HEAD.
  pending,
  committed,
  /// Discarded, stashed or reworked.
  superseded,
  /// An edit and its undo that have cancelled out.
  undone,
  /// It touches only ignored files.
  ignored,
};

std::string_view state_name(EditState state);

struct LoggedEdit {
  EditPtr edit;
  EditState state = EditState::pending;
  bool staged = false;
  std::optional<EditId> undone_by;
};

struct LogFilter {
  /// Files or folders, as the user gave them.
  std::vector<std::string> paths;
  std::optional<std::string> agent;
  std::optional<EditState> state;
  std::size_t limit = SIZE_MAX;
};

struct Log {
  /// Newest first.
  std::vector<LoggedEdit> edits;
  /// How many damaged stretches of the journal were passed over.
  std::size_t damaged = 0;
};

Log read_log(Workspace& workspace, const LogFilter& filter);

/// One edit; by default the newest. Throws `not_found`.
LoggedEdit show_edit(Workspace& workspace, const std::optional<std::string>& id);

/// The net effect of all pending edits, and of nothing else.
std::vector<Transition> pending_changes(Workspace& workspace);

}  // namespace hashline
