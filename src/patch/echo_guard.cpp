#include "hashline/patch/echo_guard.hpp"

#include <algorithm>
#include <unordered_set>

#include "hashline/patch/request.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// No row shorter than this is ever clipped.
constexpr std::size_t kShortestClip = 100;

bool is_clipped_row(std::string_view text) {
  return text.ends_with(kClipMarkEnd);
}

std::string_view file_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

/// The row prefix that `line` starts with, as `read` prints them.
std::optional<Position> row_prefix(std::string_view line) {
  std::optional<Position> position = parse_position(line.substr(0, kLongestRowPrefix));
  if (!position || !position->text) return std::nullopt;
  const std::string_view after_name = line.substr(position->shown().size());
  return after_name.starts_with(position->number ? ":" : kRowBar) ? position : std::nullopt;
}

/// A long row that was shown clipped, sent back as it was shown, would lose its end.
void refuse_clipped_rows(const Lines& lines, const LineList& content, LineSpan span,
                         std::size_t index) {
  const auto clipped = std::ranges::find_if(content, is_clipped_row);
  if (clipped == content.end()) return;
  bool had_long_line = false;
  for (std::size_t line = span.begin; line < span.end; ++line) {
    if (is_clipped_row(lines.text(line))) return;
    had_long_line = had_long_line || lines.text(line).size() > kShortestClip;
  }
  if (!had_long_line) return;
  throw EditError({Code::echoed_anchor,
                   formatted("line {} of the new content ends with the mark of a clipped row",
                             std::distance(content.begin(), clipped) + 1),
                   "send the whole line, or leave it out of the range"},
                  index, span);
}

}  // namespace

bool looks_like_row(std::string_view line) {
  const std::optional<Position> prefix = row_prefix(trim(line));
  return (prefix && prefix->anchor) || trim(line).starts_with(kHeaderMark);
}

EchoDetector::EchoDetector(const Version& version, const SeenLines& shown, std::string_view path)
    : version_(version), shown_(shown), file_name_(file_name(path)) {}

bool EchoDetector::was_shown(Anchor anchor) const {
  const auto& epochs = shown_.epochs();
  if (std::ranges::any_of(
          epochs, [&](const Epoch& epoch) { return epoch.find_displaced(anchor) != nullptr; })) {
    return true;
  }
  const std::optional<std::size_t> line = version_.anchors().find(anchor);
  const bool exact_record = epochs.size() == 1 && epochs.back().version() == version_.id();
  return line && (!exact_record || epochs.back().seen.contains(*line));
}

std::optional<std::string> EchoDetector::echoed_in(std::string_view line) const {
  line = trim(line);
  if (line.starts_with(kHeaderMark)) {
    const Header header = parse_header(line);
    const bool shown =
        header.tag && file_name(header.path) == file_name_ &&
        (header.tag->names(version_.id()) || !shown_.versions_named(*header.tag).empty());
    return shown ? std::optional<std::string>(line) : std::nullopt;
  }
  const std::optional<Position> prefix = row_prefix(line);
  if (!prefix || !prefix->anchor || !was_shown(*prefix->anchor)) return std::nullopt;
  return prefix->shown().append(prefix->number ? ":" : kRowBar);
}

/// `2:` is ordinary text too, so it counts only where it is the number of the very line replaced.
bool EchoDetector::echoes_numbers(const LineList& content, LineSpan span) const {
  if (!shown_.saw_bare_numbers() || content.empty() || span.empty()) return false;
  if (row_prefix(version_.lines().text(span.begin))) return false;
  const std::optional<Position> prefix = row_prefix(content.front());
  return prefix && !prefix->anchor && prefix->number == span.begin + 1;
}

void EchoDetector::check(const LineList& content, LineSpan span, std::size_t index) const {
  const auto refuse = [&](std::size_t at, std::string_view echo) {
    return EditError(
        {Code::echoed_anchor,
         formatted("line {} of the new content starts with {}, which is not part of the file", at,
                   in_quotes(echo)),
         "send the text alone, or force the edit if the file should really hold this"},
        index, span);
  };
  if (echoes_numbers(content, span)) throw refuse(1, formatted("{}:", span.begin + 1));
  refuse_clipped_rows(version_.lines(), content, span, index);
  std::unordered_set<std::string_view> replaced;
  std::size_t number = 0;
  for (const std::string_view text : content) {
    ++number;
    const std::optional<std::string> echo = echoed_in(text);
    if (!echo) continue;
    if (replaced.empty()) {
      for (std::size_t line = span.begin; line < span.end; ++line) {
        replaced.insert(version_.lines().text(line));
      }
    }
    if (!replaced.contains(text)) throw refuse(number, *echo);
  }
}

}  // namespace hashline
