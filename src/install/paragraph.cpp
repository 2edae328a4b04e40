#include "entry.hpp"
#include "hashline/syntax/toml_keys.hpp"
#include "hashline/text/strings.hpp"

// The entries that are a paragraph of whole lines, added at the end of a file.

namespace hashline {
namespace {

/// `paragraph` with the line ends of `text`.
std::string fitted(std::string_view paragraph, std::string_view text) {
  std::string out;
  for (const std::string_view line : split(paragraph, '\n')) out.append(line) += line_end_of(text);
  return out;
}

/// A missing final newline stays missing.
std::string with_paragraph(std::string_view text, std::string_view paragraph) {
  if (text.empty()) return std::string(paragraph);
  const std::string_view line_end = line_end_of(text);
  const std::string lines = formatted("{}{}", line_end, fitted(paragraph, text));
  if (text.ends_with('\n')) return std::string(text) + lines;
  return formatted("{}{}{}", text, line_end, lines.substr(0, lines.size() - line_end.size()));
}

std::string in_place_of(const Lines& lines, LineSpan old, std::string_view paragraph) {
  std::string fresh = fitted(paragraph, lines.bytes());
  if (old.end == lines.size() && lines.lacks_final_newline()) {
    fresh.resize(fresh.size() - line_end_of(lines.bytes()).size());
  }
  return formatted("{}{}{}", lines.raw({0, old.begin}), fresh, lines.raw({old.end, lines.size()}));
}

std::string without_paragraph(const Lines& lines, LineSpan paragraph) {
  const bool follows_gap = paragraph.begin > 0 && lines.text(paragraph.begin - 1).empty();
  if (follows_gap) --paragraph.begin;
  std::string rest =
      formatted("{}{}", lines.raw({0, paragraph.begin}), lines.raw({paragraph.end, lines.size()}));
  if (paragraph.begin > 0 && paragraph.end == lines.size() && lines.lacks_final_newline()) {
    rest.resize(rest.size() - lines.line_end(paragraph.begin - 1).size());
  }
  return rest;
}

bool holds(const Lines& lines, LineSpan span, std::string_view paragraph) {
  return span.end <= lines.size() &&
         lines.texts(span) == Lines(paragraph).texts(Lines(paragraph).all());
}

class Instructions : public ConfigEntry {
 public:
  explicit Instructions(std::string_view text)
      : paragraph_(formatted("{}\n{}{}\n", kOpening, text, kClosing)) {}

  Standing standing_in(std::string_view text) const override {
    const Lines lines(text);
    const LineSpan span = marked(lines);
    if (span.empty()) return Standing::absent;
    return holds(lines, span, paragraph_) ? Standing::exact : Standing::outdated;
  }

  std::string added_to(std::string_view text) const override {
    const Lines lines(text);
    const LineSpan span = marked(lines);
    return span.empty() ? with_paragraph(text, paragraph_) : in_place_of(lines, span, paragraph_);
  }

  std::string removed_from(std::string_view text) const override {
    const Lines lines(text);
    return without_paragraph(lines, marked(lines));
  }

 private:
  static constexpr std::string_view kOpening =
      "<!-- begin git hashline: 'install' replaces this part -->";
  static constexpr std::string_view kClosing = "<!-- end git hashline -->";

  static LineSpan marked(const Lines& lines) {
    std::vector<std::size_t> openings;
    std::vector<std::size_t> closings;
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (trim(lines.text(line)) == kOpening) openings.push_back(line);
      if (trim(lines.text(line)) == kClosing) closings.push_back(line);
    }
    if (openings.empty() && closings.empty()) return {};
    if (openings.size() != 1 || closings.size() != 1 || closings[0] < openings[0]) {
      throw unsafe_to_edit("its 'git hashline' comments are not one begin and one end");
    }
    return {openings[0], closings[0] + 1};
  }

  std::string paragraph_;
};

class TomlServer : public ConfigEntry {
 public:
  explicit TomlServer(const ServerDefinition& server) : servers_key_(server.servers_key) {
    const std::string heading = formatted("[{}.{}]\n", servers_key_, kServerName);
    paragraphs_.push_back(heading + server.current);
    for (const std::string& lines : server.earlier) paragraphs_.push_back(heading + lines);
  }

  Standing standing_in(std::string_view text) const override {
    const Lines lines(text);
    const Found found = find(lines);
    if (found.keys == 0) return Standing::absent;
    const LineSpan span = written_by_us(lines);
    if (span.empty()) return standing_of_other(found.values);
    return holds(lines, span, paragraphs_.front()) ? Standing::exact : Standing::outdated;
  }

  std::string added_to(std::string_view text) const override {
    const Lines lines(text);
    if (const LineSpan outdated = written_by_us(lines); !outdated.empty()) {
      return in_place_of(lines, outdated, paragraphs_.front());
    }
    if (!find(lines).extensible) {
      throw unsafe_to_edit(formatted("'{}' is not a table that can be added to", servers_key_));
    }
    return with_paragraph(text, paragraphs_.front());
  }

  std::string removed_from(std::string_view text) const override {
    const Lines lines(text);
    return without_paragraph(lines, written_by_us(lines));
  }

 private:
  /// What a document says about the server.
  struct Found {
    std::size_t keys = 0;
    std::size_t first_line = 0;
    std::string values;
    /// An inline table is closed.
    bool extensible = true;
  };

  Found find(const Lines& lines) const {
    const std::optional<std::vector<TomlKey>> keys = toml_keys(lines);
    if (!keys) throw unsafe_to_edit("it is not valid TOML");
    Found found;
    for (auto key = keys->begin(); key != keys->end(); ++key) {
      if (key->path.front() != servers_key_) continue;
      if (key->path.size() == 1 && key->kind != TomlKey::Kind::table) found.extensible = false;
      if (key->path.size() == 1 || key->path[1] != kServerName) continue;
      if (found.keys++ == 0) found.first_line = lines.line_at(key->offset);
      const std::size_t end = key + 1 == keys->end() ? lines.bytes().size() : key[1].offset;
      std::string_view pair = lines.bytes().substr(key->offset, end - key->offset);
      take_until(pair, '=');
      found.values += pair;
    }
    return found;
  }

  /// Empty unless all that defines the server is one of our paragraphs.
  LineSpan written_by_us(const Lines& lines) const {
    const Found found = find(lines);
    for (const std::string& paragraph : paragraphs_) {
      const Lines ours(paragraph);
      const LineSpan span{found.first_line, found.first_line + ours.size()};
      if (holds(lines, span, paragraph) && found.keys == find(ours).keys) return span;
    }
    return {};
  }

  std::string servers_key_;
  /// The current one first.
  std::vector<std::string> paragraphs_;
};

}  // namespace

std::unique_ptr<ConfigEntry> toml_server_entry(const ServerDefinition& server) {
  return std::make_unique<TomlServer>(server);
}

std::unique_ptr<ConfigEntry> instructions_entry(std::string_view instructions) {
  return std::make_unique<Instructions>(instructions);
}

}  // namespace hashline
