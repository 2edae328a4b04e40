// Refusals and failures.

#include "hashline/render/text.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "row_writer.hpp"

namespace hashline {
namespace {

/// Sent back whole, long content would cost as much as the request did.
std::string render_retry(const std::vector<Request>& retry) {
  constexpr std::size_t kLongest = 1200;
  const std::string whole = encode_requests(retry);
  if (whole.size() <= kLongest) return "retry: " + whole + '\n';
  std::string out = "retry: the same request, with these headers and positions:\n";
  for (const Request& request : retry) {
    out += request.tag ? header_line(request.path, *request.tag) : quote_path(request.path);
    for (const Edit& edit : request.edits) {
      if (!edit.names_lines()) {
        out += " [same]";
      } else if (edit.kind != Edit::Kind::range) {
        out += formatted(" [{}]", edit.first.shown());
      } else {
        out += formatted(" [{}, {}]", edit.first.shown(), edit.last.shown());
      }
    }
    out += '\n';
  }
  return out;
}

}  // namespace

std::string render_problem(const Problem& problem, Access access_kind, const Style& style) {
  const Error& error = problem.error;
  if (!error.is_refusal()) return render_error(error, access_kind, style);
  const bool names_path =
      !problem.path.empty() &&
      std::string_view(error.what()).find(in_quotes(problem.path)) == std::string_view::npos;
  std::string out = formatted("error: {}{}{}{} ({})\n",
                              access_kind == Access::writing ? "nothing was written: " : "",
                              names_path ? quote_path(problem.path) + ": " : "",
                              problem.edit ? formatted("edit {}: ", *problem.edit + 1) : "",
                              one_line(error.what()), code_name(error.code()));
  if (!error.hint().empty()) out += indented(for_terminal(error.hint()), "hint: ");
  if (problem.excerpt) {
    render_excerpt(*problem.excerpt, in_passing(style),
                   [&out](std::string_view text) { out += text; });
  }
  return out;
}

std::string render_error(const Error& error, Access access_kind, const Style& style) {
  if (const auto* refusal = dynamic_cast<const Refusal*>(&error)) {
    std::string out;
    for (const Problem& problem : refusal->problems)
      out += render_problem(problem, access_kind, style);
    return refusal->retry.empty() ? out : out + style.plain(render_retry(refusal->retry));
  }
  if (error.is_refusal()) return render_problem({error}, access_kind, style);
  if (error.code() == Code::commit_failed) {
    return formatted(
        "error: the commit failed: {}\n{}hint: edits stay in the working tree; once that is "
        "mended, run 'git hashline commit'\n",
        for_terminal(error.what()), indented(for_terminal(error.hint()), "  "));
  }
  return formatted("{}: {}\n{}", error.code() == Code::usage ? "error" : "fatal",
                   for_terminal(error.what()), indented(for_terminal(error.hint()), "hint: "));
}

}  // namespace hashline
