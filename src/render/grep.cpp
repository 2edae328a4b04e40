#include "hashline/render/grep.hpp"

#include <algorithm>

#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "json_values.hpp"

namespace hashline {

void render_matches(const FileMatches& matches, GrepReport report, const Style& style,
                    const Sink& sink) {
  if (report == GrepReport::rows) return render_excerpt(matches.excerpt, style, sink);
  const std::string path = quote_path(matches.excerpt.file.shown);
  sink(report == GrepReport::paths ? path + '\n'
                                   : formatted("{}:{}\n", path, matches.lines.size()));
}

std::string render_notes(const GrepSummary& summary) {
  constexpr std::size_t kMost = 5;
  const std::size_t shown = std::min(summary.notes.size(), kMost);
  std::string out;
  for (const std::string& note : std::span(summary.notes).first(shown)) {
    out += formatted("note: {}\n", one_line(note));
  }
  if (shown < summary.notes.size()) {
    out += formatted("note: and {} more like these\n", summary.notes.size() - shown);
  }
  return out;
}

void MatchesJson::add(const FileMatches& matches) {
  const Excerpt& excerpt = matches.excerpt;
  JsonValue value =
      excerpt.version ? excerpt_value(excerpt) : JsonValue{{"path", excerpt.file.shown}};
  for (const std::size_t line : matches.lines) value["matches"].push_back(line + 1);
  if (!files_.empty()) files_ += ',';
  files_ += document(value);
  files_.pop_back();
}

std::string MatchesJson::finish(const GrepSummary& summary) const {
  JsonValue value =
      summary.files > 0 ? JsonValue{{"ok", true}} : error_value({Code::not_found, "no match"});
  value["notes"] = summary.notes;
  return formatted("{}[{}]}}\n", opened(value, "files"), files_);
}

}  // namespace hashline
