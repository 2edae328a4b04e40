#include "hashline/ops/grep.hpp"

#include <algorithm>

#include "grep_versions.hpp"
#include "hashline/ops/page.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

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
    if (bytes_ > 2 * kMiB) note_held();
  }

  void save() {
    note_held();
    if (turn_) turn_->memory().save();
  }

 private:
  void note_held() {
    for (const Excerpt& excerpt : held_) {
      if (!turn_) turn_.emplace(workspace_);
      // Like the rows of an edit's answer, hits never add up to a whole read.
      turn_->memory()
          .of(excerpt.file.path)
          .show(*excerpt.version, excerpt.rows, excerpt.format, Shown::Occasion::edit);
    }
    held_.clear();
  }

  Workspace& workspace_;
  std::optional<Turn> turn_;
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

std::optional<RowFormat> all_shown_as(const GrepOptions& options, const Settings& settings) {
  const bool all = options.report == GrepReport::rows && options.most_per_file > 0 &&
                   settings.page_size == SIZE_MAX;
  return all ? std::optional(options.format) : std::nullopt;
}

class Grep {
 public:
  Grep(Workspace& workspace, const GrepOptions& options,
       const std::function<void(const FileMatches&)>& take)
      : options_(options),
        take_(take),
        search_(workspace.repository(), options.query),
        versions_(workspace.repository(), options.query, search_,
                  all_shown_as(options, workspace.settings())),
        notes_(workspace),
        page_(workspace.settings().page_size) {}

  GrepSummary run() && {
    while (!summary_.next) {
      std::optional<FileHits> found = versions_.next();
      if (!found) break;
      try {
        report(*std::move(found));
      } catch (const Error& error) {
        if (!error.is_refusal() || error.code() == Code::busy) throw;
        summary_.notes.push_back(formatted("{}, so its hits are left out", error.what()));
      }
    }
    notes_.save();
    const std::string complaints = search_.complaints();
    for (const std::string_view line : split(complaints, '\n')) summary_.notes.emplace_back(line);
    if (passed_ == 0) search_.check_pathspecs();
    return std::move(summary_);
  }

 private:
  void report(FileHits found) {
    const bool with_rows = options_.report == GrepReport::rows;
    const std::size_t first = passed_;
    passed_ += with_rows ? std::min(found.hits.size(), options_.most_per_file) : 1;
    if (passed_ <= options_.skip || options_.most_per_file == 0) return;

    FileMatches matches{{.file = versions_.confined(found.path), .format = options_.format}};
    if (with_rows) matches.excerpt.version = versions_.matched(matches.excerpt.file, found.hits);
    const std::size_t skipped = options_.skip - std::min(options_.skip, first);
    const std::size_t wanted = std::min(found.hits.size(), options_.most_per_file);
    for (std::size_t index = skipped; index < wanted; ++index) {
      matches.lines.push_back(found.hits[index].line);
    }
    if (with_rows && matches.lines.empty()) return;

    constexpr std::size_t kLongestCount = 12;
    const bool fits =
        with_rows ? fit_rows(matches)
                  : page_.take(quote_path(matches.excerpt.file.shown).size() + kLongestCount);
    if (!fits) summary_.next = first + skipped + (with_rows ? matches.lines.size() : 0);
    if (with_rows ? matches.lines.empty() : !fits) return;
    ++summary_.files;
    take_(matches);
    if (with_rows) notes_.add(std::move(matches.excerpt));
  }

  /// Chooses the rows, and drops the hits that the page has no room for. False if there are any.
  bool fit_rows(FileMatches& matches) {
    Excerpt& excerpt = matches.excerpt;
    const Page unused = page_;
    excerpt.rows = rows_for(matches, options_.before, options_.after);
    page_.fit(excerpt, kLongestRowOnPage);
    // Every page shows a hit, however much context is asked for.
    if (summary_.files == 0 && !excerpt.rows.contains(matches.lines.front())) {
      excerpt.rows = rows_for(matches, 0, options_.after);
      (page_ = unused).fit(excerpt, kLongestRowOnPage);
    }
    return std::erase_if(matches.lines,
                         [&](std::size_t line) { return !excerpt.rows.contains(line); }) == 0;
  }

  const GrepOptions& options_;
  const std::function<void(const FileMatches&)>& take_;
  Search search_;
  MatchedVersions versions_;
  HitNotes notes_;
  Page page_;
  /// The results so far, with those that are skipped.
  std::size_t passed_ = 0;
  GrepSummary summary_;
};

}  // namespace

GrepSummary grep_files(Workspace& workspace, GrepOptions options,
                       const std::function<void(const FileMatches&)>& take) {
  options.query.only_paths = options.report == GrepReport::paths;
  return Grep(workspace, options, take).run();
}

}  // namespace hashline
