#include "hashline/patch/locator.hpp"

#include <algorithm>
#include <cctype>

#include "hashline/text/error.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

std::string without_white_space(std::string_view text) {
  std::string kept;
  std::ranges::copy_if(text, std::back_inserter(kept),
                       [](unsigned char c) { return std::isspace(c) == 0; });
  return kept;
}

}  // namespace

bool starts_as_told(std::string_view line, const Position& position) {
  if (!position.text) return true;
  std::string_view told = *position.text;
  if (told.ends_with(kClipMarkEnd)) told = told.substr(0, told.rfind("[... "));
  // What is not printable was shown in some other way, so the comparison ends there.
  std::string_view rest = line;
  while (!rest.empty() && (rest.front() == '\t' || printable_length(rest) > 0)) {
    rest.remove_prefix(std::max<std::size_t>(printable_length(rest), 1));
  }
  const std::string start = without_white_space(line.substr(0, line.size() - rest.size()));
  const std::string wanted = without_white_space(told);
  return start.starts_with(wanted) || (!rest.empty() && wanted.starts_with(start));
}

Locator::Locator(const Version& version, const SeenLines& shown, Binding binding,
                 BareAnchors bare_anchors, EarlierFinder earlier)
    : version_(version),
      shown_(shown),
      binding_(binding),
      bare_anchors_(bare_anchors),
      find_earlier_(std::move(earlier)) {}

LineSpan Locator::locate(const Position& first, const Position& last) {
  const std::size_t begin = find(first);
  const std::size_t end = find(last);
  if (end < begin) {
    throw Error(Code::bad_request,
                formatted("the range runs backwards, from line {} to line {}", begin + 1, end + 1));
  }
  return {begin, end + 1};
}

bool Locator::can_name(std::size_t line) {
  try {
    return find({.anchor = version_.anchors()[line]}) == line;
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
    return false;
  }
}

std::size_t Locator::find(const Position& position) {
  const Found found = position.anchor ? find_anchor(*position.anchor)
                                      : Found{find_number(position.number.value_or(0))};
  if (!found.shown && !position.number && bare_anchors_ == BareAnchors::must_be_shown) {
    throw Error(Code::unknown_anchor,
                formatted("no row with the anchor '{}' was shown", position.shown()),
                "check its digits, or read the lines that you mean");
  }
  if (position.number && *position.number != found.line + 1) {
    throw Error(Code::unknown_anchor,
                formatted("the parts of '{}' disagree: that anchor is on line {}", position.shown(),
                          found.line + 1));
  }
  if (!starts_as_told(version_.lines().text(found.line), position)) {
    throw Error(Code::unknown_anchor, formatted("the line at '{}' does not read {}",
                                                position.shown(), in_quotes(*position.text)));
  }
  return found.line;
}

std::size_t Locator::find_number(std::size_t number) const {
  const std::size_t size = version_.lines().size();
  if (number == 0 || number > size) {
    throw Error(Code::unknown_anchor,
                formatted("there is no line {}: the file has {}", number, counted(size, "line")));
  }
  if (binding_ == Binding::untagged && !shown_.is_steady(number - 1)) {
    throw Error(
        Code::stale,
        formatted("line {} is not the same line in all versions shown since the last whole read",
                  number),
        "give the tag of the version that you mean");
  }
  return number - 1;
}

Error Locator::lost(Anchor anchor) const {
  return {
      binding_ == Binding::tagged ? Code::unknown_anchor : Code::stale,
      formatted(
          "anchor '{}' is from an earlier version, and its line has changed or cannot be traced",
          anchor.shown())};
}

Locator::Found Locator::find_anchor(Anchor anchor) {
  const std::optional<std::size_t> line = version_.anchors().find(anchor);
  std::span<const Epoch> epochs = shown_.epochs();
  const auto own = std::find_if(epochs.rbegin(), epochs.rend(), [&](const Epoch& epoch) {
    return epoch.find_version(version_.id()) != nullptr;
  });
  bool shown_then = false;
  if (own != epochs.rend()) {
    // An epoch's lines are those of its last version; of earlier ones it knows only the contests.
    const bool is_last = own->version() == version_.id();
    if (const Displaced* displaced = own->find_displaced(anchor)) {
      if (displaced->contested || !(is_last ? displaced->intact_line() : line)) throw lost(anchor);
      if (is_last) return {displaced->line};
    }
    if (is_last && line && own->seen.contains(*line)) return {*line};
    if (own->incomplete) throw lost(anchor);
    shown_then = !is_last && line && own->find_version(version_.id())->known.contains(*line);
    epochs = epochs.first(static_cast<std::size_t>(epochs.rend() - own) - 1);
  }
  if (const auto kept = find_before_outside_change(anchor, epochs)) return *kept;
  if (!line) {
    throw Error(Code::unknown_anchor, formatted("no line has the anchor '{}'", anchor.shown()));
  }
  if (shown_.incomplete()) throw lost(anchor);
  return {*line, shown_then};
}

std::optional<Locator::Found> Locator::find_before_outside_change(Anchor anchor,
                                                                  std::span<const Epoch> epochs) {
  for (auto epoch = epochs.rbegin(); epoch != epochs.rend(); ++epoch) {
    if (epoch->seen.empty() && epoch->displaced.empty() && !epoch->incomplete) continue;
    const auto [entry, is_new] = earlier_.try_emplace(epoch->version());
    if (is_new) entry->second = find_earlier_(epoch->version());
    if (!entry->second) throw lost(anchor);
    const Earlier& earlier = *entry->second;

    std::optional<std::size_t> then = earlier.version->anchors().find(anchor);
    if (const Displaced* displaced = epoch->find_displaced(anchor)) {
      then = displaced->intact_line();
    } else if (!then || !epoch->seen.contains(*then)) {
      if (epoch->incomplete) throw lost(anchor);
      continue;
    }
    const std::optional<std::size_t> now = then ? earlier.map.line(*then) : std::nullopt;
    if (!now || version_.anchors().find(anchor).value_or(*now) != *now) throw lost(anchor);
    return Found{*now};
  }
  return std::nullopt;
}

}  // namespace hashline
