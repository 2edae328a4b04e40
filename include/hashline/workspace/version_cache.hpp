#pragma once

#include <list>
#include <optional>

#include "hashline/patch/file_syntax.hpp"
#include "hashline/text/repo_path.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

/// The last version seen of a few files, with its ID, anchors and parse, so that a server need not
/// work them out again. An entry counts only once the file's bytes have been compared with it.
class VersionCache {
 public:
  struct Entry {
    RepoPath path;
    VersionPtr version;
    /// Of this version or an earlier one.
    std::optional<KnownParse> parse;
    bool parsed_ahead = false;
  };

  /// Null when there is none. Valid until the next `put`.
  const Entry* find(const RepoPath& path) const;
  std::optional<KnownParse> parse_of(const RepoPath& path) const;
  /// An entry without a parse keeps that of the one that it replaces.
  void put(Entry entry);

  /// Whether an entry lacks the parse of its version, which a block edit would need.
  bool can_parse_ahead() const;
  /// Makes one such parse, that of the newest entry first. For when there is nothing else to do.
  void parse_ahead();

 private:
  void trim();

  /// Most recently put first.
  std::list<Entry> entries_;
};

}  // namespace hashline
