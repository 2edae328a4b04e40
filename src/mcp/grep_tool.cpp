#include <algorithm>
#include <array>

#include "hashline/render/grep.hpp"
#include "hashline/text/strings.hpp"
#include "tools.hpp"
#include "tree_search.hpp"

namespace hashline::mcp {
namespace {

constexpr std::array<Spelling, 19> kSpellings{{{"pattern", "query regex"},
                                               {"path", "dir_path file_path"},
                                               {"glob", "include include_pattern"},
                                               {"exclude"},
                                               {"type"},
                                               {"ignore_case", "-i case_insensitive ignoreCase"},
                                               {"case_sensitive"},
                                               {"fixed_strings", "-F"},
                                               {"word", "-w"},
                                               {"context", "-C"},
                                               {"before", "-B"},
                                               {"after", "-A"},
                                               {"-n"},
                                               {"output", "output_mode"},
                                               {"names_only", "-l"},
                                               {"max_count", "-m max_matches_per_file"},
                                               {"head_limit", "limit total_max_matches"},
                                               {"skip", "offset"},
                                               {"multiline"}}};

/// The files of one of ripgrep's types. Most are named after their extension.
std::string glob_of_type(const std::string& type) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 15> kTypes{
      {{"c", "c,h"},
       {"cpp", "cpp,cc,cxx,hpp,hh,hxx,h,inl"},
       {"csharp", "cs"},
       {"css", "css,scss"},
       {"html", "html,htm"},
       {"js javascript", "js,jsx,mjs,cjs,vue"},
       {"kotlin", "kt,kts"},
       {"md markdown", "md,markdown,mdx"},
       {"php", "php,phtml"},
       {"py python", "py,pyi"},
       {"ruby", "rb,rake,gemspec"},
       {"rust", "rs"},
       {"sh", "sh,bash,zsh"},
       {"ts typescript", "ts,tsx,mts,cts"},
       {"yaml", "yaml,yml"}}};
  for (const auto& [names, extensions] : kTypes) {
    if (std::ranges::count(split(names, ' '), type) == 0) continue;
    return extensions.find(',') == extensions.npos ? formatted("*.{}", extensions)
                                                   : formatted("*.{{{}}}", extensions);
  }
  return "*." + type;
}

Selection selection_of(Worktrees& worktrees, const ToolArguments& given) {
  std::vector<std::string> paths = given.texts("paths");
  std::ranges::move(given.texts("path"), std::back_inserter(paths));
  Selection selection(worktrees, paths);
  selection.narrow(given.texts("glob"), Selection::Narrowing::keep);
  selection.narrow(given.texts("exclude"), Selection::Narrowing::drop);
  if (const auto type = given.text("type"))
    selection.narrow({glob_of_type(*type)}, Selection::Narrowing::keep);
  return selection;
}

SearchQuery query_of(ToolArguments& given) {
  using Syntax = SearchQuery::Syntax;
  if (given.flag("multiline")) {
    throw Error(Code::bad_request, "a pattern cannot match across lines",
                "search for one of the lines, with 'context' to see the others");
  }
  SearchQuery query;
  query.patterns.push_back(given.required_text("pattern"));
  query.syntax = given.choice<Syntax>("syntax",
                                      {{"perl", Syntax::perl},
                                       {"fixed", Syntax::fixed},
                                       {"extended", Syntax::extended},
                                       {"basic", Syntax::basic}},
                                      given.flag("fixed_strings") ? Syntax::fixed : Syntax::perl);
  query.ignore_case = given.flag("ignore_case") || given.all()["case_sensitive"] == false;
  query.whole_words = given.flag("word");
  return query;
}

GrepOptions options_of(const ToolArguments& given) {
  GrepOptions options;
  options.report =
      given.choice<GrepReport>("output",
                               {{"rows content", GrepReport::rows},
                                {"paths files_with_matches", GrepReport::paths},
                                {"counts count", GrepReport::counts}},
                               given.flag("names_only") ? GrepReport::paths : GrepReport::rows);
  options.format = format_of(given);
  if (given.flag("-n") && !options.format) options.format = RowFormat::line_hash;
  const std::size_t around = given.count("context").value_or(0);
  // Beside `context`, one 0 is meant, but two are blanks.
  const bool sides =
      given.count("before") || given.count("after") || given.has("before") != given.has("after");
  const auto side = [&](const char* key) {
    return sides && given.has(key) ? given.count(key).value_or(0) : around;
  };
  options.before = side("before");
  options.after = side("after");
  options.most_per_file = given.limit("max_count").value_or(SIZE_MAX);
  options.skip = given.count("skip").value_or(0);
  options.limit = given.limit("head_limit").value_or(SIZE_MAX);
  return options;
}

}  // namespace

Answer grep_tool(Session& session, ToolArguments& given) {
  given.check_keys(kSpellings);
  const SearchQuery query = query_of(given);
  const GrepOptions options = options_of(given);
  Selection selection = selection_of(session.worktrees, given);

  std::string text;
  Grep grep(options, session.worktrees.page_size(), [&](const FileMatches& matches) {
    render_matches(matches, options.report, {.longest_row = kLongestRowOnPage},
                   [&text](std::string_view piece) { text += piece; });
  });
  search_worktrees(session.worktrees, selection, query, grep);
  GrepSummary& summary = grep.summary;
  if (summary.next) {
    text += formatted("[page full; narrow the search, or repeat it with skip {}]\n", *summary.next);
  } else if (summary.files == 0) {
    text += options.skip > 0 ? "no more matches\n" : "no match\n";
    if (summary.unsearched.called_binary > 0) {
      summary.notes.emplace_back("a file that is called binary is searched when 'paths' names it");
    }
    if (query.syntax == SearchQuery::Syntax::perl &&
        query.patterns.front().find("\\n") != std::string::npos) {
      summary.notes.emplace_back("lines are searched one at a time, so \\n matches nothing");
    }
  }
  return {text + render_notes(summary)};
}

}  // namespace hashline::mcp
