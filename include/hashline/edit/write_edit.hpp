#pragma once

#include <functional>

#include "hashline/edit/plan.hpp"
#include "hashline/history/recording.hpp"

namespace hashline {

/// How far a planned edit goes.
struct WriteOptions {
  Place place = Place::worktree;
  bool stage = false;
  bool commit = false;
  bool only_check = false;
  std::string message;
  std::optional<Undoing> undoing;
  Writer writer = Writer::agent;
};

/// Plans an edit under the worktree's lock, and may adjust its options. It may be called again.
using Planner = std::function<std::vector<PlannedFile>(LockedWorktree&, WriteOptions&)>;

/// Writes, records, stages and commits one edit. When it throws, nothing was written. A commit that
/// fails is reported in the result.
EditResult write_edit(Workspace& workspace, const WriteOptions& write_options, const Planner& plan);

}  // namespace hashline
