#include "refusal_rows.hpp"

#include <algorithm>
#include <functional>

#include "hashline/workspace/showing.hpp"

namespace hashline {
namespace {

/// Showing the line of a mistyped anchor would let the same request through, so in its place come
/// the lines that were shown with nearly that anchor.
void guess_lines(const FileJob& job, Anchor anchor, std::vector<std::size_t>& guesses) {
  constexpr std::size_t kMostAlike = 3;
  const std::optional<std::size_t> named = job.current().anchors().find(anchor);
  const Epoch* epoch = job.shown.epochs().empty() ? nullptr : &job.shown.epochs().back();
  const auto was_shown = [&](std::size_t line) {
    return epoch != nullptr && epoch->version() == job.current().id() && epoch->seen.contains(line);
  };
  if (named && (!job.has_unknown_anchor || was_shown(*named))) {
    return guesses.push_back(*named);
  }
  std::vector<std::size_t> alike = job.current().anchors().one_digit_from(anchor);
  std::erase_if(alike, std::not_fn(was_shown));
  if (alike.size() <= kMostAlike) guesses.insert(guesses.end(), alike.begin(), alike.end());
}

}  // namespace

const LineSet& unseen_lines(const FileJob& job, const Error& failure) {
  const auto* about_edit = dynamic_cast<const EditError*>(&failure);
  return about_edit != nullptr && !about_edit->unseen.empty() ? about_edit->unseen : job.unseen;
}

std::optional<Excerpt> excerpt_for(const FileJob& job, const Error& failure) {
  if (!job.exists) return std::nullopt;
  Excerpt excerpt{job.file, job.document->version, job.telling_rows, job.format()};
  const Lines& lines = job.current().lines();
  const auto* about_edit = dynamic_cast<const EditError*>(&failure);
  // Rows count as seen once they are shown, so more than an agent would take in are left to a read.
  constexpr std::size_t kMostUnseenRows = 100;
  if (const LineSet& unseen = unseen_lines(job, failure); unseen.size() <= kMostUnseenRows) {
    for (const LineSpan& span : unseen.spans()) add_rows_around(span, lines, excerpt.rows);
    excerpt.rows.add(unseen);
  }
  if (about_edit != nullptr && about_edit->also_near) {
    add_rows_around({*about_edit->also_near, *about_edit->also_near + 1}, lines, excerpt.rows);
  }
  if (about_edit != nullptr && about_edit->near) {
    add_rows_around(*about_edit->near, lines, excerpt.rows);
  } else if (!job.request.edits.empty()) {
    // Only a guess at what is worth showing; nothing is placed by it.
    const Edit& edit = job.request.edits.at(about_edit != nullptr ? about_edit->edit : 0);
    std::vector<std::size_t> guesses;
    for (const Position& position : {edit.first, edit.last}) {
      if (position.anchor) guess_lines(job, *position.anchor, guesses);
      if (position.number) guesses.push_back(std::min(*position.number, lines.size() + 1) - 1);
      if (const auto line =
              position.anchor ? job.shown.last_place_of(*position.anchor) : std::nullopt) {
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
