#include "hashline/text/splice.hpp"

#include <algorithm>

namespace hashline {
namespace {

/// The line end for a new line that takes the place of `line`, or follows it.
std::string_view line_end_like(const Lines& lines, std::size_t line) {
  if (lines.empty()) return "\n";
  if (!lines.line_end(line).empty()) return lines.line_end(line);
  return line > 0 ? lines.line_end(line - 1) : "\n";
}

/// Edits that touch are one change; apart, each would mend the end of the file on its own.
struct Run {
  LineSpan span;
  /// The new lines, each with its end.
  std::string bytes;
  std::size_t count = 0;
  /// The sizes of the last new line and of its end.
  std::size_t last_text = 0;
  std::size_t last_end = 0;
};

void add_changed_lines(const Lines& lines, const LineEdit& edit, std::vector<Run>& runs) {
  LineSpan span = edit.span;
  LineList content = edit.lines;
  while (!span.empty() && !content.empty() && lines.text(span.begin) == content.front()) {
    ++span.begin;
    content.pop_front();
  }
  while (!span.empty() && !content.empty() && lines.text(span.end - 1) == content.back()) {
    --span.end;
    content.pop_back();
  }
  if (span.empty() && content.empty()) return;

  if (runs.empty() || runs.back().span.end != span.begin) runs.push_back({span});
  Run& run = runs.back();
  run.span.end = span.end;
  const std::size_t last_model = std::max<std::size_t>(span.end, 1) - 1;
  if (run.bytes.empty()) run.bytes.reserve(content.bytes().size());
  std::size_t model = span.begin;
  for (const std::string_view text : content) {
    const std::string_view end = line_end_like(lines, std::min(model++, last_model));
    run.bytes.append(text).append(end);
    run.last_text = text.size();
    run.last_end = end.size();
  }
  run.count += content.size();
}

/// Keeps the final newline missing, unless the new last line is empty and would vanish without it.
void keep_open_end(const Lines& lines, const Run& run, Splice& splice) {
  if (run.count > 0) {
    if (run.last_text > 0) splice.inserted.resize(splice.inserted.size() - run.last_end);
    if (run.span.empty()) splice.inserted.insert(0, line_end_like(lines, lines.size() - 1));
  } else if (run.span.begin > 0 && !lines.text(run.span.begin - 1).empty()) {
    const std::string_view end = lines.line_end(run.span.begin - 1);
    splice.offset -= end.size();
    splice.removed.insert(0, end);
  }
}

/// Adds the splice for `hunk`, or widens the last one when the two touch.
void add_hunk(std::vector<Hunk>& hunks, const Hunk& hunk) {
  if (hunks.empty() || hunks.back().before.end != hunk.before.begin) {
    hunks.push_back(hunk);
    return;
  }
  hunks.back().before.end = hunk.before.end;
  hunks.back().after.end = hunk.after.end;
}

/// `hunks`, and with them each line between whose bytes differ all the same.
std::vector<Hunk> with_hidden_changes(const Lines& before, const Lines& after,
                                      std::span<const Hunk> hunks) {
  std::vector<Hunk> all;
  if (before.offset(0) != after.offset(0)) all.emplace_back();
  std::size_t from = 0;
  std::size_t to = 0;
  const auto compare_until = [&](std::size_t end) {
    if (before.raw({from, end}) == after.raw({to, to + end - from})) return;
    for (; from < end; ++from, ++to) {
      const Hunk line{{from, from + 1}, {to, to + 1}};
      if (before.raw(line.before) != after.raw(line.after)) add_hunk(all, line);
    }
  };
  for (const Hunk& hunk : hunks) {
    compare_until(hunk.before.begin);
    add_hunk(all, hunk);
    from = hunk.before.end;
    to = hunk.after.end;
  }
  compare_until(before.size());
  return all;
}

}  // namespace

std::vector<Splice> make_splices(const Lines& lines, std::span<const LineEdit> edits) {
  std::vector<Run> runs;
  for (const LineEdit& edit : edits) add_changed_lines(lines, edit, runs);

  std::vector<Splice> splices;
  std::size_t shift = 0;  // Wraps around when lines were lost.
  for (Run& run : runs) {
    const std::size_t begin = run.span.begin + shift;
    Splice splice{.hunk = {run.span, {begin, begin + run.count}},
                  .offset = lines.offset(run.span.begin),
                  .removed = std::string(lines.raw(run.span)),
                  .inserted = std::move(run.bytes)};
    if (run.span.end == lines.size() && lines.lacks_final_newline()) {
      keep_open_end(lines, run, splice);
    }
    shift += run.count - run.span.size();
    if (splice.removed != splice.inserted) splices.push_back(std::move(splice));
  }
  return splices;
}

std::vector<Splice> splices_between(const Lines& before, const Lines& after,
                                    std::span<const Hunk> hunks) {
  std::vector<Splice> splices;
  for (const Hunk& hunk : with_hidden_changes(before, after, hunks)) {
    const bool with_bom = hunk.before.begin == 0 && before.offset(0) != after.offset(0);
    const auto bytes_of = [with_bom](const Lines& lines, LineSpan span) {
      return with_bom ? lines.bytes().substr(0, lines.offset(span.end)) : lines.raw(span);
    };
    Splice splice{.hunk = hunk,
                  .offset = with_bom ? 0 : before.offset(hunk.before.begin),
                  .removed = std::string(bytes_of(before, hunk.before)),
                  .inserted = std::string(bytes_of(after, hunk.after))};
    if (splice.removed != splice.inserted) splices.push_back(std::move(splice));
  }
  return splices;
}

bool splices_fit(std::string_view bytes, std::span<const Splice> splices) {
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    if (splice.offset < done || splice.offset > bytes.size()) return false;
    if (!bytes.substr(splice.offset).starts_with(splice.removed)) return false;
    done = splice.offset + splice.removed.size();
  }
  return true;
}

bool hunks_fit(const Lines& before, const Lines& after, std::span<const Splice> splices) {
  Hunk last;
  for (const Splice& splice : splices) {
    const auto [old_lines, new_lines] = splice.hunk;
    if (old_lines.begin < last.before.end || old_lines.end > before.size()) return false;
    if (new_lines.begin != last.after.end + old_lines.begin - last.before.end) return false;
    last = splice.hunk;
  }
  return after.size() == last.after.end + before.size() - last.before.end;
}

std::string apply_splices(std::string_view bytes, std::span<const Splice> splices) {
  std::size_t size = bytes.size();
  for (const Splice& splice : splices) size += splice.inserted.size() - splice.removed.size();
  std::string result;
  result.reserve(size);
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    result.append(bytes.substr(done, splice.offset - done)).append(splice.inserted);
    done = splice.offset + splice.removed.size();
  }
  result.append(bytes.substr(done));
  return result;
}

std::vector<Splice> invert(std::span<const Splice> splices) {
  std::vector<Splice> inverse;
  inverse.reserve(splices.size());
  std::size_t shift = 0;  // Wraps around when bytes were lost.
  for (const Splice& splice : splices) {
    inverse.push_back({.hunk = {splice.hunk.after, splice.hunk.before},
                       .offset = splice.offset + shift,
                       .removed = splice.inserted,
                       .inserted = splice.removed});
    shift += splice.inserted.size() - splice.removed.size();
  }
  return inverse;
}

std::vector<Hunk> inverted(std::vector<Hunk> hunks) {
  for (Hunk& hunk : hunks) std::swap(hunk.before, hunk.after);
  return hunks;
}

std::vector<Hunk> hunks_of(std::span<const Splice> splices) {
  std::vector<Hunk> hunks;
  hunks.reserve(splices.size());
  for (const Splice& splice : splices) hunks.push_back(splice.hunk);
  return hunks;
}

}  // namespace hashline
