#include <algorithm>

#include "file_planner.hpp"
#include "hashline/patch/near_miss.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/workspace/git_state.hpp"
#include "hashline/workspace/page.hpp"
#include "hashline/workspace/showing.hpp"

// Which version a request means, and what to say when that is not the current one.

namespace hashline {

/// The index's blob also goes by the tag of its checked-out form, and a file in the working tree
/// by the full ID that git would commit for it.
bool FilePlanner::is_other_form(const Tag& tag) {
  if (options_.place == Place::worktree) {
    return tag.is_full() &&
           locked_.git().commits_as(file_.path, current(), *ObjectId::parse(tag.digits()));
  }
  const VersionPtr checked_out = locked_.git().checked_out(file_.path, {kFileMode, current().id()});
  return checked_out && tag.names(checked_out->id());
}

bool FilePlanner::means_current_version() {
  if (const std::optional<Tag>& tag = request_.tag) {
    if (!tag->names(current().id())) return is_other_form(*tag);
    if (shown_.versions_named(*tag).empty()) shown_.name_from_elsewhere(current());
    return std::ranges::all_of(shown_.versions_named(*tag),
                               [&](const ObjectId& id) { return id == current().id(); });
  }
  if (options_.author == Author::file) {
    if (request_.mark || request_.result) {
      throw Error(Code::exists, "the edit creates this file, which exists");
    }
    return true;
  }
  const std::optional<ObjectId> last = shown_.last_version();
  if (!last && request_.content) {
    throw Error(Code::exists, "the file exists", "to replace it, read it first");
  }
  if (!last) {
    throw Error(Code::missing_tag, "the request has no tag, and the file was not read",
                "read it, and give its header as the path");
  }
  if (shown_.changed_from_outside()) return false;
  return last == current().id() ||
         (options_.place == Place::index && is_other_form(Tag::full(*last)));
}

std::vector<ResolvedEdit> FilePlanner::resolve_on(const Version& version, Binding binding,
                                                  FileSyntax& syntax) {
  Locator locator(version, shown_, binding,
                  knows_what_was_shown() ? BareAnchors::must_be_shown : BareAnchors::any,
                  history_.finder_for(version));
  std::vector<ResolvedEdit> resolved =
      resolve_edits(request_.edits, version.lines(), locator, syntax);
  // A script does not mistype. Where nothing can be remembered, an agent looks like one.
  const bool from_agent = knows_what_was_shown() || (options_.author == Author::agent &&
                                                     !locked_.workspace().state().writable());
  if (from_agent && guarding() == Guarding::on) {
    refuse_near_misses(request_.edits, resolved, locator);
  }
  return resolved;
}

SeenInVersion FilePlanner::seen_in_current() {
  SeenInVersion seen(current(), shown_, history_.finder_for(current()));
  // No read can show such a line in full.
  if (guarding() == Guarding::forced) {
    seen.excuse_longer_than(longest_row_alone(locked_.workspace().settings().page_size));
  }
  return seen;
}

void FilePlanner::refuse_unseen(std::span<const ResolvedEdit> resolved) {
  if (!guards_unseen_lines()) return;
  SeenInVersion seen = seen_in_current();
  const ResolvedEdit whole_file{.span = current().lines().all()};
  refuse_unseen_changes(seen, request_.remove ? std::span(&whole_file, 1) : resolved);
}

const LineSet& FilePlanner::unseen_lines(const Error& failure) const {
  const auto* about_edit = dynamic_cast<const EditError*>(&failure);
  return about_edit != nullptr && !about_edit->unseen.empty() ? about_edit->unseen : unseen_;
}

void FilePlanner::offer_retry(std::span<const ResolvedEdit> resolved) {
  retry_ = request_;
  retry_->tag = Tag(current().id());
  for (const ResolvedEdit& edit : resolved) {
    rename_lines(retry_->edits[edit.index], edit.named, current());
    if (edit.named.empty()) continue;
    telling_rows_.add({edit.named.begin, edit.named.begin + 1});
    telling_rows_.add({edit.named.end - 1, edit.named.end});
  }
}

/// Showing the line of a mistyped anchor would let the same request through, so in its place come
/// the lines that were shown with nearly that anchor.
void FilePlanner::guess_lines(Anchor anchor, const Error& failure,
                              std::vector<std::size_t>& guesses) const {
  constexpr std::size_t kMostAlike = 3;
  const std::optional<std::size_t> named = current().anchors().find(anchor);
  const Epoch* epoch = shown_.epochs().empty() ? nullptr : &shown_.epochs().back();
  const auto was_shown = [&](std::size_t line) {
    return epoch != nullptr && epoch->version() == current().id() && epoch->seen.contains(line);
  };
  if (named && (failure.code() != Code::unknown_anchor || was_shown(*named))) {
    return guesses.push_back(*named);
  }
  std::vector<std::size_t> alike = current().anchors().one_digit_from(anchor);
  std::erase_if(alike, std::not_fn(was_shown));
  if (alike.size() <= kMostAlike) guesses.insert(guesses.end(), alike.begin(), alike.end());
}

std::optional<Excerpt> FilePlanner::excerpt_for(const Error& failure) const {
  if (!planned_.from) return std::nullopt;
  Excerpt excerpt{file_, document_->version, telling_rows_, format()};
  const Lines& lines = current().lines();
  const auto* about_edit = dynamic_cast<const EditError*>(&failure);
  // Rows count as seen once they are shown, so more than an agent would take in are left to a read.
  constexpr std::size_t kMostUnseenRows = 100;
  if (const LineSet& unseen = unseen_lines(failure); unseen.size() <= kMostUnseenRows) {
    for (const LineSpan& span : unseen.spans()) add_rows_around(span, lines, excerpt.rows);
    excerpt.rows.add(unseen);
  }
  if (about_edit != nullptr && about_edit->also_near) {
    add_rows_around({*about_edit->also_near, *about_edit->also_near + 1}, lines, excerpt.rows);
  }
  if (about_edit != nullptr && about_edit->near) {
    add_rows_around(*about_edit->near, lines, excerpt.rows);
  } else if (!request_.edits.empty()) {
    // Only a guess at what is worth showing; nothing is placed by it.
    const Edit& edit = request_.edits.at(about_edit != nullptr ? about_edit->edit : 0);
    std::vector<std::size_t> guesses;
    for (const Position& position : {edit.first, edit.last}) {
      if (position.anchor) guess_lines(*position.anchor, failure, guesses);
      if (position.number) guesses.push_back(std::min(*position.number, lines.size() + 1) - 1);
      if (const auto line =
              position.anchor ? shown_.last_place_of(*position.anchor) : std::nullopt) {
        guesses.push_back(*line);
      }
    }
    if (edit.kind == Edit::Kind::file_end) guesses.push_back(lines.size());
    if (edit.kind == Edit::Kind::file_start) guesses.push_back(0);
    for (const std::size_t line : guesses) add_rows_around({line, line + 1}, lines, excerpt.rows);
    constexpr std::size_t kShortFile = 12;
    if (guesses.empty() && lines.size() <= kShortFile) excerpt.rows.add(lines.all());
  }
  return excerpt;
}

}  // namespace hashline
