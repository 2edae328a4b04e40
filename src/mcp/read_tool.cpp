#include <array>

#include "hashline/os/files.hpp"
#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "tools.hpp"

namespace hashline::mcp {
namespace {

constexpr std::array<Spelling, 5> kSpellings{{kPathSpelling,
                                              {"lines", "view_range"},
                                              {"offset", "start_line startLine"},
                                              {"limit"},
                                              {"end_line", "endLine"}}};

std::string clip_note(const FileView& view) {
  if (view.outline || view.longest_row != kLongestRowOnPage) return {};
  const Lines& lines = view.excerpt.version->lines();
  for (const LineSpan& span : view.excerpt.rows.spans()) {
    for (std::size_t line = span.begin; line < span.end; ++line) {
      if (lines.text(line).size() <= view.longest_row) continue;
      return formatted(
          "[long lines are clipped; to see more of one, read it alone, as with "
          "lines \"{}\"]\n",
          line + 1);
    }
  }
  return {};
}

/// Where the call gives a first line and a length, or a last line. All count from 1.
std::optional<LineSpan> counted_lines(const ToolArguments& given) {
  const std::optional<std::size_t> offset = given.count("offset");
  const std::optional<std::size_t> limit = given.limit("limit");
  const std::optional<std::size_t> last = given.limit("end_line");
  if (!offset && !limit && !last) return std::nullopt;
  const std::size_t begin = offset.value_or(1) - 1;
  if (last && *last <= begin) throw Error(Code::bad_request, "'end_line' is before the first line");
  return LineSpan{begin,
                  begin + std::min(limit.value_or(SIZE_MAX), last.value_or(SIZE_MAX) - begin)};
}

std::optional<LineSpan> lines_of(ToolArguments& given) {
  if (Json& pair = given.all()["lines"]; pair.is_array() && pair.size() == 2) {
    pair = formatted("{}-{}", pair[0].dump(), pair[1] == -1 ? "" : pair[1].dump());
  }
  const std::string range = given.text("lines").value_or("0");
  const std::optional<LineSpan> counted = counted_lines(given);
  if (range == "0") return counted;
  if (counted) throw Error(Code::bad_request, "'lines' cannot go with 'offset' or 'limit'");
  if (const std::optional<LineSpan> lines = parse_line_range(range)) return lines;
  throw Error(Code::bad_request,
              formatted("{} is not a range of lines such as 10-40", in_quotes(range)));
}

ReadOptions options_of(ToolArguments& given) {
  ReadOptions options;
  options.outline = given.flag("outline");
  options.lines = lines_of(given);
  if (const std::string line = given.text("block").value_or("0");
      line != "0" && !(options.block = parse_position(line))) {
    throw Error(Code::bad_request,
                formatted("{} is neither an anchor nor a line number", in_quotes(line)));
  }
  if (options.block && (options.lines || options.outline)) {
    throw Error(Code::bad_request, "'block' cannot go with 'lines' or 'outline'");
  }
  return options;
}

}  // namespace

Answer read_tool(Session& session, ToolArguments& given) {
  given.check_keys(kSpellings);
  ReadOptions options = options_of(given);
  std::string path = given.required_text("path");
  // A header stands for its file, unless there is one of that very name.
  if (!can_reach(resolve_path(path, session.worktrees.start()))) {
    path = parse_header(path).path;
  }
  Workspace& workspace = session.worktrees.enter(path);
  options.format = format_of(given).value_or(workspace.settings().format);

  const ReadResult result = read_files(workspace, {path}, options);
  if (result.files.empty()) {
    return {render_problem(result.problems.front(), Access::reading, {}), true};
  }
  const FileView& view = result.files.front();
  std::string text;
  render_view(view, {}, [&text](std::string_view piece) { text += piece; });
  text += render_view_note(view) + clip_note(view);
  if (const LineSpan rest = view.excerpt.left_out; !rest.empty()) {
    text += formatted("[page full; to continue, read with {}lines \"{}-{}\"]\n",
                      view.outline ? "outline and " : "", rest.begin + 1, rest.end);
  }
  return {std::move(text)};
}

}  // namespace hashline::mcp
