#include "json_rows.hpp"

#include <algorithm>

#include "json_values.hpp"

namespace hashline {
namespace {

bool stands_for_itself(char byte) {
  return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void append_string(std::string_view text, std::string& out) {
  if (std::ranges::all_of(text, stands_for_itself)) {
    out.append(1, '"').append(text) += '"';
  } else {
    out += dumped(text);
  }
}

}  // namespace

void write_json_rows(const Excerpt& excerpt, const Sink& sink) {
  constexpr std::size_t kPieceSize = std::size_t{64} * 1024;
  const Version& version = *excerpt.version;
  std::string out = "[";
  for (const LineSpan& span : excerpt.rows.spans()) {
    const Anchors* anchors = excerpt.format == RowFormat::line ? nullptr : &version.anchors();
    for (std::size_t line = span.begin; line < span.end; ++line) {
      if (line != excerpt.rows.spans().front().begin) out += ',';
      out.append(R"({"line":)").append(std::to_string(line + 1));
      if (anchors != nullptr) out.append(R"(,"anchor":")").append((*anchors)[line].shown()) += '"';
      append_string(version.lines().text(line), out.append(R"(,"text":)"));
      out += '}';
      if (out.size() < kPieceSize) continue;
      sink(out);
      out.clear();
    }
  }
  sink(out += ']');
}

}  // namespace hashline
