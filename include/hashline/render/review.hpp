#pragma once

#include <string>
#include <vector>

#include "hashline/render/output.hpp"
#include "hashline/review/log.hpp"
#include "hashline/review/pieces.hpp"

// Recorded edits as a person reviews them. Paths in diffs are from the top of the worktree, as
// git's are, so that `git apply` takes them.

namespace hashline {

std::string unified_diff(const FileChange& change);
std::string unified_diff(const Transition& transition);

/// A unified diff, or hunks of one, in git's colours.
std::string render_diff(std::string_view diff, const Style& style);

/// A few IDs, or else how many edits they are.
std::string edits_named(std::span<const EditId> edits);

/// Who worked, and on which prompt.
std::string render_turn(const Origin& origin, const Style& style);

struct LogFormat {
  bool oneline = false;
  bool stat = false;
  bool patch = false;
};

/// Edits of one turn stand under its heading.
void render_log(const Repository& repository, std::span<const LoggedEdit> edits,
                const LogFormat& format, const Style& style, const Sink& sink);

std::string render_status(const Repository& repository, const Status& status, const Style& style);

std::string render_piece(const PieceView& view, const Style& style);

/// RFC 3339, in local time.
std::string format_time(std::uint64_t seconds);

}  // namespace hashline
