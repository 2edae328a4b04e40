#include "hashline/read/read.hpp"

#include <algorithm>

#include "hashline/history/file_history.hpp"
#include "hashline/patch/resolve.hpp"
#include "hashline/store/misspelt_paths.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"
#include "hashline/workspace/page.hpp"
#include "hashline/workspace/showing.hpp"

namespace hashline {
namespace {

void select_block(LockedWorktree& locked, const Position& position, FileSyntax& syntax,
                  FileView& view) {
  Excerpt& excerpt = view.excerpt;
  const Version& version = *excerpt.version;
  FileHistory history(locked, excerpt.file.path);
  Locator locator(version, locked.seen_store().of(excerpt.file.path), Binding::tagged,
                  BareAnchors::any, history.finder_for(version));
  const auto extent = [&](LineList content) {
    const Edit edit{Edit::Kind::block, position, position, std::move(content)};
    return resolve_edits({&edit, 1}, version.lines(), locator, syntax).front().span;
  };
  const LineSpan replaced = extent({""});
  excerpt.rows.add(replaced);
  view.decorators = {extent({}).begin, replaced.begin};
}

void select_definitions(std::vector<Definition> all, LineSpan wanted, Page& page, FileView& view) {
  // Covers the position and the length, or the mark of a clipped signature.
  constexpr std::size_t kMarks = 40;
  Excerpt& excerpt = view.excerpt;
  const Lines& lines = excerpt.version->lines();
  excerpt.format = RowFormat::line_hash;
  page.fit(excerpt, kLongestSignature);
  view.outline.emplace();
  for (Definition& definition : all) {
    const std::size_t line = definition.lines.begin;
    if (!wanted.contains(line)) continue;
    const std::size_t signature = std::min(lines.text(line).size(), kLongestSignature + kMarks);
    const std::size_t name = std::min(one_line(definition.name).size(), 5 * kLongestSignature);
    // A page ends between lines, unless one line alone has too many definitions for it.
    if (!page.take(2 * std::min(definition.depth, kDeepestIndent) + kMarks + signature + name)) {
      excerpt.left_out = {std::max(line, wanted.begin + 1), std::min(wanted.end, lines.size())};
      return;
    }
    excerpt.rows.add({line, line + 1});
    view.outline->push_back(std::move(definition));
  }
}

void select_rows(LockedWorktree& locked, const ReadOptions& options, Page& page, FileView& view) {
  Excerpt& excerpt = view.excerpt;
  const Lines& lines = excerpt.version->lines();
  if (!options.block && !options.outline) {
    const LineSpan wanted = options.lines.value_or(lines.all());
    if (wanted.begin > 0 && wanted.begin >= lines.size()) {
      throw Error(Code::bad_request, formatted("there is no line {}: the file has {}",
                                               wanted.begin + 1, counted(lines.size(), "line")));
    }
    excerpt.rows.add({wanted.begin, std::min(wanted.end, lines.size())});
    return;
  }

  VersionCache& cache = locked.workspace().cache();
  const Language* language = language_for(excerpt.file.path.text);
  FileSyntax syntax(language, excerpt.version->text(), cache.parse_of(excerpt.file.path));
  if (options.block) {
    select_block(locked, *options.block, syntax, view);
  } else if (syntax.tree() == nullptr) {
    throw Error(Code::no_block,
                language == nullptr ? "outlines are not supported for this type of file"
                                    : "the file is too large or too deeply nested to parse",
                "read a range of lines instead");
  } else {
    select_definitions(outline(*syntax.tree(), lines), options.lines.value_or(lines.all()), page,
                       view);
  }
  if (options.place == Place::worktree) {
    cache.put({excerpt.file.path, excerpt.version, syntax.parsed()});
  }
}

void add_status(LockedWorktree& locked, FileView& view) {
  const RepoPath& path = view.excerpt.file.path;
  const std::optional<Entry> entry = locked.git().index_entry(path);
  view.status = entry ? FileStatus::modified : FileStatus::untracked;
  if (!entry || locked.git().is_unmerged(path)) return;
  view.index_id = entry->id;
  if (locked.git().commits_as(path, *view.excerpt.version, entry->id)) {
    view.status = FileStatus::clean;
  }
}

FileView view_file(LockedWorktree& locked, const std::string& path, const ReadOptions& options,
                   Page& page) {
  const DocumentSource source =
      options.place == Place::index ? locked.git().index_documents() : worktree_documents(locked);
  ConfinedPath file = confine(locked.repository(), path);
  std::optional<Document> document = source(file);
  // Agents also pass the header that they were shown.
  if (const std::string bare = parse_header(path).path;
      !document && bare != path && !bare.empty()) {
    file = confine(locked.repository(), bare);
    document = source(file);
  }
  if (!document) {
    throw Error(Code::not_found,
                formatted("there is no file {}{}", in_quotes(path),
                          options.place == Place::index ? " in the index" : ""),
                hint_for_missing(locked.repository(), file.path));
  }
  FileView view{{std::move(file), document->version, {}, options.format}};
  select_rows(locked, options, page, view);
  view.longest_row =
      longest_row_on_page(locked.workspace().settings().page_size, view.excerpt.rows);
  if (!view.outline) page.fit(view.excerpt, view.longest_row);
  if (options.with_status) add_status(locked, view);

  view.shown_before = locked.seen_store().of(view.excerpt.file.path);
  note_shown(locked, view.excerpt, SeenLines::Occasion::read,
             view.outline ? kLongestSignature : view.longest_row);
  return view;
}

}  // namespace

ReadResult read_files(Workspace& workspace, const std::vector<std::string>& paths,
                      const ReadOptions& options) {
  LockedWorktree locked(workspace);
  Page page(workspace.settings().page_size);
  ReadResult result;
  for (const std::string& path : paths) {
    try {
      result.files.push_back(view_file(locked, path, options, page));
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      result.problems.push_back({error, path});
    }
  }
  locked.seen_store().save();
  return result;
}

void note_cut_short(Workspace& workspace, const ReadResult& result, std::size_t taken) {
  LockedWorktree locked(workspace);
  for (auto view = result.files.rbegin(); view != result.files.rend(); ++view) {
    locked.seen_store().of(view->excerpt.file.path) = view->shown_before;
  }
  Page page(taken);
  for (const FileView& view : result.files) {
    Excerpt excerpt = view.excerpt;
    page.fit(excerpt, SIZE_MAX);
    if (excerpt.rows.empty()) break;
    note_shown(locked, excerpt, SeenLines::Occasion::read,
               view.outline ? kLongestSignature : SIZE_MAX);
  }
  locked.seen_store().save();
}

std::optional<LineSpan> parse_line_range(std::string_view text) {
  const bool is_range = text.find('-') != text.npos;
  const std::optional<std::uint64_t> first = parse_number(take_until(text, '-'));
  const std::optional<std::uint64_t> last = !is_range      ? first
                                            : text.empty() ? SIZE_MAX
                                                           : parse_number(text);
  if (!first || !last || *first == 0 || *last < *first) return std::nullopt;
  return LineSpan{*first - 1, *last};
}

}  // namespace hashline
