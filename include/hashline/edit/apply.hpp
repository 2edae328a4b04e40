#pragma once

#include <string>
#include <vector>

#include "hashline/workspace/results.hpp"
#include "hashline/workspace/workspace.hpp"

namespace hashline {

struct ApplyOptions {
  Place place = Place::worktree;
  RowFormat format = RowFormat::hash;
  SyntaxPolicy syntax = SyntaxPolicy::warn;
  bool stage = false;
  bool commit = false;
  bool three_way = false;
  bool force = false;
  bool only_check = false;
  /// Overrides the requests' own.
  std::string message;

  static ApplyOptions from(const Settings& settings);
};

/// Applies `requests` as one transaction. Throws `Refusal`, or a plain `Error` where no one file is
/// at fault; either way nothing was written.
EditResult apply_requests(Workspace& workspace, const std::vector<Request>& requests,
                          const ApplyOptions& options);

/// The request that makes `content` the whole of the file `PATH` or `PATH#TAG`.
Request write_request(std::string_view target, std::string content);

}  // namespace hashline
