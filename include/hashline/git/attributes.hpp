#pragma once

#include <map>
#include <optional>
#include <string>

#include "hashline/git/repository.hpp"

namespace hashline {

struct Attributes {
  /// Whether a filter driver or `ident` stands between the blob and the file.
  bool filtered = false;
  /// The `working-tree-encoding`, or empty.
  std::string encoding;
};

/// Looks up attributes through one git process, which starts with the first question.
class AttributeReader {
 public:
  /// The index matters only where a sparse checkout leaves out a `.gitattributes` file.
  enum class Index { consulted, skipped };

  AttributeReader(const Repository& repository, Index index)
      : repository_(repository), index_(index) {}

  /// Starts git early.
  void warm_up();
  const Attributes& of(const RepoPath& path);

 private:
  const Repository& repository_;
  Index index_;
  std::optional<Process> process_;
  std::map<RepoPath, Attributes> known_;
};

/// Those of `paths` that are untracked and ignored.
PathSet ignored_among(const Repository& repository, const PathSet& paths);

/// Those that would be ignored if they were not tracked. This does not load the index.
PathSet matching_ignore_rules(const Repository& repository, const PathSet& paths);

}  // namespace hashline
