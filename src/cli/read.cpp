#include "command.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/quote.hpp"

namespace hashline::cli {
namespace {

void print(Context& context, const ReadResult& result) {
  if (context.json()) {
    write_json(result, context.out.sink());
  } else {
    for (const FileView& view : result.files) {
      render_view(view, Context::answer_style(), context.out.sink());
    }
  }
  context.out.finish();
}

/// Rows that never left the pipe were not shown.
void note_if_cut_short(Context& context, const ReadResult& result) {
  if (const auto taken = context.out.cut_short_at()) {
    note_cut_short(context.workspace(), result, *taken);
  }
}

Exit run(Context& context) {
  const ParsedArgs& args = context.args;
  if (args.operands().empty()) throw usage_error("no path given");
  args.at_most_one_of({"lines", "block", "outline"});
  ReadOptions options{.place = args.has("cached") ? Place::index : Place::worktree,
                      .outline = args.has("outline"),
                      .with_status = context.json()};
  if (const auto range = args.value("lines");
      range && !(options.lines = parse_line_range(*range))) {
    throw usage_error(formatted("{} is not a range of lines such as 10-40", in_quotes(*range)));
  }
  if (const auto line = args.value("block"); line && !(options.block = parse_position(*line))) {
    throw usage_error(formatted("{} is neither an anchor nor a line number", in_quotes(*line)));
  }
  options.format = context.workspace().settings().format;

  const ReadResult result = read_files(context.workspace(), args.operands(), options);
  try {
    print(context, result);
  } catch (const ReaderGone&) {
    note_if_cut_short(context, result);
    throw;
  }
  note_if_cut_short(context, result);
  if (!context.json()) {
    for (const FileView& view : result.files) write_error(render_view_note(view));
    for (const Problem& problem : result.problems) {
      write_error(render_problem(problem, Access::reading, {}));
    }
  }
  return result.problems.empty() ? Exit::done : Exit::refused;
}

}  // namespace

Subcommand read_command() {
  return {"read",
          "print files with their tag and anchors",
          "[OPTION...] PATH...",
          {kFormatOption,
           {"lines", "A-B", "only these lines"},
           {"block", "ANCHOR", "only the block that opens on this line"},
           {"outline", "", "only the definitions, with their place and length"},
           {"cached", "", "read the index's version"},
           kJsonOption},
          run};
}

}  // namespace hashline::cli
