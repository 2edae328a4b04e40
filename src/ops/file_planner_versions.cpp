#include <algorithm>

#include "file_planner.hpp"
#include "hashline/ops/git_state.hpp"
#include "hashline/text/quote.hpp"
#include "showing.hpp"

// Which version a request means, and what to say when that is not the current one.

namespace hashline {

/// The index's blob also goes by the tag of its checked-out form, and a file in the working tree
/// by the full ID that git would commit for it.
bool FilePlanner::is_other_form(const Tag& tag) {
  if (options_.place == Place::worktree) {
    return tag.is_full() &&
           turn_.git().commits_as(file_.path, current(), *ObjectId::parse(tag.digits()));
  }
  const VersionPtr checked_out = turn_.git().checked_out(file_.path, {kFileMode, current().id()});
  return checked_out && tag.names(checked_out->id());
}

bool FilePlanner::means_current_version() {
  if (const std::optional<Tag>& tag = request_.tag) {
    if (!tag->names(current().id())) return is_other_form(*tag);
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
    throw Error(Code::exists, "the file exists", "to replace it, read it first or give its tag");
  }
  if (!last) {
    throw Error(Code::missing_tag, "the request has no tag, and the file was not read",
                "read it, and give its header as the path");
  }
  if (shown_.changed_from_outside()) return false;
  return last == current().id() ||
         (options_.place == Place::index && is_other_form(Tag::full(*last)));
}

Locator FilePlanner::locator_for(const Version& version, Binding binding) {
  return {version, shown_, binding, recall_.finder_for(version)};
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

std::optional<Excerpt> FilePlanner::excerpt_for(const Error& failure) const {
  if (!planned_.from) return std::nullopt;
  Excerpt excerpt{file_, document_->version, telling_rows_, format()};
  const Lines& lines = current().lines();
  const auto* about_edit = dynamic_cast<const EditError*>(&failure);
  if (about_edit != nullptr && about_edit->near) {
    excerpt.rows.add(rows_around(*about_edit->near, lines));
  } else if (!request_.edits.empty()) {
    // Only a guess at what is worth showing; nothing is placed by it.
    const Edit& edit = request_.edits.at(about_edit != nullptr ? about_edit->edit : 0);
    std::vector<std::size_t> guesses;
    for (const Position& position : {edit.first, edit.last}) {
      if (const auto line =
              position.anchor ? current().anchors().find(*position.anchor) : std::nullopt) {
        guesses.push_back(*line);
      }
      if (position.number) guesses.push_back(std::min(*position.number, lines.size() + 1) - 1);
      if (const auto line =
              position.anchor ? shown_.last_place_of(*position.anchor) : std::nullopt) {
        guesses.push_back(*line);
      }
    }
    if (edit.kind == Edit::Kind::file_end) guesses.push_back(lines.size());
    if (edit.kind == Edit::Kind::file_start) guesses.push_back(0);
    for (const std::size_t line : guesses) excerpt.rows.add(rows_around({line, line + 1}, lines));
    constexpr std::size_t kShortFile = 12;
    if (guesses.empty() && lines.size() <= kShortFile) excerpt.rows.add(lines.all());
  }
  return excerpt;
}

}  // namespace hashline
