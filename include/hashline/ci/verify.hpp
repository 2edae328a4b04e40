#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hashline/ci/replay.hpp"

namespace hashline {

struct Complaint {
  /// A warning does not fail the check.
  bool fails = true;
  /// A refusal code, `unrecorded` or `mismatch`.
  std::string code;
  /// From the top of the worktree, or a patch file as it was given.
  std::string path;
  /// Counted from 0.
  std::optional<std::size_t> line;
  std::string problem;
  /// The lines at fault.
  std::string detail;
};

struct Verification {
  /// The staged files or patch files that were looked at.
  std::vector<std::string> checked;
  std::vector<Complaint> complaints;

  bool ok() const;
};

/// Checks what is about to be committed.
Verification verify_staged(Workspace& workspace, Strictness strictness, SyntaxPolicy syntax);

struct PatchFile {
  std::string name;
  std::string content;
};

/// Checks that each patch file applies to the index.
Verification verify_patches(Workspace& workspace, const std::vector<PatchFile>& patches,
                            SyntaxPolicy syntax);

}  // namespace hashline
