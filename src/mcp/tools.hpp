#pragma once

#include "arguments.hpp"
#include "hashline/workspace/results.hpp"
#include "session.hpp"

namespace hashline::mcp {

/// The result of `tools/call`, whose `params` came in `line`. A refusal or failure is a result with
/// `isError`, for the model to read; an unknown tool throws `RpcError`. What `ask_roots` throws is
/// passed on, and nothing has been done then.
Json call_tool(Session& session, Json params, std::string_view line, Worktrees::Roots ask_roots);

struct Answer {
  std::string text;
  bool is_error = false;
};

Answer read_tool(Session& session, ToolArguments& given);
Answer grep_tool(Session& session, ToolArguments& given);
Answer edit_tool(Session& session, ToolArguments& given);
Answer write_tool(Session& session, ToolArguments& given);
Answer undo_tool(Session& session, ToolArguments& given);

/// The row format that a call asks for, if any.
std::optional<RowFormat> format_of(const ToolArguments& given);

/// `text` in at most `size` bytes: whole, or its leading lines and then `mark`. Rows that were
/// noted as shown are never among the lost, since operations fit those to the page.
std::string cut(std::string text, std::size_t size, std::string_view mark = "[cut: too long]\n");

}  // namespace hashline::mcp
