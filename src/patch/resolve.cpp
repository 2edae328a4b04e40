#include "hashline/patch/resolve.hpp"

#include <algorithm>
#include <tuple>

#include "hashline/diff/carry.hpp"
#include "hashline/diff/diff.hpp"

namespace hashline {
namespace {

LineSpan block_span(const Edit& edit, std::size_t index, std::size_t line, FileSyntax& syntax) {
  const auto found = syntax.block_at(line);
  if (const auto* block = std::get_if<Block>(&found)) {
    return edit.lines.empty() ? block->deleted : block->replaced;
  }
  const auto& none = std::get<NoBlock>(found);
  const std::string hint =
      none.range ? formatted("use the range [{}, {}] instead, with all the code on those lines",
                             none.range->begin + 1, none.range->end)
                 : "use a range instead";
  throw EditError(
      {Code::no_block, formatted("no block at line {}: {}", line + 1, none.reason), hint}, index,
      none.range.value_or(LineSpan{line, line + 1}));
}

LineSpan span_of(const Edit& edit, std::size_t index, LineSpan named, const Lines& lines,
                 FileSyntax& syntax) {
  switch (edit.kind) {
    case Edit::Kind::range:
      return named;
    case Edit::Kind::block:
      return block_span(edit, index, named.begin, syntax);
    case Edit::Kind::before_line:
      return {named.begin, named.begin};
    case Edit::Kind::after_line:
      return {named.end, named.end};
    case Edit::Kind::file_start:
      return {};
    case Edit::Kind::file_end:
      break;
  }
  return {lines.size(), lines.size()};
}

void refuse_overlaps(std::span<const ResolvedEdit> resolved) {
  for (std::size_t next = 1; next < resolved.size(); ++next) {
    const ResolvedEdit& above = resolved[next - 1];
    const ResolvedEdit& below = resolved[next];
    if (below.span.begin >= above.span.end) continue;
    const std::string place = below.span.empty()
                                  ? formatted("the insertion after line {}", below.span.begin)
                                  : lines_named(below.span);
    throw EditError(
        {Code::overlap,
         formatted("{} and edit {} ({}) overlap", place, above.index + 1, lines_named(above.span)),
         "all edits refer to the file as it was read; merge these two into one"},
        below.index, LineSpan{above.span.begin, std::max(above.span.end, below.span.end)});
  }
}

}  // namespace

std::vector<ResolvedEdit> resolve_edits(std::span<const Edit> edits, const Lines& lines,
                                        Locator& locator, FileSyntax& syntax) {
  std::vector<ResolvedEdit> resolved;
  for (const Edit& edit : edits) {
    const std::size_t index = resolved.size();
    LineSpan named;
    try {
      if (edit.names_lines()) named = locator.locate(edit.first, edit.last);
    } catch (const Error& cause) {
      if (!cause.is_refusal()) throw;
      throw EditError(cause, index);
    }
    resolved.push_back({index, edit.kind, named, span_of(edit, index, named, lines, syntax)});
  }
  std::ranges::sort(resolved, {}, [](const ResolvedEdit& edit) {
    return std::tuple(edit.span.begin, edit.span.end, edit.index);
  });
  refuse_overlaps(resolved);
  return resolved;
}

std::vector<Splice> splices_for(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved,
                                const Lines& lines) {
  std::vector<LineEdit> line_edits;
  for (const ResolvedEdit& edit : resolved) {
    line_edits.push_back({edit.span, edits[edit.index].lines});
  }
  return make_splices(lines, line_edits);
}

std::vector<Hunk> hunks_for(std::span<const Edit> edits, std::span<const ResolvedEdit> resolved) {
  std::vector<Hunk> hunks;
  std::size_t shift = 0;  // Wraps around when lines were lost.
  for (const ResolvedEdit& edit : resolved) {
    const std::size_t begin = edit.span.begin + shift;
    const std::size_t size = edits[edit.index].lines.size();
    hunks.push_back({edit.span, {begin, begin + size}});
    shift += size - edit.span.size();
  }
  return hunks;
}

std::vector<ResolvedEdit> carry_edits(std::span<const Edit> edits,
                                      std::span<const ResolvedEdit> resolved, const Lines& base,
                                      const LineMap& map, const Lines& later,
                                      FileSyntax& later_syntax) {
  const auto stale = [&](const ResolvedEdit& edit, const char* problem) {
    return EditError({Code::stale, problem}, edit.index,
                     map.region(edit.span.empty() ? edit.named : edit.span));
  };
  std::vector<ResolvedEdit> carried;
  for (const ResolvedEdit& edit : resolved) {
    const auto named = edit.named.empty() ? edit.named : map.span(edit.named);
    if (!named) throw stale(edit, "its lines have changed, or cannot be told from their twins");
    const LineSpan span = span_of(edits[edit.index], edit.index, *named, later, later_syntax);
    if (!edit.span.empty() && map.span(edit.span) != span) {
      throw stale(edit, "its block has changed");
    }
    if (!carried.empty() && span.begin < carried.back().span.end) {
      throw stale(edit, "its place is in doubt");
    }
    carried.push_back({edit.index, edit.kind, *named, span});
  }

  const std::vector<Splice> splices = splices_for(edits, resolved, base);
  const Text after(apply_splices(base.bytes(), splices));
  const Places places = place({base, after.lines(), splices}, map, later);
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (places[index]) continue;
    const auto at_fault = std::ranges::find_if(resolved, [&](const ResolvedEdit& edit) {
      return edit.span.end >= splices[index].hunk.before.begin;
    });
    throw stale(*at_fault, "lines were added at its place, so it may have been made already");
  }
  return carried;
}

void rename_lines(Edit& edit, LineSpan lines, const Version& version) {
  if (!edit.names_lines()) return;
  const auto rename = [&](Position& position, std::size_t line) {
    if (position.number) position.number = line + 1;
    if (position.anchor) position.anchor = version.anchors()[line];
    position.text.reset();
  };
  rename(edit.first, lines.begin);
  rename(edit.last, lines.end - 1);
}

std::vector<Splice> splices_by_diff(const Lines& before, const Lines& after) {
  return splices_between(before, after, diff_lines(before, after));
}

std::vector<Splice> splices_for_content(const Lines& lines, const Lines& wanted,
                                        std::span<const Hunk> hunks) {
  const std::string_view content = wanted.bytes();
  const bool keeps_bom = wanted.offset(0) == 0 && lines.offset(0) > 0;
  const bool keeps_ends =
      content.find("\r\n") == content.npos && lines.bytes().find("\r\n") != content.npos;
  if (!keeps_bom && !keeps_ends) return splices_between(lines, wanted, hunks);

  const Text with_bom((keeps_bom ? std::string(kUtf8Bom) : std::string()).append(content));
  if (!keeps_ends) return splices_between(lines, with_bom.lines(), hunks);
  // The change as it would be in a file without CRLF, carried to the file as it is.
  const Text plain(without_crlf(lines.bytes()));
  const std::vector<Splice> splices = splices_between(plain.lines(), with_bom.lines(), hunks);
  const Change change{plain.lines(), with_bom.lines(), splices};
  const Carried carried =
      carry(change, place(change, LineMap::around({}, lines.size()), lines), lines);
  return splices_between(lines, carried.text->lines(), carried.hunks);
}

}  // namespace hashline
