#include "resolve_request.hpp"

#include <algorithm>

#include "hashline/patch/near_miss.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/workspace/git_state.hpp"
#include "hashline/workspace/showing.hpp"

namespace hashline {
namespace {

/// The index's blob also goes by the tag of its checked-out form, and a file in the working tree
/// by the full ID that git would commit for it.
bool is_other_form(FileJob& job, const Tag& tag) {
  if (job.options.place == Place::worktree) {
    return tag.is_full() && job.locked.git().commits_as(job.file.path, job.current(),
                                                        *ObjectId::parse(tag.digits()));
  }
  const VersionPtr checked_out =
      job.locked.git().checked_out(job.file.path, {kFileMode, job.current().id()});
  return checked_out && tag.names(checked_out->id());
}

bool means_current_version(FileJob& job) {
  if (const std::optional<Tag>& tag = job.request.tag) {
    if (!tag->names(job.current().id())) return is_other_form(job, *tag);
    if (job.shown.versions_named(*tag).empty()) job.shown.name_from_elsewhere(job.current());
    return std::ranges::all_of(job.shown.versions_named(*tag),
                               [&](const ObjectId& id) { return id == job.current().id(); });
  }
  if (job.options.author == Author::file) {
    if (job.request.mark || job.request.result) {
      throw Error(Code::exists, "the edit creates this file, which exists");
    }
    return true;
  }
  const std::optional<ObjectId> last = job.shown.last_version();
  if (!last && job.request.content) {
    throw Error(Code::exists, "the file exists", "to replace it, read it first");
  }
  if (!last) {
    throw Error(Code::missing_tag, "the request has no tag, and the file was not read",
                "read it, and give its header as the path");
  }
  if (job.shown.changed_from_outside()) return false;
  return last == job.current().id() ||
         (job.options.place == Place::index && is_other_form(job, Tag::full(*last)));
}

std::vector<ResolvedEdit> resolve_on(FileJob& job, const Version& version, Binding binding,
                                     FileSyntax& syntax) {
  Locator locator(version, job.shown, binding,
                  job.knows_what_was_shown() ? BareAnchors::must_be_shown : BareAnchors::any,
                  job.history.finder_for(version));
  std::vector<ResolvedEdit> resolved;
  try {
    resolved = resolve_edits(job.request.edits, version.lines(), locator, syntax);
  } catch (const Error& failure) {
    job.has_unknown_anchor = failure.code() == Code::unknown_anchor;
    throw;
  }
  // A script does not mistype. Where nothing can be remembered, an agent looks like one.
  const bool from_agent =
      job.knows_what_was_shown() ||
      (job.options.author == Author::agent && !job.locked.workspace().state().writable());
  if (from_agent && job.guarding() == Guarding::on) {
    refuse_near_misses(job.request.edits, resolved, locator);
  }
  return resolved;
}

void refuse_unseen(FileJob& job, std::span<const ResolvedEdit> resolved) {
  if (!job.guards_unseen_lines()) return;
  SeenInVersion seen = job.seen_in_current();
  const ResolvedEdit whole_file{.span = job.current().lines().all()};
  refuse_unseen_changes(seen, job.request.remove ? std::span(&whole_file, 1) : resolved);
}

TextPtr base_text(FileJob& job, const ObjectId& id) {
  if (id == job.current().id()) return job.current().text();
  if (job.options.recorded_versions != nullptr) {
    if (const auto known = job.options.recorded_versions->extract(id)) return known.mapped();
  }
  TextPtr text = job.history.text_of(id);
  if (!text) throw Error(Code::stale, "that version is no longer at hand");
  return text;
}

void keep_recorded_result(FileJob& job, const Version& base, std::span<const Splice> splices) {
  if (!job.request.result) return;
  const VersionPtr result =
      encode_version(make_text(apply_splices(base.lines().bytes(), splices)),
                     job.current().encoding(), job.locked.repository().format(), job.file.shown);
  job.check_result(job.file.path, *result);
  if (job.options.recorded_versions != nullptr) {
    (*job.options.recorded_versions)[*job.request.result] = result->text();
  }
}

std::vector<ResolvedEdit> carry_from(FileJob& job, PlannedFile& planned, const ObjectId& base_id,
                                     Binding binding, FileSyntax& syntax) {
  const Version base(base_text(job, base_id), base_id);
  FileSyntax base_syntax(language_for(job.file.path.text), base.text());
  std::vector<ResolvedEdit> on_base;
  try {
    on_base = resolve_on(job, base, binding, base_syntax);
  } catch (EditError& failure) {
    // Those lines are not the current version's.
    failure.near.reset();
    failure.also_near.reset();
    throw;
  }
  if (!job.request.tag)
    job.shown.note_meaning(hash_bytes(encode_requests({&job.request, 1})), base_id);

  const LineMap map = job.history.map_between(base, job.current());
  const std::vector<Splice> splices = splices_for(job.request.edits, on_base, base.lines());
  keep_recorded_result(job, base, splices);
  planned.request_digest = digest_of(base_id, splices);
  try {
    std::vector<ResolvedEdit> carried =
        carry_edits(job.request.edits, on_base, base.lines(), map, job.current().lines(), syntax);
    // An agent may be sending a request again by mistake. An export is replayed again on purpose.
    if (job.options.author == Author::agent && !on_base.empty() &&
        job.history.was_applied(planned.request_digest, base_id)) {
      throw EditError(
          {Code::stale,
           "this very request was applied already, though its lines now read as before it"},
          carried.front().index, carried.front().span);
    }
    return carried;
  } catch (const EditError& failure) {
    // The middle of a long range is left out of an excerpt, but the change may be just there.
    const LineSpan near = failure.near.value_or(LineSpan{});
    for (const Hunk& hunk : map.hunks()) {
      if (hunk.after.begin < near.begin || hunk.after.end > near.end) continue;
      add_rows_around(hunk.after, job.current().lines(), job.telling_rows);
      break;
    }
    SeenInVersion seen = job.seen_in_current();
    for (const ResolvedEdit& edit :
         job.knows_what_was_shown() ? on_base : std::vector<ResolvedEdit>{}) {
      if (!edit.span.empty()) job.unseen.add(seen.changed_unseen(map.region(edit.span)));
    }
    throw;
  }
}

std::vector<ResolvedEdit> resolve_stale(FileJob& job, PlannedFile& planned, FileSyntax& syntax) {
  const std::optional<Tag>& tag = job.request.tag;
  std::string problem = tag ? formatted("the file has changed since it had tag {}", tag->shown())
                            : "the file has changed since it was last read whole";
  const char* read_again = tag ? "check the rows below and use their header, or read the file again"
                               : "read it again, or check the rows below and use their header";
  if (job.request.remove || job.request.content) {
    if (job.knows_what_was_shown())
      job.unseen = job.seen_in_current().changed_unseen(job.current().lines().all());
    throw Error(Code::stale, problem, job.unseen.empty() ? "read it again" : read_again);
  }

  std::optional<ObjectId> base;
  Binding binding = Binding::tagged;
  if (!tag) {
    // A refusal shows a newer version, but the same request sent again still means the older one.
    base = job.shown.meaning_of(hash_bytes(encode_requests({&job.request, 1})));
    if (!base) binding = Binding::untagged;
    if (!base) base = job.shown.last_version();
  } else if (tag->names(job.current().id())) {
    throw Error(Code::stale, problem + ", though its new tag is the same",
                "read the whole file again");
  } else if (const std::vector<ObjectId> named = job.shown.versions_named(*tag);
             named.size() <= 1) {
    base = named.empty() ? job.history.id_named(*tag) : named.front();
  }
  if (!base) {
    throw Error(Code::stale,
                problem + (job.options.three_way ? ", and that version is no longer at hand" : ""),
                read_again);
  }

  std::vector<ResolvedEdit> carried;
  try {
    carried = carry_from(job, planned, *base, binding, syntax);
  } catch (const EditError& cause) {
    throw EditError({Code::stale, formatted("{}: {}", problem, cause.what()), read_again},
                    cause.edit, cause.near);
  } catch (const Error& cause) {
    if (cause.code() != Code::stale) throw;
    throw Error(Code::stale, formatted("{}, and {}", problem, cause.what()), read_again);
  }
  planned.carried = true;
  refuse_unseen(job, carried);
  if (job.options.three_way) return carried;
  job.offer_retry(carried);
  const Error refusal(Code::stale, problem + ", but not in the lines to edit");
  if (carried.empty()) throw Error(refusal);
  throw EditError(refusal, carried.front().index, carried.front().span);
}

}  // namespace

std::vector<ResolvedEdit> resolve_request(FileJob& job, PlannedFile& planned) {
  FileSyntax syntax(
      language_for(job.request.move.value_or(job.file.path.text)), job.current().text(),
      job.request.move ? std::nullopt : job.locked.workspace().cache().parse_of(job.file.path));
  std::vector<ResolvedEdit> resolved;
  if (!job.exists || means_current_version(job)) {
    const bool tagged = job.request.tag || job.options.author == Author::file;
    resolved = resolve_on(job, job.current(), tagged ? Binding::tagged : Binding::untagged, syntax);
    if (job.exists) refuse_unseen(job, resolved);
  } else {
    resolved = resolve_stale(job, planned, syntax);
  }

  return resolved;
}

}  // namespace hashline
