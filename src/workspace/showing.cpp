#include "hashline/workspace/showing.hpp"

#include <algorithm>

#include "hashline/text/strings.hpp"

namespace hashline {

void note_shown(LockedWorktree& locked, const Excerpt& excerpt, SeenLines::Occasion occasion,
                std::size_t longest_row) {
  const VersionPtr& version = excerpt.version;
  const RepoPath& path = excerpt.file.path;
  SeenLines& shown = locked.seen_store().of(path);
  // What the agent's own edit gave can be rebuilt from the journal.
  if (!shown.last_wrote(version->id()) && locked.workspace().snapshots().wants(path, *version)) {
    locked.workspace().keep_later(path, version);
  }
  shown.show(*version, excerpt.rows, excerpt.format, occasion, longest_row);
}

void add_rows_around(LineSpan span, const Lines& lines, LineSet& rows) {
  constexpr std::size_t kContext = 2;
  constexpr std::size_t kEnds = 3;
  constexpr std::size_t kLongest = 10;
  span = {std::min(span.begin, lines.size()), std::min(span.end, lines.size())};
  LineSpan all{span.begin - std::min(span.begin, kContext),
               std::min(span.end + kContext, lines.size())};
  // Blank rows alone would not tell the agent where it is.
  const auto is_blank = [&](LineSpan part) { return trim(lines.raw(part)).empty(); };
  if (all.begin > 0 && is_blank({all.begin, span.begin})) --all.begin;
  if (all.end < lines.size() && is_blank({span.end, all.end})) ++all.end;
  if (span.size() <= kLongest) return rows.add(all);
  rows.add({all.begin, span.begin + kEnds});
  rows.add({span.end - kEnds, all.end});
}

}  // namespace hashline
