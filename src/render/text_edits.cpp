// The answers to edits.

#include <algorithm>

#include "hashline/render/review.hpp"
#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "row_writer.hpp"

namespace hashline {
namespace {

std::string describe(const Hunk& hunk) {
  if (hunk.after.empty()) {
    return hunk.before.empty() ? "@@ no lines\n"
                               : formatted("@@ deleted {}\n", lines_named(hunk.before));
  }
  if (hunk.before.empty()) return formatted("@@ inserted {}\n", lines_named(hunk.after));
  if (hunk.before == hunk.after) return formatted("@@ replaced {}\n", lines_named(hunk.before));
  return formatted("@@ replaced {} with {}\n", lines_named(hunk.before), lines_named(hunk.after));
}

/// Each hunk is named just above its rows.
void render_changed_rows(const FileAnswer& answer, const Style& style, std::string& out) {
  const Sink sink = [&out](std::string_view text) { out += text; };
  auto hunk = answer.hunks.begin();
  if (answer.excerpt.version) {
    RowWriter rows(answer.excerpt, style, sink);
    for (const LineSpan& span : answer.excerpt.rows.spans()) {
      if (hunk == answer.hunks.end() || hunk->after.begin > span.end) out += "...\n";
      for (; hunk != answer.hunks.end() && hunk->after.begin <= span.end; ++hunk) {
        out += describe(*hunk);
      }
      rows.write(span);
    }
  }
  if (const LineSpan rest = answer.excerpt.left_out; !rest.empty()) {
    out += formatted("[no room for the rest; to see it, read lines {}-{}]\n", rest.begin + 1,
                     rest.end);
    return;
  }
  for (; hunk != answer.hunks.end(); ++hunk) out += describe(*hunk);
}

std::string render_answer(const FileAnswer& answer, bool only_checked, const Style& style) {
  using Kind = FileAnswer::Kind;
  const std::string path = quote_path(answer.excerpt.file.shown);
  if (answer.kind == Kind::deleted) {
    return formatted("{} {}\n", only_checked ? "would delete" : "deleted", path);
  }
  std::string out = answer.excerpt.version ? header_of(answer.excerpt, style)
                                           : formatted("would create {}\n", path);
  if (answer.kind == Kind::moved) {
    out += formatted("{} {}\n", only_checked ? "would move to" : "moved from",
                     quote_path(answer.other_path));
  }
  if (answer.kind == Kind::created && !only_checked) out += "created\n";
  if (answer.executable) {
    out += formatted("{} {}executable\n", only_checked ? "would be" : "now",
                     *answer.executable ? "" : "not ");
  }
  if (answer.carried) out += "carried from an older version\n";
  if (answer.kind == Kind::unchanged) {
    out += "no change: the file reads like that already\n";
  } else {
    render_changed_rows(answer, in_passing(style), out);
  }
  for (const Warning& warning : answer.warnings) {
    out += formatted("warning: line {}: {} ({})\n", warning.line + 1, warning.message,
                     code_name(warning.code));
  }
  return out;
}

std::string listed(const std::vector<std::string>& paths) {
  constexpr std::size_t kMostNamed = 10;
  if (paths.size() > kMostNamed) return counted(paths.size(), "file");
  std::vector<std::string> quoted;
  std::ranges::transform(paths, std::back_inserter(quoted), quote_path);
  return join(quoted, ", ");
}

}  // namespace

std::string render_edit(const EditResult& result, const Style& style) {
  return render_edited_files(result, style) + render_outcome(result, style);
}

std::string render_edited_files(const EditResult& result, const Style& style) {
  std::string out;
  for (const Transition& change : result.changes) out += render_diff(unified_diff(change), style);
  if (!result.changes.empty()) return out;
  for (const FileAnswer& answer : result.files) {
    out += render_answer(answer, result.only_checked, style);
  }
  return out;
}

std::string render_outcome(const EditResult& result, const Style& style) {
  std::string out;
  if (result.only_checked) out += "checked: it applies, and nothing was written\n";
  if (result.unrecorded) {
    out += "warning: the edit was not recorded, since the git directory is read-only\n";
  }
  if (result.edit) {
    out += formatted("edit {}{}\n", result.edit->abbreviated(),
                     result.undone.empty() ? "" : " undoes " + edits_named(result.undone));
  }
  return out + render_commit_result(result.commit_result, style);
}

std::string render_commit_result(const CommitResult& commit_result, const Style& style) {
  std::string out;
  if (commit_result.commits.empty() && !commit_result.staged.empty()) {
    out += formatted("staged {}\n", listed(commit_result.staged));
  }
  for (const CommitMade& commit : commit_result.commits) {
    out += indented(style.plain(commit.output), "hook: ");
    out += formatted("commit {} {}\n", style.paint(Style::Colour::yellow, commit.id.abbreviated()),
                     one_line(commit.subject));
  }
  for (const std::string& note : commit_result.notes)
    out += formatted("note: {}\n", one_line(note));
  return out;
}

}  // namespace hashline
