#include "file_planner.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/workspace/showing.hpp"

// Carrying a stale request onto the current version, to apply it or to offer it as a retry.

namespace hashline {

TextPtr FilePlanner::base_text(const ObjectId& id) {
  if (id == current().id()) return current().text();
  if (options_.recorded_versions != nullptr) {
    if (const auto known = options_.recorded_versions->extract(id)) return known.mapped();
  }
  TextPtr text = history_.text_of(id);
  if (!text) throw Error(Code::stale, "that version is no longer at hand");
  return text;
}

void FilePlanner::keep_recorded_result(const Version& base, std::span<const Splice> splices) {
  if (!request_.result) return;
  const VersionPtr result =
      encode_version(make_text(apply_splices(base.lines().bytes(), splices)), current().encoding(),
                     locked_.repository().format(), file_.shown);
  check_result(*result);
  if (options_.recorded_versions != nullptr) {
    (*options_.recorded_versions)[*request_.result] = result->text();
  }
}

std::vector<ResolvedEdit> FilePlanner::carry_from(const ObjectId& base_id, Binding binding,
                                                  FileSyntax& syntax) {
  const Version base(base_text(base_id), base_id);
  FileSyntax base_syntax(language_for(file_.path.text), base.text());
  std::vector<ResolvedEdit> on_base;
  try {
    on_base = resolve_on(base, binding, base_syntax);
  } catch (EditError& failure) {
    // Those lines are not the current version's.
    failure.near.reset();
    failure.also_near.reset();
    throw;
  }
  if (!request_.tag) shown_.note_meaning(hash_bytes(encode_requests({&request_, 1})), base_id);

  const LineMap map = history_.map_between(base, current());
  const std::vector<Splice> splices = splices_for(request_.edits, on_base, base.lines());
  keep_recorded_result(base, splices);
  planned_.request_digest = digest_of(base_id, splices);
  try {
    std::vector<ResolvedEdit> carried =
        carry_edits(request_.edits, on_base, base.lines(), map, current().lines(), syntax);
    // An agent may be sending a request again by mistake. An export is replayed again on purpose.
    if (options_.author == Author::agent && !on_base.empty() &&
        history_.was_applied(planned_.request_digest, base_id)) {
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
      add_rows_around(hunk.after, current().lines(), telling_rows_);
      break;
    }
    SeenInVersion seen = seen_in_current();
    for (const ResolvedEdit& edit :
         knows_what_was_shown() ? on_base : std::vector<ResolvedEdit>{}) {
      if (!edit.span.empty()) unseen_.add(seen.changed_unseen(map.region(edit.span)));
    }
    throw;
  }
}

std::vector<ResolvedEdit> FilePlanner::resolve_stale(FileSyntax& syntax) {
  const std::optional<Tag>& tag = request_.tag;
  std::string problem = tag ? formatted("the file has changed since it had tag {}", tag->shown())
                            : "the file has changed since it was last read whole";
  const char* read_again = tag ? "check the rows below and use their header, or read the file again"
                               : "read it again, or check the rows below and use their header";
  if (request_.remove || request_.content) {
    if (knows_what_was_shown()) unseen_ = seen_in_current().changed_unseen(current().lines().all());
    throw Error(Code::stale, problem, unseen_.empty() ? "read it again" : read_again);
  }

  std::optional<ObjectId> base;
  Binding binding = Binding::tagged;
  if (!tag) {
    // A refusal shows a newer version, but the same request sent again still means the older one.
    base = shown_.meaning_of(hash_bytes(encode_requests({&request_, 1})));
    if (!base) binding = Binding::untagged;
    if (!base) base = shown_.last_version();
  } else if (tag->names(current().id())) {
    throw Error(Code::stale, problem + ", though its new tag is the same",
                "read the whole file again");
  } else if (const std::vector<ObjectId> named = shown_.versions_named(*tag); named.size() <= 1) {
    base = named.empty() ? history_.id_named(*tag) : named.front();
  }
  if (!base) {
    throw Error(Code::stale,
                problem + (options_.three_way ? ", and that version is no longer at hand" : ""),
                read_again);
  }

  std::vector<ResolvedEdit> carried;
  try {
    carried = carry_from(*base, binding, syntax);
  } catch (const EditError& cause) {
    throw EditError({Code::stale, formatted("{}: {}", problem, cause.what()), read_again},
                    cause.edit, cause.near);
  } catch (const Error& cause) {
    if (cause.code() != Code::stale) throw;
    throw Error(Code::stale, formatted("{}, and {}", problem, cause.what()), read_again);
  }
  planned_.carried = true;
  refuse_unseen(carried);
  if (options_.three_way) return carried;
  offer_retry(carried);
  const Error refusal(Code::stale, problem + ", but not in the lines to edit");
  if (carried.empty()) throw Error(refusal);
  throw EditError(refusal, carried.front().index, carried.front().span);
}

}  // namespace hashline
