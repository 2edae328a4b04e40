#include "tools.hpp"

#include <algorithm>
#include <array>

#include "catalog.hpp"
#include "hashline/patch/envelope.hpp"
#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/known_clients.hpp"

namespace hashline::mcp {
namespace {

struct Tool {
  std::string_view name;
  Answer (*run)(Session&, ToolArguments&);
  Access access_kind;
};

constexpr std::array<Tool, 5> kTools{{{"read", read_tool, Access::reading},
                                      {"grep", grep_tool, Access::reading},
                                      {"edit", edit_tool, Access::writing},
                                      {"write", write_tool, Access::writing},
                                      {"undo", undo_tool, Access::writing}}};

Answer run_tool(Session& session, const Tool& tool, ToolArguments given, std::string_view line) {
  try {
    // The parser has kept the last of two equal keys, and so may have dropped edits.
    if (tool.access_kind == Access::writing) open_envelopes(line);
    return tool.run(session, given);
  } catch (const Error& error) {
    return {render_error(error, tool.access_kind, {}), true};
  }
}

}  // namespace

std::string cut(std::string text, std::size_t size, std::string_view mark) {
  if (text.size() <= size) return text;
  const std::size_t room = size - mark.size();
  const std::size_t last_line_end = text.rfind('\n', room - 1);
  text.resize(last_line_end == text.npos ? room - 1 : last_line_end);
  return text.append("\n").append(mark);
}

std::optional<RowFormat> format_of(const ToolArguments& given) {
  return given.choice<std::optional<RowFormat>>(
      "format",
      {{"hash", RowFormat::hash}, {"line-hash", RowFormat::line_hash}, {"line", RowFormat::line}},
      std::nullopt);
}

Json call_tool(Session& session, Json params, std::string_view line, Worktrees::Roots ask_roots) {
  Json arguments = std::move(params["arguments"]);
  if (arguments.is_null()) arguments = Json::object();
  const Json& name = member(params, "name");
  if (!name.is_string() || !arguments.is_object()) {
    throw RpcError(RpcCode::invalid_params, "a call has a 'name', and an object of 'arguments'");
  }
  const std::string_view wanted = name.get_ref<const std::string&>();
  const auto* const tool = std::ranges::find(kTools, wanted, &Tool::name);
  if (tool == kTools.end()) {
    throw RpcError(RpcCode::invalid_params, formatted("unknown tool {}", in_quotes(wanted)));
  }
  const auto entry = std::find_if(tool_catalog().begin(), tool_catalog().end(),
                                  [&](const Json& listed) { return listed["name"] == name; });

  const std::size_t page_size =
      session.page_size.value_or(known_client(session.client_name).page_size);
  session.identify_caller(member(params, "_meta"));
  session.worktrees.begin_call(page_size, std::move(ask_roots));
  Answer answer = run_tool(session, *tool, {std::move(arguments), entry->at("inputSchema")}, line);
  Json result;
  Json& content = result["content"][0];
  content["type"] = "text";
  content["text"] = cut(std::move(answer.text), page_size);
  result["isError"] = answer.is_error;
  return result;
}

}  // namespace hashline::mcp
