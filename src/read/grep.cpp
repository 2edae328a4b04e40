#include "hashline/read/grep.hpp"

#include <algorithm>

#include "grep_versions.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/page.hpp"
#include "hashline/workspace/showing.hpp"

namespace hashline {
namespace {

/// Notes hits in the agent's memory. That takes the worktree's lock, which others should not wait
/// for while git searches, so hits are held back until they grow costly to hold.
class HitNotes {
 public:
  explicit HitNotes(Workspace& workspace) : workspace_(workspace) {}

  void add(Excerpt excerpt) {
    bytes_ += excerpt.version->file_bytes().size();
    held_.push_back(std::move(excerpt));
    if (bytes_ > 2 * kMiB) note_held(false);
  }

  void save() {
    constexpr std::size_t kMostCopies = 16;
    note_held(!locked_ && held_.size() <= kMostCopies);
    if (locked_) locked_->seen_store().save();
  }

 private:
  void note_held(bool keeps_copies) {
    for (const Excerpt& excerpt : held_) {
      if (!locked_) locked_.emplace(workspace_);
      const std::size_t longest_row =
          workspace_.settings().page_size == SIZE_MAX ? SIZE_MAX : kLongestRowOnPage;
      // With a copy, a later change can be told from what was there. A wide search keeps none.
      if (keeps_copies) {
        note_shown(*locked_, excerpt, SeenLines::Occasion::search, longest_row);
        continue;
      }
      locked_->seen_store()
          .of(excerpt.file.path)
          .show(*excerpt.version, excerpt.rows, excerpt.format, SeenLines::Occasion::search,
                longest_row);
    }
    held_.clear();
  }

  Workspace& workspace_;
  std::optional<LockedWorktree> locked_;
  std::vector<Excerpt> held_;
  std::size_t bytes_ = 0;
};

LineSet rows_for(const FileMatches& matches, std::size_t before, std::size_t after) {
  const std::size_t size = matches.excerpt.version->lines().size();
  LineSet rows;
  for (const std::size_t line : matches.lines) {
    rows.add({line - std::min(line, before), line + 1 + std::min(size - line - 1, after)});
  }
  return rows;
}

void add_to(Unsearched& all, const Unsearched& more) {
  all.binary += more.binary;
  all.called_binary += more.called_binary;
  all.symlinks += more.symlinks;
  all.absent += more.absent;
  std::ranges::copy(more.repositories, std::back_inserter(all.repositories));
}

}  // namespace

void Grep::search(Workspace& workspace, SearchQuery query, const FileFilter& wanted) {
  query.only_paths = options_.report == GrepReport::paths;
  const RowFormat format = options_.format.value_or(workspace.settings().format);
  Search search(workspace.repository(), std::move(query), wanted, summary.notes);
  MatchedVersions versions(workspace.repository(), search);
  HitNotes shown(workspace);
  while (!summary.next) {
    std::optional<FileHits> found = versions.next(window());
    if (!found) break;
    try {
      if (auto excerpt = report(versions, *std::move(found), format))
        shown.add(*std::move(excerpt));
    } catch (const Error& error) {
      if (!error.is_refusal() || error.code() == Code::busy) throw;
      summary.notes.push_back(formatted("{}, so its hits are left out", error.what()));
    }
  }
  shown.save();
  const std::string complaints = search.complaints();
  for (const std::string_view line : split(complaints, '\n')) summary.notes.emplace_back(line);
  add_to(summary.unsearched, search.unsearched());
  if (passed_ == 0 && !wanted) check_pathspecs(workspace.repository(), search.query());
}

/// Of the next file's hits, a page keeps only as many as it could hold.
HitWindow Grep::window() const {
  if (page_size_ == SIZE_MAX) return {.most = options_.most_per_file};
  if (options_.report != GrepReport::rows) return {.end = 0, .most = options_.most_per_file};
  constexpr std::size_t kShortestRow = 8;
  const std::size_t begin = options_.skip - std::min(options_.skip, passed_);
  const std::size_t room = std::min(page_size_ / kShortestRow, SIZE_MAX - begin);
  return {.begin = begin, .most = std::min(options_.most_per_file, begin + room)};
}

/// Gives the excerpt whose rows were shown, if any.
std::optional<Excerpt> Grep::report(MatchedVersions& versions, FileHits found, RowFormat format) {
  const bool with_rows = options_.report == GrepReport::rows;
  const std::size_t first = std::max(passed_, options_.skip);
  passed_ += with_rows ? found.count : 1;
  if (passed_ <= options_.skip || options_.most_per_file == 0) return std::nullopt;

  FileMatches matches;
  matches.excerpt.file = versions.confined(found.path);
  matches.excerpt.format = format;
  matches.count = found.count;
  if (with_rows) matches.excerpt.version = versions.matched(matches.excerpt.file, found.hits);
  if (with_rows && found.hits.empty()) return std::nullopt;
  const std::size_t allowed = options_.limit - std::min(options_.limit, first - options_.skip);
  if (allowed == 0) {
    summary.next = first;
    return std::nullopt;
  }
  for (const Hit& hit : found.hits) {
    if (matches.lines.size() < allowed) matches.lines.push_back(hit.line);
  }

  constexpr std::size_t kLongestCount = 12;
  const bool fits = with_rows
                        ? fit_rows(matches) && found.hits.size() <= allowed
                        : page_.take(quote_path(matches.excerpt.file.shown).size() + kLongestCount);
  if (!fits) summary.next = first + (with_rows ? matches.lines.size() : 0);
  if (with_rows ? matches.lines.empty() : !fits) return std::nullopt;
  ++summary.files;
  take_(matches);
  return with_rows ? std::optional(std::move(matches.excerpt)) : std::nullopt;
}

/// Chooses the rows, and drops the hits that the page has no room for. False if there are any.
bool Grep::fit_rows(FileMatches& matches) {
  Excerpt& excerpt = matches.excerpt;
  const Page unused = page_;
  excerpt.rows = rows_for(matches, options_.before, options_.after);
  page_.fit(excerpt, kLongestRowOnPage);
  // Every page shows a hit, however much context is asked for.
  if (summary.files == 0 && !excerpt.rows.contains(matches.lines.front())) {
    excerpt.rows = rows_for(matches, 0, options_.after);
    (page_ = unused).fit(excerpt, kLongestRowOnPage);
  }
  return std::erase_if(matches.lines,
                       [&](std::size_t line) { return !excerpt.rows.contains(line); }) == 0;
}

}  // namespace hashline
