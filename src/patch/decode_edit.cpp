#include <algorithm>

#include "hashline/text/encoding.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/text/text.hpp"
#include "json_fields.hpp"

namespace hashline {
namespace {

Position decode_position(const Json& value) {
  std::optional<Position> position;
  const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  std::string_view name = text;
  name.remove_prefix(std::min(name.find_first_not_of(" \t"), name.size()));
  if (value.is_string() || value.is_number_unsigned()) position = parse_position(name);
  if (!position && value.is_string()) position = parse_position(trim(name));
  if (!position && name.find("..") != name.npos) {
    throw bad_request(formatted("{} joins two anchors in one string", in_quotes(text)),
                      R"(a range is two separate anchors: ["first", "last"])");
  }
  if (!position) {
    throw bad_request(formatted("{} is neither an anchor nor a line number", in_quotes(text)),
                      R"(copy it from the start of a row: "1d2e", "2#1d2e" or 2)");
  }
  if (position->number == 0U) throw bad_request("line numbers start at 1, not 0");
  position->quoted = value.is_string();
  return *position;
}

void append_lines(std::string_view text, std::string& bytes) {
  if (has_nul(text)) throw Error(Code::binary, "the new content holds a NUL character");
  bytes.append(without_crlf(text)) += '\n';
}

/// Only `content` deletes by being null, and only where no `new_lines` stands beside it: a model
/// that fills in every key sends null for what it has not given.
std::string key_of_lines(const Json& entry) {
  if (!entry.contains("content")) {
    return entry.contains("loc") && !entry.contains("new_lines") ? "content" : "new_lines";
  }
  if (!entry.contains("new_lines") ||
      (entry["new_lines"].is_null() && !entry["content"].is_null())) {
    return "content";
  }
  if (entry["content"].is_null()) return "new_lines";
  if (is_filler(entry["content"]) == is_filler(entry["new_lines"])) {
    throw bad_request("give 'new_lines' or 'content', not both");
  }
  return is_filler(entry["content"]) ? "new_lines" : "content";
}

LineList decode_lines(const Json& entry) {
  const std::string key = key_of_lines(entry);
  if (!entry.contains(key) || (key == "new_lines" && entry[key].is_null())) {
    throw bad_request(formatted("'{}' is missing", key),
                      formatted(R"(to delete lines, say "{}": [])", key));
  }
  const Json& content = entry[key];
  std::string lines;
  if (content.is_string()) {
    const auto& text = content.get_ref<const std::string&>();
    append_lines(text, lines);
    if (text.ends_with('\n')) lines.pop_back();
  } else if (content.is_array() && std::all_of(content.begin(), content.end(),
                                               [](const Json& line) { return line.is_string(); })) {
    for (const Json& line : content) append_lines(line.get_ref<const std::string&>(), lines);
  } else if (!content.is_null()) {
    throw bad_request(formatted("'{}' must be an array of strings, a string or null", key));
  }
  return LineList::of_bytes(std::move(lines));
}

Edit at_line(Edit::Kind kind, const Json& value) {
  const Position position = decode_position(value);
  return {kind, position, position};
}

Edit decode_old_range(const Json& range) {
  // To this library, a lone value is a list of one.
  if (range.size() == 1 && !range.is_object()) return at_line(Edit::Kind::range, range.front());
  if (!range.is_array() || range.size() != 2) {
    throw bad_request("'old_range' must be [first, last]", "for one line, give its anchor twice");
  }
  return {Edit::Kind::range, decode_position(range[0]), decode_position(range[1])};
}

Edit decode_loc(Json loc) {
  drop_fillers(loc, {"range", "block", "append", "prepend"});
  if (loc == "append") return {Edit::Kind::file_end};
  if (loc == "prepend") return {Edit::Kind::file_start};
  if (loc.is_object()) refuse_unknown_keys(loc, {"range", "block", "append", "prepend"});
  if (!loc.is_object() || loc.size() != 1) {
    throw bad_request(
        R"('loc' must be "append", "prepend", or an object with one of range, block, append and prepend)");
  }
  if (loc.contains("block")) return at_line(Edit::Kind::block, loc["block"]);
  if (loc.contains("append")) return at_line(Edit::Kind::after_line, loc["append"]);
  if (loc.contains("prepend")) return at_line(Edit::Kind::before_line, loc["prepend"]);
  const Json range = unwrapped(loc["range"]);
  if (range.is_object()) refuse_unknown_keys(range, {"pos", "end"});
  if (!range.contains("pos") || !range.contains("end")) {
    throw bad_request("'range' needs both 'pos' and 'end'", "for one line, give its anchor twice");
  }
  return {Edit::Kind::range, decode_position(range["pos"]), decode_position(range["end"])};
}

}  // namespace

Edit decode_edit(Json entry) {
  entry = unwrapped(std::move(entry));
  if (!entry.is_object()) throw bad_request("an edit must be an object");
  refuse_unknown_keys(entry, {"old_range", "block", "new_lines", "loc", "content"});
  drop_fillers(entry, {"old_range", "block", "loc"});
  if (entry.count("old_range") + entry.count("block") + entry.count("loc") != 1) {
    throw bad_request("an edit needs exactly one of 'old_range', 'block' and 'loc'");
  }
  Edit edit = entry.contains("loc")     ? decode_loc(unwrapped(entry["loc"]))
              : entry.contains("block") ? at_line(Edit::Kind::block, entry["block"])
                                        : decode_old_range(unwrapped(entry["old_range"]));
  edit.lines = decode_lines(entry);
  return edit;
}

}  // namespace hashline
