#pragma once

#include "weave_lines.hpp"

namespace hashline {

/// For each line of a version, the index of the weave's line that it is.
using Matches = std::vector<std::size_t>;
inline constexpr std::size_t kUnmatched = SIZE_MAX;

/// Matches a version's lines with a weave's, so that few lines are new, and edits are taken or left
/// whole. Among equals, the result is the nearest to the view `prior`. That is `scratch` for a
/// version that is older than all the edits.
class Matcher {
 public:
  using Filter = std::function<bool(const WeaveLine&)>;
  /// The weave and the lines must outlive it. Only lines that `may_match` are used.
  Matcher(const Weave& weave, View prior, const Lines& lines, Filter may_match);

  /// Matches `range.after` of the version with `range.before` of the weave.
  void match(Hunk range);
  Matches& matches() { return matches_; }
  /// The changes whose lines fit two different places equally well.
  const std::vector<ChangeNumber>& ambiguous() const { return ambiguous_; }

 private:
  using Pool = std::span<const std::size_t>;
  void divide(Pool pool, LineSpan span, int depth);
  void drop_strays(Hunk range);
  void weigh(Pool pool, LineSpan span);
  void diff(Pool pool, LineSpan span);
  int cost_of(Pool pool, std::size_t index, bool flips, bool last_flipped) const;

  const Weave& weave_;
  View prior_;
  Texts texts_;
  Filter may_match_;
  Matches matches_;
  std::vector<ChangeNumber> ambiguous_;
};

}  // namespace hashline
