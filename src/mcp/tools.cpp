#include "tools.hpp"

#include <algorithm>
#include <array>

#include "arguments.hpp"
#include "catalog.hpp"
#include "hashline/ops/apply.hpp"
#include "hashline/ops/page.hpp"
#include "hashline/ops/undo.hpp"
#include "hashline/patch/envelope.hpp"
#include "hashline/render/grep.hpp"
#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

struct Answer {
  std::string text;
  bool is_error = false;
};

/// `text` in at most `size` bytes: whole, or its leading lines and then `mark`. Rows that were
/// noted as shown are never among the lost, since operations fit those to the page.
std::string cut(std::string text, std::size_t size, std::string_view mark = "[cut: too long]\n") {
  if (text.size() <= size) return text;
  const std::size_t room = size - mark.size();
  const std::size_t last_line_end = text.rfind('\n', room - 1);
  text.resize(last_line_end == text.npos ? room - 1 : last_line_end);
  return text.append("\n").append(mark);
}

RowFormat format_of(const Workspace& workspace, const ToolArguments& given) {
  return given.choice("format", {RowFormat::hash, RowFormat::line_hash, RowFormat::line},
                      workspace.settings().format);
}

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

Answer read(Workspace& workspace, const ToolArguments& given) {
  given.check_keys();
  ReadOptions options{.format = format_of(workspace, given), .outline = given.flag("outline")};
  if (const auto range = given.text_or_number("lines");
      range && !(options.lines = parse_line_range(*range))) {
    throw Error(Code::bad_request,
                formatted("{} is not a range of lines such as 10-40", in_quotes(*range)));
  }
  if (const auto line = given.text_or_number("block");
      line && !(options.block = parse_position(*line))) {
    throw Error(Code::bad_request,
                formatted("{} is neither an anchor nor a line number", in_quotes(*line)));
  }
  if (options.block && (options.lines || options.outline)) {
    throw Error(Code::bad_request, "'block' cannot go with 'lines' or 'outline'");
  }

  const ReadResult result = read_files(workspace, {given.required_text("path")}, options);
  if (result.files.empty()) {
    return {render_problem(result.problems.front(), Stakes::reading, {}), true};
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

Answer grep(Workspace& workspace, const ToolArguments& given) {
  using Syntax = SearchQuery::Syntax;
  given.check_keys();
  const std::size_t around = given.count("context", 0);
  SearchQuery query;
  query.patterns = {given.required_text("pattern")};
  query.pathspecs = given.texts("paths");
  query.syntax = given.choice(
      "syntax", {Syntax::perl, Syntax::fixed, Syntax::extended, Syntax::basic}, Syntax::perl);
  query.ignore_case = given.flag("ignore_case");
  query.whole_words = given.flag("word");
  const GrepOptions options{
      .query = query,
      .report = given.choice("output", {GrepReport::rows, GrepReport::paths, GrepReport::counts},
                             GrepReport::rows),
      .format = format_of(workspace, given),
      .before = given.count("before", around),
      .after = given.count("after", around),
      .most_per_file = given.count("max_count", SIZE_MAX),
      .skip = given.count("skip", 0)};

  std::string text;
  const GrepSummary summary = grep_files(workspace, options, [&](const FileMatches& matches) {
    render_matches(matches, options.report, {.longest_row = kLongestRowOnPage},
                   [&text](std::string_view piece) { text += piece; });
  });
  if (summary.next) {
    text += formatted("[page full; narrow the search, or repeat it with skip {}]\n", *summary.next);
  } else if (summary.files == 0) {
    text += options.skip > 0 ? "no more matches\n" : "no match\n";
  }
  return {text + render_notes(summary)};
}

Answer answer_for(const Workspace& workspace, const EditResult& result) {
  const std::size_t page_size = workspace.settings().page_size;
  std::string outcome = render_outcome(result, {});
  if (result.delivery.failure) {
    outcome += render_error(*result.delivery.failure, Stakes::writing, {});
  }
  outcome = cut(std::move(outcome), page_size / 3);

  std::size_t warnings = 0;
  for (const FileAnswer& file : result.files) warnings += file.warnings.size();
  const std::string mark =
      formatted("[page full; the edit has {} and {} in all; read the rest for their headers]\n",
                counted(result.files.size(), "file"), counted(warnings, "warning"));
  return {cut(render_edited_files(result, {}), page_size - outcome.size(), mark) + outcome,
          result.delivery.failure.has_value()};
}

Answer submit(Workspace& workspace, const std::vector<Request>& requests,
              const ToolArguments& given) {
  ApplyOptions options = ApplyOptions::from(workspace.settings());
  options.force = given.flag("force");
  options.message = given.text("message").value_or("");
  return answer_for(workspace, apply_requests(workspace, requests, options));
}

/// Its arguments are a request in either dialect, which the decoder checks.
Answer edit(Workspace& workspace, const ToolArguments& given) {
  Json request = given.all();
  for (const char* key : {"requests", "force", "message", "wait_for_previous"}) request.erase(key);
  for (const char* key : {"path", "tag", "patch", "move", "delete"}) {
    if (is_blank(member(request, key))) request.erase(key);
  }
  const Json& several = member(given.all(), "requests");
  if (is_blank(several)) return submit(workspace, decode_requests(request.dump()), given);
  if (!request.empty()) {
    throw Error(Code::bad_request,
                formatted("{} cannot stand beside 'requests'", in_quotes(request.begin().key())));
  }
  return submit(workspace, decode_requests(several.dump()), given);
}

Answer write(Workspace& workspace, const ToolArguments& given) {
  given.check_keys();
  const std::string target = given.required_text("path");
  return submit(workspace, {write_request(target, given.required_text("content"))}, given);
}

Answer undo(Workspace& workspace, const ToolArguments& given) {
  given.check_keys();
  const Settings& settings = workspace.settings();
  return answer_for(workspace, undo_edit(workspace, {given.text_or_number("edit"), settings.stage,
                                                     settings.commit}));
}

struct Tool {
  std::string_view name;
  Answer (*run)(Workspace&, const ToolArguments&);
  Stakes stakes;
};

constexpr std::array<Tool, 5> kTools{{{"read", read, Stakes::reading},
                                      {"grep", grep, Stakes::reading},
                                      {"edit", edit, Stakes::writing},
                                      {"write", write, Stakes::writing},
                                      {"undo", undo, Stakes::writing}}};

Answer run_tool(Server& server, const Tool& tool, const ToolArguments& given,
                std::string_view line) {
  Answer answer;
  std::size_t page_size = kSmallestPageSize;
  try {
    Workspace& workspace = server.workspace();
    page_size = workspace.settings().page_size;
    // The parser has kept the last of two equal keys, and so may have dropped edits.
    if (tool.stakes == Stakes::writing) open_envelopes(line);
    answer = tool.run(workspace, given);
  } catch (const Error& error) {
    answer = {render_error(error, tool.stakes, {}), true};
  }
  answer.text = cut(std::move(answer.text), page_size);
  return answer;
}

}  // namespace

Json call_tool(Server& server, const Json& params, std::string_view line) {
  static const Json kNoArguments = Json::object();
  const Json& name = member(params, "name");
  const Json& arguments = member(params, "arguments");
  if (!name.is_string() || (!arguments.is_null() && !arguments.is_object())) {
    throw RpcError(RpcCode::invalid_params, "a call has a 'name', and an object of 'arguments'");
  }
  const std::string_view wanted = name.get_ref<const std::string&>();
  const auto* const tool = std::ranges::find(kTools, wanted, &Tool::name);
  if (tool == kTools.end()) {
    throw RpcError(RpcCode::invalid_params, formatted("unknown tool {}", in_quotes(wanted)));
  }
  const auto entry = std::find_if(tool_catalog().begin(), tool_catalog().end(),
                                  [&](const Json& listed) { return listed["name"] == name; });

  Answer answer =
      run_tool(server, *tool,
               {arguments.is_null() ? kNoArguments : arguments, entry->at("inputSchema")}, line);
  Json result;
  Json& content = result["content"][0];
  content["type"] = "text";
  content["text"] = std::move(answer.text);
  result["isError"] = answer.is_error;
  return result;
}

}  // namespace hashline::mcp
