#include <algorithm>

#include "hashline/patch/guards.hpp"
#include "hashline/syntax/check.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// Each try at a wider range costs a pass over the file.
constexpr std::size_t kMaxTries = 16;
constexpr std::size_t kMaxRepeatedLines = 4;

/// The wider ranges that would take in the neighbours which the content repeats.
std::vector<LineSpan> wider_ranges(const Lines& lines, LineSpan span, const LineList& content) {
  const auto repeats = [&](std::size_t line, const LineList& part) {
    return std::ranges::all_of(
        part, [&](std::string_view text) { return trim(text) == trim(lines.text(line++)); });
  };
  std::vector<std::size_t> begins{span.begin};
  std::vector<std::size_t> ends{span.end};
  for (std::size_t count = 1; count <= std::min(kMaxRepeatedLines, content.size()); ++count) {
    if (span.end + count <= lines.size() && repeats(span.end, content.last(count))) {
      ends.push_back(span.end + count);
    }
    if (count <= span.begin && repeats(span.begin - count, content.first(count))) {
      begins.push_back(span.begin - count);
    }
  }
  std::vector<LineSpan> ranges;
  for (const std::size_t begin : begins) {
    for (const std::size_t end : ends) {
      if (LineSpan{begin, end} != span) ranges.push_back({begin, end});
    }
  }
  return ranges;
}

/// The error that the request would add if its edits stood at `places`.
std::optional<SyntaxError> error_with(const Attempt& attempt,
                                      std::span<const ResolvedEdit> places) {
  const std::vector<Splice> splices = splices_for(attempt.edits, places, attempt.before);
  const std::string after = apply_splices(attempt.before.bytes(), splices);
  return added_error({attempt.path, attempt.before, Lines(after), splices});
}

void refuse_proven_doubling(const Attempt& attempt) {
  std::vector<ResolvedEdit> trial(attempt.resolved.begin(), attempt.resolved.end());
  std::size_t tries = 0;
  for (std::size_t at = 0; at < trial.size(); ++at) {
    const ResolvedEdit edit = trial[at];
    if (edit.kind != Edit::Kind::range) continue;
    for (const LineSpan wider :
         wider_ranges(attempt.before, edit.span, attempt.edits[edit.index].lines)) {
      if (at > 0 && wider.begin < trial[at - 1].span.end) continue;
      if (at + 1 < trial.size() && wider.end > trial[at + 1].span.begin) continue;
      if (++tries > kMaxTries) return;
      trial[at].span = wider;
      if (error_with(attempt, trial)) continue;

      const std::size_t repeated = wider.end > edit.span.end ? edit.span.end : edit.span.begin - 1;
      EditError refusal({Code::doubled_boundary,
                         formatted("the content repeats line {} ({}), just outside its range, and "
                                   "that breaks the syntax",
                                   repeated + 1, in_quotes(trim(attempt.before.text(repeated)))),
                         formatted("use the range [{}, {}]", wider.begin + 1, wider.end)},
                        edit.index, wider);
      refusal.meant = wider;
      throw EditError(refusal);
    }
    trial[at] = edit;
  }
}

void warn_of_doubling(const Attempt& attempt, std::span<const Hunk> hunks,
                      std::vector<Warning>& warnings) {
  const auto doubled = [&](std::size_t new_line, std::size_t neighbour, std::size_t old_line) {
    const std::string_view text = attempt.after.text(new_line);
    if (trim(text).empty() || text != attempt.after.text(neighbour) ||
        text == attempt.before.text(old_line)) {
      return;
    }
    warnings.push_back(
        {Code::doubled_boundary, new_line,
         formatted("{} repeats the line next to the replaced range", in_quotes(trim(text)))});
  };
  for (std::size_t at = 0; at < hunks.size(); ++at) {
    const auto [before, after] = hunks[at];
    if (attempt.resolved[at].kind != Edit::Kind::range || after.empty()) continue;
    const bool alone_above = at == 0 || hunks[at - 1].after.end < after.begin;
    const bool alone_below = at + 1 == hunks.size() || after.end < hunks[at + 1].after.begin;
    if (alone_above && after.begin > 0) doubled(after.begin, after.begin - 1, before.begin);
    if (alone_below && after.end < attempt.after.size()) {
      doubled(after.end - 1, after.end, before.end - 1);
    }
  }
}

/// The edit nearest to `line` of the new text.
const ResolvedEdit& nearest(std::span<const ResolvedEdit> resolved, std::span<const Hunk> hunks,
                            std::size_t line) {
  const auto distance = [line](const Hunk& hunk) {
    return line < hunk.after.begin ? hunk.after.begin - line
                                   : line - std::min(line, hunk.after.end);
  };
  return resolved[static_cast<std::size_t>(std::ranges::min_element(hunks, {}, distance) -
                                           hunks.begin())];
}

Error syntax_refusal(const Lines& after, const SyntaxError& error) {
  return {Code::syntax,
          formatted("the result would have a syntax error at its line {} ({}): {}", error.line + 1,
                    in_quotes(trim(after.text(error.line))), error.cause),
          "mend the content, or force the edit if it is right"};
}

/// Whether the block edits break the syntax on their own, and are not just beside an edit that
/// does.
bool blocks_break_syntax(const Attempt& attempt, std::span<const ResolvedEdit> blocks) {
  if (blocks.empty() || blocks.size() == attempt.resolved.size()) return !blocks.empty();
  const std::optional<SyntaxError> error = error_with(attempt, blocks);
  return error && error->proven;
}

}  // namespace

std::vector<Warning> check_structure(const Attempt& attempt, SyntaxPolicy policy,
                                     Guarding guarding) {
  const std::vector<Hunk> hunks = hunks_for(attempt.edits, attempt.resolved);
  std::vector<ResolvedEdit> blocks;
  std::ranges::copy_if(attempt.resolved, std::back_inserter(blocks),
                       [](const ResolvedEdit& edit) { return edit.kind == Edit::Kind::block; });

  std::vector<Warning> warnings;
  warn_of_doubling(attempt, hunks, warnings);
  // With checks off, one is still due where it could prove a doubled boundary.
  if (policy == SyntaxPolicy::off && blocks.empty() && warnings.empty()) return warnings;
  const std::optional<SyntaxError> error =
      added_error({attempt.path, attempt.before, attempt.after, attempt.splices});
  if (!error) return warnings;

  if (error->proven && guarding == Guarding::on) {
    refuse_proven_doubling(attempt);
    if (policy == SyntaxPolicy::refuse && hunks.empty())
      throw syntax_refusal(attempt.after, *error);
    if (policy == SyntaxPolicy::refuse || blocks_break_syntax(attempt, blocks)) {
      const ResolvedEdit& at_fault = nearest(attempt.resolved, hunks, error->line);
      throw EditError(syntax_refusal(attempt.after, *error), at_fault.index, at_fault.span);
    }
  }
  if (policy != SyntaxPolicy::off) {
    warnings.push_back({Code::syntax, error->line, error->describe("the edit adds")});
  }
  return warnings;
}

}  // namespace hashline
