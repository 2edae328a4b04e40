#include "hashline/render/grep.hpp"

#include <algorithm>

#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "json_values.hpp"

namespace hashline {

void render_matches(const FileMatches& matches, GrepReport report, const Style& style,
                    const Sink& sink) {
  if (report == GrepReport::rows) return render_excerpt(matches.excerpt, style, sink);
  const std::string path = quote_path(matches.excerpt.file.shown);
  sink(report == GrepReport::paths ? path + '\n' : formatted("{}:{}\n", path, matches.count));
}

namespace {

/// Files that hold no text to search are mentioned only where nothing else was found.
std::vector<std::string> notes_of(const GrepSummary& summary) {
  const Unsearched& unsearched = summary.unsearched;
  std::vector<std::string> kinds;
  if (summary.files == 0 && unsearched.binary > 0)
    kinds.push_back(counted(unsearched.binary, "binary file"));
  if (summary.files == 0 && unsearched.called_binary > 0) {
    kinds.push_back(counted(unsearched.called_binary, "file") +
                    " that .gitattributes calls binary");
  }
  if (summary.files == 0 && unsearched.symlinks > 0)
    kinds.push_back(counted(unsearched.symlinks, "symlink"));
  if (unsearched.absent > 0)
    kinds.push_back(counted(unsearched.absent, "file") + " not checked out");
  std::vector<std::string> notes = summary.notes;
  if (!kinds.empty()) notes.insert(notes.begin(), "not searched: " + join(kinds, ", "));
  return notes;
}

}  // namespace

std::string render_notes(const GrepSummary& summary) {
  constexpr std::size_t kMost = 5;
  const std::vector<std::string> notes = notes_of(summary);
  const std::size_t shown = std::min(notes.size(), kMost);
  std::string out;
  for (const std::string& note : std::span(notes).first(shown)) {
    out += formatted("note: {}\n", one_line(note));
  }
  if (shown < notes.size()) {
    out += formatted("note: and {} more like these\n", notes.size() - shown);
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
  value["notes"] = notes_of(summary);
  return formatted("{}[{}]}}\n", opened(value, "files"), files_);
}

}  // namespace hashline
