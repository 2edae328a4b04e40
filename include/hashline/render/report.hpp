#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/ci/verify.hpp"
#include "hashline/render/output.hpp"

// The outcome of `verify` and `replay`, for people and for CI systems.

namespace hashline {

struct Report {
  enum class Level { pass, warning, failure };

  struct Note {
    Level level = Level::failure;
    /// From the top of the worktree, or empty.
    std::string path;
    /// Counted from 1.
    std::optional<std::size_t> line;
    std::string message;
    /// Diff lines, or a command's output.
    std::string detail;

    /// The place and the message, on one line.
    std::string headline() const;
  };

  /// A commit, an edit or a file.
  struct Case {
    std::string name;
    std::string status;
    Level level = Level::pass;
    std::vector<Note> notes;
  };

  std::string title;
  std::vector<Case> cases;
  /// One line; empty when there is nothing to say.
  std::string summary;
  /// How to mend the failures.
  std::vector<std::string> hints;
  /// Whether text lists the cases that pass too.
  bool lists_passes = false;
};

Report report_of(const Verification& verification);
Report report_of(const RangeReplay& replay);
Report report_of(const FileReplay& replay, const std::string& file_name);

std::string render_report(const Report& report, const Style& style);
std::string render_junit(const Report& report);

/// Workflow commands, at most as many as GitHub shows for one step.
std::string render_github_annotations(const Report& report);
/// Markdown for `$GITHUB_STEP_SUMMARY`, which has room for the rest.
std::string render_github_summary(const Report& report);

}  // namespace hashline
