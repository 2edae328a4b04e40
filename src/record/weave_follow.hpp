#pragma once

#include "weave_match.hpp"

namespace hashline {

/// A stretch between two matched lines.
struct Gap {
  /// `before` is in the weave, and `after` holds the version's new lines.
  Hunk lines;
  bool only_layout = false;
  bool has_tokens = true;
  bool reindents = false;
};

/// The gaps in `range`, but for those where nothing happened.
std::vector<Gap> gaps_in(const Weave& weave, View prior, const Matches& matches, Hunk range);

/// The newest change that wrote one of the working tree's lines in `span`, or else that removed one
/// from among them.
ChangeNumber change_in(const Weave& weave, LineSpan span);

/// Whether it is uncommitted work of the user's.
bool is_users(const Weave& weave, const WeaveLine& line);

/// The edits that an outside change from the working tree to `lines` belongs to.
struct Following {
  struct Writer {
    ChangeNumber change = 0;
    bool reworks = false;
  };
  std::vector<Gap> gaps;
  /// By line of the version, for new lines.
  std::map<std::size_t, Writer> writers;
  /// By index in the weave, for lines that go.
  std::map<std::size_t, ChangeNumber> removers;
  /// Deletions whose lines seem to have come back in another layout.
  std::vector<ChangeNumber> doubted;
};

/// Near edits, this matches anew by tokens. A line that `later` still has was not reworked.
Following follow_edits(const Weave& weave, const RepoPath& path, const Lines& lines,
                       Matcher& matcher, const Lines* later);

}  // namespace hashline
