#include "hashline/render/grep.hpp"

#include <array>
#include <filesystem>

#include "command.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

std::size_t count_option(const ParsedArgs& args, std::string_view name, std::size_t otherwise) {
  const std::optional<std::string> text = args.value(name);
  if (!text) return otherwise;
  const std::optional<std::uint64_t> count = parse_number(*text);
  if (!count) throw usage_error(formatted("'--{}' takes a number, not {}", name, in_quotes(*text)));
  return *count;
}

SearchQuery query_from(const ParsedArgs& args) {
  using Syntax = SearchQuery::Syntax;
  static constexpr std::array<std::pair<std::string_view, Syntax>, 4> kSyntaxes{
      {{"basic-regexp", Syntax::basic},
       {"extended-regexp", Syntax::extended},
       {"fixed-strings", Syntax::fixed},
       {"perl-regexp", Syntax::perl}}};
  SearchQuery query{.patterns = args.values("e"),
                    .pathspecs = args.operands(),
                    .ignore_case = args.has("ignore-case"),
                    .whole_words = args.has("word-regexp"),
                    .invert = args.has("invert-match"),
                    .all_as_text = args.has("text"),
                    .in_index = args.has("cached")};
  args.at_most_one_of({"basic-regexp", "extended-regexp", "fixed-strings", "perl-regexp"});
  for (const auto& [name, syntax] : kSyntaxes) {
    if (args.has(name)) query.syntax = syntax;
  }
  if (query.patterns.empty()) {
    if (query.pathspecs.empty()) throw usage_error("no pattern given");
    query.patterns.push_back(query.pathspecs.front());
    query.pathspecs.erase(query.pathspecs.begin());
  }
  return query;
}

GrepOptions options_from(Context& context) {
  const ParsedArgs& args = context.args;
  const std::size_t around = count_option(args, "context", 0);
  GrepOptions options{.before = count_option(args, "before-context", around),
                      .after = count_option(args, "after-context", around),
                      .most_per_file = count_option(args, "max-count", SIZE_MAX)};
  if (args.has("count")) options.report = GrepReport::counts;
  if (args.has("files-with-matches")) options.report = GrepReport::paths;
  options.format = context.workspace().settings().format;
  if (args.has("line-number") && !args.has("format") && options.format == RowFormat::hash) {
    options.format = RowFormat::line_hash;
  }
  return options;
}

Exit run(Context& context) {
  SearchQuery query = query_from(context.args);
  const GrepOptions options = options_from(context);
  const Style style = Context::answer_style();
  // Nothing is printed before the search ends: a slow reader must not hold the worktree's lock.
  std::string text;
  const Sink sink = [&text](std::string_view piece) { text += piece; };
  MatchesJson json;
  Grep grep(options, SIZE_MAX, [&](const FileMatches& matches) {
    if (context.json()) return json.add(matches);
    render_matches(matches, options.report, style, sink);
  });
  grep.search(context.workspace(), std::move(query));
  GrepSummary& summary = grep.summary;
  for (const std::string& folder : summary.unsearched.repositories) {
    const std::string name =
        std::filesystem::path(folder).lexically_relative(context.repository().start());
    summary.notes.push_back(
        formatted("{} is another repository, so it was not searched; run the command there",
                  in_quotes(name)));
  }
  if (context.json()) text = json.finish(summary);
  context.out.write(text);
  context.out.finish();
  if (!context.json()) write_error(render_notes(summary));
  return summary.files > 0 ? Exit::done : Exit::refused;
}

}  // namespace

Subcommand grep_command() {
  return {"grep",
          "search tracked and unignored files, with tags and anchors",
          "[OPTION...] PATTERN [PATHSPEC...]\n[OPTION...] -e PATTERN... [PATHSPEC...]",
          {{"e", "PATTERN", "a pattern; a line matches when any does"},
           {"i,ignore-case", "", "ignore letter case"},
           {"w,word-regexp", "", "match only whole words"},
           {"v,invert-match", "", "show the lines that do not match"},
           {"G,basic-regexp", "", "basic regular expressions (git's default)"},
           {"E,extended-regexp", "", "extended regular expressions"},
           {"F,fixed-strings", "", "plain text"},
           {"P,perl-regexp", "", "Perl-compatible regular expressions"},
           {"A,after-context", "N", "rows after each hit"},
           {"B,before-context", "N", "rows before each hit"},
           {"C,context", "N", "rows before and after each hit"},
           {"m,max-count", "N", "at most this many hits in a file"},
           {"l,files-with-matches", "", "only the paths"},
           {"c,count", "", "only the paths and their number of hits"},
           {"n,line-number", "", "rows with line numbers, as line-hash"},
           {"a,text", "", "also search text that attributes call binary"},
           {"r,recursive", "", "no effect: folders are always searched"},
           {"H", "", "no effect: paths are always shown"},
           {"I", "", "no effect: binary files are never shown"},
           {"untracked", "", "no effect: unignored files are always searched"},
           {"cached", "", "search the index's versions"},
           kFormatOption,
           kJsonOption},
          run};
}

}  // namespace hashline::cli
