// What `read` prints.

#include <algorithm>

#include "hashline/patch/content_guard.hpp"
#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "row_writer.hpp"

namespace hashline {

void render_excerpt(const Excerpt& excerpt, const Style& style, const Sink& sink) {
  RowWriter rows(excerpt, style, sink);
  sink(header_of(excerpt, style));
  for (const LineSpan& span : excerpt.rows.spans()) {
    if (&span != &excerpt.rows.spans().front()) sink("...\n");
    rows.write(span);
  }
}

void render_view(const FileView& view, const Style& style, const Sink& sink) {
  if (!view.outline) return render_excerpt(view.excerpt, clipping(style, view.longest_row), sink);
  const Version& version = *view.excerpt.version;
  std::string out = header_of(view.excerpt, style);
  for (const Definition& definition : *view.outline) {
    const std::size_t line = definition.lines.begin;
    std::string_view signature = trim(version.lines().text(line));
    const bool names_it = signature.find(definition.name) != signature.npos;
    out += formatted(
        "{:{}}{} ({}) {}{}\n", "", 2 * std::min(definition.depth, kDeepestIndent),
        Position{line + 1, version.anchors()[line]}.shown(),
        definition.is_measured ? counted(definition.lines.size(), "line") : "length unknown",
        style.plain(clipped(signature, kLongestSignature)),
        names_it ? "" : " ... " + one_line(clipped(definition.name, kLongestSignature)));
  }
  if (view.outline->empty()) {
    out += formatted("no definitions in {}\n", counted(version.lines().size(), "line"));
  }
  sink(out);
}

std::string render_view_note(const FileView& view) {
  if (has_cr_line_ends(view.excerpt.version->lines())) {
    return formatted(
        "note: the lines of {} end with a carriage return (CR) alone, so to git they are one line; "
        "convert them to LF before editing\n",
        in_quotes(view.excerpt.file.shown));
  }
  if (view.decorators.empty()) return {};
  return formatted(
      "note: the block has a doc comment or decorators on {}, not shown; replacing it keeps them, "
      "and deleting it does not\n",
      lines_named(view.decorators));
}

}  // namespace hashline
