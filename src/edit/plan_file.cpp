#include "plan_file.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"
#include "hashline/patch/content_guard.hpp"
#include "hashline/patch/echo_guard.hpp"
#include "hashline/store/misspelt_paths.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "resolve_request.hpp"

namespace hashline {
namespace {

void check_new_path(const FileJob& job, std::string_view given, const ConfinedPath& file) {
  if (given.ends_with('/')) {
    throw Error(Code::bad_request, formatted("{} names a folder", in_quotes(given)),
                "give the file's whole path; its folders are made with it");
  }
  if (!job.guards_typing()) return;
  std::optional<std::string> doubt = doubt_about_new_path(job.locked.repository(), file.path);
  // The path and the content may have changed places.
  if (!job.request.is_raw && !job.request.move && given.find('\n') != given.npos)
    doubt = "it has several lines";
  if (doubt) {
    throw Error(
        Code::bad_request,
        formatted("{} does not look like a new file's path: {}", in_quotes(file.shown), *doubt),
        "give a plain path, or force the edit if the file should really have this name");
  }
}

void check_line_ends(const FileJob& job) {
  if (!job.guards_typing() || !has_cr_line_ends(job.current().lines())) return;
  if (job.request.content ? has_cr_line_ends(Lines(*job.request.content))
                          : job.request.edits.empty())
    return;
  throw Error(Code::encoding,
              "its lines end with a carriage return (CR) alone, so to git they are one line",
              "convert them to LF first, or force the edit");
}

void start_new_file(FileJob& job, PlannedFile& planned) {
  const bool only_adds = (job.request.content || !job.request.edits.empty()) && !job.request.move &&
                         std::ranges::none_of(job.request.edits, &Edit::names_lines);
  const char* where = job.options.place == Place::index ? " in the index" : "";
  if (!only_adds) {
    const std::string hint = hint_for_missing(job.locked.repository(), job.file.path);
    throw Error(Code::not_found, formatted("there is no such file{}", where),
                hint.empty() ? R"(to create one, use 'write', or "loc": "append")" : hint);
  }
  if (job.request.tag) {
    throw Error(Code::stale,
                formatted("the file with tag {} is gone{}", job.request.tag->shown(), where),
                "to create it anew, leave the tag out");
  }
  check_new_path(job, job.request.path, job.file);
  job.document = {std::make_shared<const Version>(make_text(""), job.locked.repository().format())};
  planned.executable = job.request.executable.value_or(false);
}

void plan_move(FileJob& job, PlannedFile& planned) {
  const ConfinedPath target = confine(job.locked.repository(), *job.request.move, job.options.base);
  if (target.path == job.file.path && !target.is_symlink) return;
  bool taken = true;
  try {
    taken = job.options.source(target).has_value();
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
  }
  if (taken) {
    throw Error(Code::exists,
                formatted("cannot move it to {}, which exists", in_quotes(target.shown)));
  }
  check_new_path(job, *job.request.move, target);
  planned.to = target;
}

void make_successor(FileJob& job, PlannedFile& planned, Encoding encoding) {
  const Lines& before = job.current().lines();
  if (planned.splices.empty() && planned.from) {
    planned.after = planned.before;
    return;
  }
  std::string text = apply_splices(before.bytes(), planned.splices);
  const bool brings_utf8 = std::ranges::any_of(planned.splices, [](const Splice& splice) {
    return !is_ascii(splice.inserted) && is_utf8(splice.inserted);
  });
  if (!encoding.converts() && brings_utf8 && !job.request.exact && !job.current().is_utf8()) {
    throw Error(Code::encoding,
                "the file is not UTF-8, so there is no telling how to write text that is not ASCII",
                "name its encoding with git's working-tree-encoding attribute");
  }
  // An ASCII or empty file reads the same in most encodings, so its attribute was not needed yet.
  bool gained_bom = false;
  if (!encoding.converts() && job.options.place == Place::worktree &&
      (before.bytes().empty() || (brings_utf8 && is_ascii(before.bytes())))) {
    const std::string& attribute = job.locked.attributes().of(planned.to->path).encoding;
    encoding = Encoding::from_attribute(attribute);
    gained_bom = attribute_demands_bom(attribute) && !text.empty() && !text.starts_with(kUtf8Bom);
    if (gained_bom) text.insert(0, kUtf8Bom);
  }
  if (text.size() > kMaxFileSize) {
    throw Error(Code::too_large,
                formatted("the result would be larger than {} MiB", kMaxFileSize / kMiB));
  }
  planned.after = encode_version(make_text(std::move(text)), encoding,
                                 job.locked.repository().format(), job.file.shown);
  if (gained_bom || !hunks_fit(before, planned.after->lines(), planned.splices)) {
    planned.splices = splices_by_diff(before, planned.after->lines());
  }
  if (planned.request_digest == 0) {
    planned.request_digest = digest_of(job.current().id(), planned.splices);
  }
}

void check_guards(FileJob& job, PlannedFile& planned, std::span<const ResolvedEdit> resolved) {
  const Lines& after = planned.after->lines();
  if (job.guards_typing() && !job.request.exact && (planned.from || !job.request.is_raw)) {
    refuse_new_controls(job.current().lines(), after, planned.splices);
  }
  if (job.guarding() == Guarding::on && planned.from) {
    const EchoDetector echoes(job.current(), job.shown, job.file.path.text);
    for (const ResolvedEdit& edit : resolved) {
      echoes.check(job.request.edits[edit.index].lines, edit.span, edit.index);
    }
    for (const Hunk& hunk : resolved.empty() ? planned.hunks : std::vector<Hunk>{}) {
      echoes.check(after.texts(hunk.after), hunk.before, 0);
    }
  }
  planned.warnings =
      check_structure({job.request.move.value_or(job.file.path.text), job.request.edits, resolved,
                       job.current().lines(), after, planned.splices},
                      job.options.syntax, job.guarding());
}

void plan_content(FileJob& job, PlannedFile& planned) {
  const VersionPtr given =
      decode_version(*std::move(job.request.content), job.locked.repository().format(),
                     "the new content", [] { return std::string(); });
  const Lines& lines = job.current().lines();
  const std::vector<Hunk> diff = diff_lines(lines, given->lines());
  planned.splices = job.request.exact ? splices_between(lines, given->lines(), diff)
                                      : splices_for_content(lines, given->lines(), diff);
  make_successor(
      job, planned,
      given->encoding().converts() && !planned.from ? given->encoding() : job.current().encoding());
  planned.hunks = hunks_of(planned.splices);
  if (planned.from && job.guards_unseen_lines()) {
    SeenInVersion seen = job.seen_in_current();
    // A line whose end alone changes is not dropped.
    refuse_unread_drops(seen, diff);
  }
  check_guards(job, planned, {});
}

void plan_edits(FileJob& job, PlannedFile& planned, std::span<const ResolvedEdit> resolved) {
  planned.splices = splices_for(job.request.edits, resolved, job.current().lines());
  planned.hunks = hunks_for(job.request.edits, resolved);
  make_successor(job, planned, job.current().encoding());
  try {
    check_guards(job, planned, resolved);
  } catch (const EditError& failure) {
    if (!failure.meant) throw;
    std::vector<ResolvedEdit> mended(resolved.begin(), resolved.end());
    std::ranges::find(mended, failure.edit, &ResolvedEdit::index)->named = *failure.meant;
    job.offer_retry(mended);
    throw;
  }
}

}  // namespace

PlannedFile plan_file(FileJob& job) {
  if (job.file.is_symlink && (job.request.remove || job.request.move)) {
    throw Error(Code::bad_request,
                formatted("the path is a symlink to {}",
                          in_quotes(shown_path(job.locked.repository(), job.file.path))),
                "name that file, or use 'git mv' or 'git rm' for the link");
  }
  PlannedFile planned;
  planned.to = job.file;
  planned.format = job.format();
  planned.forced = job.guarding() == Guarding::forced;
  job.document = job.options.source(job.file);
  job.exists = job.document.has_value();
  if (job.exists) {
    planned.from = job.file;
    planned.before = job.document->version;
    planned.executable = job.request.executable.value_or(job.document->executable);
    planned.changes_mode = planned.executable != job.document->executable;
    check_line_ends(job);
    if (std::ranges::any_of(job.request.edits,
                            [](const Edit& edit) { return edit.first.anchor.has_value(); })) {
      job.current().anchors();
    }
  } else {
    start_new_file(job, planned);
  }

  const std::vector<ResolvedEdit> resolved = resolve_request(job, planned);
  if (job.request.remove) {
    planned.to.reset();
    planned.splices = splices_by_diff(job.current().lines(), Lines(""));
    return planned;
  }
  if (job.request.move) plan_move(job, planned);
  if (job.request.content) {
    plan_content(job, planned);
  } else {
    plan_edits(job, planned, resolved);
  }
  if (!planned.carried) job.check_result(planned.to->path, *planned.after);
  return planned;
}

}  // namespace hashline
