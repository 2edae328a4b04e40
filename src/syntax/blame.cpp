#include "blame.hpp"

#include <algorithm>
#include <cctype>
#include <set>

namespace hashline::syntax {
namespace {

/// The indentation of each line of a lexed text.
class Layout {
 public:
  Layout(const Lines& lines, const Lexed& lexed) : lines_(lines) {
    for (std::size_t line = 0; line < lines.size(); ++line) {
      indents_.push_back(lines.raw({line, line + 1}).find_first_not_of(" \t"));
    }
    margins_ = indents_;
    for (const Pair& pair : lexed.pairs) {
      std::size_t& margin = margins_[lines.line_at(pair.close)];
      if (!starts_line(pair.close)) margin = std::min(margin, this->margin(pair.open));
    }
  }

  std::size_t indent(std::size_t position) const { return indents_[lines_.line_at(position)]; }
  /// The same, but for the `b) {` below `if (a &&` that of the `if`.
  std::size_t margin(std::size_t position) const { return margins_[lines_.line_at(position)]; }
  bool starts_line(std::size_t position) const {
    return lines_.offset(lines_.line_at(position)) + indent(position) == position;
  }

  /// Whether the code before the closer at `position` is another, just as far indented.
  bool follows_its_like(std::size_t position) const {
    const std::string_view text = lines_.bytes();
    const std::size_t last = text.find_last_not_of(" \t\r\n", position - 1);
    return text[last] == text[position] && indent(last) == indent(position);
  }

  /// Whether a pair's body starts indented and ends at its margin, as if it had taken in the next.
  bool loses_indentation(const Pair& pair) const {
    const std::size_t first = lines_.line_at(pair.open) + 1;
    return first < lines_.line_at(pair.close) && indents_[first] > margin(pair.open) &&
           follows_its_like(pair.close);
  }

 private:
  const Lines& lines_;
  std::vector<std::size_t> indents_;
  std::vector<std::size_t> margins_;
};

/// The bracket or word at `position`, or a tag with its name.
std::string token_at(std::string_view text, std::size_t position) {
  constexpr std::string_view kBrackets = "()[]{}";
  if (kBrackets.find(text[position]) != kBrackets.npos) return {text[position]};
  const std::size_t end = text.find_first_of(" \t\r\n>;.,()[]{}", position);
  const bool ends_tag = end != text.npos && text[end] == '>';
  return std::string(text.substr(position, end - position + (ends_tag ? 1 : 0)));
}

/// After a closer too few or too many, each block around the place takes its neighbour's, and only
/// the outermost is left over. The indentation leads back in.
Fault innermost(Fault fault, const TextChange& change, const Lexed& lexed) {
  const Lines& lines = change.after;
  const Layout layout(lines, lexed);
  const std::size_t first_changed = lines.offset(change.splices.front().hunk.after.begin);
  const std::size_t last_changed = lines.offset(change.splices.back().hunk.after.end);
  const std::size_t left_over = fault.at;
  const auto is_alike = [&](std::size_t position) {
    const char ours = lines.bytes()[left_over];
    const char theirs = lines.bytes()[position];
    return ours == theirs || (std::islower(static_cast<unsigned char>(ours)) != 0 &&
                              std::islower(static_cast<unsigned char>(theirs)) != 0);
  };
  for (auto pair = lexed.pairs.rbegin(); pair != lexed.pairs.rend(); ++pair) {
    if (pair->close < first_changed || pair->open >= last_changed) continue;
    if (fault.kind == Fault::Kind::unclosed) {
      const std::size_t margin = layout.margin(fault.at);
      if (pair->open > fault.at && is_alike(pair->open) && layout.starts_line(pair->close) &&
          layout.indent(pair->close) == margin &&
          (layout.margin(pair->open) > margin || layout.loses_indentation(*pair))) {
        fault.at = pair->open;
      }
    } else if (pair->close < fault.at && is_alike(pair->close) && layout.starts_line(fault.at)) {
      const std::size_t margin = layout.indent(fault.at);
      // The body of a namespace is often not indented.
      const bool is_doubled = lines.line_at(pair->close) <= lines.line_at(last_changed) &&
                              layout.follows_its_like(pair->close);
      if (layout.margin(pair->open) == margin &&
          (layout.indent(pair->close) > margin || (is_doubled && pair->open < first_changed))) {
        fault.at = pair->close;
      }
    }
  }
  if (fault.at != left_over) fault.text = token_at(lines.bytes(), fault.at);
  return fault;
}

/// Leads from positions in the new text to the old.
class WayBack {
 public:
  explicit WayBack(std::span<const Splice> splices) : back_(invert(splices)), splices_(splices) {}

  /// Nothing for a position in new text.
  std::optional<std::size_t> from(std::size_t position) const {
    const auto count = static_cast<std::size_t>(
        std::ranges::upper_bound(back_, position, {}, &Splice::offset) - back_.begin());
    if (count == 0) return position;
    const Splice& back = back_[count - 1];
    const std::size_t end = back.offset + back.removed.size();
    if (position < end) return std::nullopt;
    return position - end + splices_[count - 1].offset + back.inserted.size();
  }

 private:
  std::vector<Splice> back_;
  std::span<const Splice> splices_;
};

const Fault& first_new_fault(const WayBack& way, const Lexed& before, const Lexed& after) {
  std::set<std::optional<std::size_t>> old;
  for (const Fault& fault : before.faults) old.insert(fault.at);
  const auto found = std::ranges::find_if(
      after.faults, [&](const Fault& fault) { return !old.contains(way.from(fault.at)); });
  return found == after.faults.end() ? after.faults.front() : *found;
}

/// A string that lost its end runs on to the start of the next, so it ends where none did before.
const Literal* runaway_string(const WayBack& way, const Lexed& before, const Lexed& after) {
  const auto found = std::ranges::find_if(after.literals, [&](const Literal& literal) {
    const std::optional<std::size_t> last = way.from(literal.end - 1);
    return literal.kind == Literal::Kind::string && last &&
           !std::ranges::binary_search(before.literals, *last + 1, {}, &Literal::end);
  });
  return found == after.literals.end() ? nullptr : &*found;
}

}  // namespace

Fault fault_to_blame(const TextChange& change, const Lexed& before, const Lexed& after) {
  const WayBack way(change.splices);
  const Fault& fault = first_new_fault(way, before, after);
  if (std::ranges::count(after.faults, Fault::Kind::unended, &Fault::kind) > 0) {
    const Literal* runaway = runaway_string(way, before, after);
    if (runaway != nullptr && runaway->begin < fault.at) {
      return {Fault::Kind::unended, runaway->begin,
              "the string that starts here is not closed before the next one"};
    }
  }
  const bool is_unpaired = fault.kind == Fault::Kind::unclosed || fault.kind == Fault::Kind::stray;
  return is_unpaired && !fault.text.starts_with('#') ? innermost(fault, change, after) : fault;
}

}  // namespace hashline::syntax
