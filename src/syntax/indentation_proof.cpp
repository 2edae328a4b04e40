// In Python, a run of whole statements at one indentation can be swapped for any other such run
// that is valid on its own, and the rest of the file is read as before. So it is enough to find a
// run around the edit that starts and ends at the same places in both versions, and parse that.

#include <algorithm>

#include "logical_lines.hpp"
#include "stand_in.hpp"

namespace hashline::syntax {
namespace {

struct Run {
  LineSpan lines;
  std::size_t indentation = 0;
};

/// Whether the line may belong to a statement above it. A name such as `cases` only widens the run.
bool may_be_clause(const Lines& lines, const LogicalLine& logical) {
  const std::string_view code = lines.text(logical.line).substr(logical.indentation);
  constexpr const char* kKeywords[] = {"else", "elif", "except", "finally", "case"};
  return std::ranges::any_of(kKeywords,
                             [&](const char* keyword) { return code.starts_with(keyword); });
}

/// The smallest run that holds `changed` and starts on a line before it, or at the top of the file.
/// It is indented by `least` or less.
Run run_around(const Lines& lines, std::span<const LogicalLine> logical, LineSpan changed,
               std::size_t least) {
  const auto first = std::ranges::lower_bound(logical, changed.begin, {}, &LogicalLine::line);
  const auto last = std::ranges::lower_bound(logical, changed.end, {}, &LogicalLine::line);
  for (auto each = first; each != last; ++each) least = std::min(least, each->indentation);

  Run run{lines.all()};
  for (auto each = first; each != logical.begin();) {
    least = std::min(least, (--each)->indentation);
    if (each->indentation != least || may_be_clause(lines, *each)) continue;
    run = {{each->line, lines.size()}, least};
    break;
  }
  const auto next = std::find_if(last, logical.end(), [&](const LogicalLine& each) {
    return each.indentation < run.indentation ||
           (each.indentation == run.indentation && !may_be_clause(lines, each));
  });
  if (next != logical.end()) run.lines.end = next->line;
  return run;
}

}  // namespace

std::optional<std::string> stand_in_by_indentation(const Lines& before, const Lines& after,
                                                   std::span<const Splice> splices) {
  const auto logical = logical_lines(after, after.all());
  if (!logical) return std::nullopt;
  const LineSpan changed{splices.front().hunk.after.begin, splices.back().hunk.after.end};
  // Only a hint: it keeps the run wide enough when the edit removes a statement.
  const std::size_t removed_depth = splices.front().removed.find_first_not_of(' ');
  const Run run = run_around(after, *logical, changed, changed.empty() ? removed_depth : SIZE_MAX);

  const auto old =
      logical_lines(before, {run.lines.begin, run.lines.end + before.size() - after.size()});
  const auto leaves_run = [&](const LogicalLine& each) {
    return each.indentation < run.indentation;
  };
  if (!old || std::ranges::any_of(*old, leaves_run)) return std::nullopt;
  return std::string(run.indentation > 0 ? "if 1:\n" : "").append(after.raw(run.lines));
}

}  // namespace hashline::syntax
