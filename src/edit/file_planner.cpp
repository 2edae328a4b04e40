#include "file_planner.hpp"

#include <algorithm>

#include "hashline/diff/diff.hpp"
#include "hashline/os/files.hpp"
#include "hashline/patch/content_guard.hpp"
#include "hashline/patch/echo_guard.hpp"
#include "hashline/store/misspelt_paths.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/git_state.hpp"

// The way from a request that means the current version to the file's next one.

namespace hashline {
FilePlanner::FilePlanner(LockedWorktree& locked, const PlanOptions& options, Request request,
                         ConfinedPath file)
    : locked_(locked),
      options_(options),
      request_(std::move(request)),
      file_(std::move(file)),
      shown_(options.author == Author::agent ? locked.seen_store().of(file_.path) : no_past_),
      history_(locked, file_.path) {}

std::uint64_t FilePlanner::digest_of(const ObjectId& base, std::span<const Splice> splices) {
  Packer out;
  out.id(base);
  for (const Splice& splice : splices) out.span(splice.hunk.before).string(splice.inserted);
  return hash_bytes(out.bytes());
}

RowFormat FilePlanner::format() const {
  return request_.uses_numbered_anchors() ? RowFormat::line_hash : options_.format;
}

Guarding FilePlanner::guarding() const {
  return options_.force || request_.force ? Guarding::forced : Guarding::on;
}

PlannedFile FilePlanner::plan() {
  if (file_.is_symlink && (request_.remove || request_.move)) {
    throw Error(Code::bad_request,
                formatted("the path is a symlink to {}",
                          in_quotes(shown_path(locked_.repository(), file_.path))),
                "name that file, or use 'git mv' or 'git rm' for the link");
  }
  planned_.to = file_;
  planned_.format = format();
  planned_.forced = guarding() == Guarding::forced;
  document_ = options_.source(file_);
  const bool exists = document_.has_value();
  if (exists) {
    planned_.from = file_;
    planned_.before = document_->version;
    planned_.executable = request_.executable.value_or(document_->executable);
    planned_.changes_mode = planned_.executable != document_->executable;
    check_line_ends();
    if (std::ranges::any_of(request_.edits,
                            [](const Edit& edit) { return edit.first.anchor.has_value(); })) {
      current().anchors();
    }
  } else {
    start_new_file();
  }

  FileSyntax syntax(
      language_for(request_.move.value_or(file_.path.text)), current().text(),
      request_.move ? std::nullopt : locked_.workspace().cache().parse_of(file_.path));
  std::vector<ResolvedEdit> resolved;
  if (!exists || means_current_version()) {
    const bool tagged = request_.tag || options_.author == Author::file;
    resolved = resolve_on(current(), tagged ? Binding::tagged : Binding::untagged, syntax);
    if (exists) refuse_unseen(resolved);
  } else {
    resolved = resolve_stale(syntax);
  }

  if (request_.remove) {
    planned_.to.reset();
    planned_.splices = splices_by_diff(current().lines(), Lines(""));
    return std::move(planned_);
  }
  if (request_.move) plan_move();
  if (request_.content) {
    plan_content();
  } else {
    plan_edits(resolved);
  }
  if (!planned_.carried) check_result(*planned_.after);
  return std::move(planned_);
}

void FilePlanner::start_new_file() {
  const bool only_adds = (request_.content || !request_.edits.empty()) && !request_.move &&
                         std::ranges::none_of(request_.edits, &Edit::names_lines);
  const char* where = options_.place == Place::index ? " in the index" : "";
  if (!only_adds) {
    const std::string hint = hint_for_missing(locked_.repository(), file_.path);
    throw Error(Code::not_found, formatted("there is no such file{}", where),
                hint.empty() ? R"(to create one, use 'write', or "loc": "append")" : hint);
  }
  if (request_.tag) {
    throw Error(Code::stale,
                formatted("the file with tag {} is gone{}", request_.tag->shown(), where),
                "to create it anew, leave the tag out");
  }
  check_new_path(request_.path, file_);
  document_ = {std::make_shared<const Version>(make_text(""), locked_.repository().format())};
  planned_.executable = request_.executable.value_or(false);
}

/// An export has been through the guards where it was made.
bool FilePlanner::guards_typing() const {
  return guarding() == Guarding::on && options_.author == Author::agent && !request_.result;
}

void FilePlanner::check_new_path(std::string_view given, const ConfinedPath& file) const {
  if (given.ends_with('/')) {
    throw Error(Code::bad_request, formatted("{} names a folder", in_quotes(given)),
                "give the file's whole path; its folders are made with it");
  }
  if (!guards_typing()) return;
  std::optional<std::string> doubt = doubt_about_new_path(locked_.repository(), file.path);
  // The path and the content may have changed places.
  if (!request_.is_raw && !request_.move && given.find('\n') != given.npos)
    doubt = "it has several lines";
  if (doubt) {
    throw Error(
        Code::bad_request,
        formatted("{} does not look like a new file's path: {}", in_quotes(file.shown), *doubt),
        "give a plain path, or force the edit if the file should really have this name");
  }
}

void FilePlanner::check_line_ends() const {
  if (!guards_typing() || !has_cr_line_ends(current().lines())) return;
  if (request_.content ? has_cr_line_ends(Lines(*request_.content)) : request_.edits.empty())
    return;
  throw Error(Code::encoding,
              "its lines end with a carriage return (CR) alone, so to git they are one line",
              "convert them to LF first, or force the edit");
}

void FilePlanner::plan_move() {
  const ConfinedPath target = confine(locked_.repository(), *request_.move, options_.base);
  if (target.path == file_.path && !target.is_symlink) return;
  bool taken = true;
  try {
    taken = options_.source(target).has_value();
  } catch (const Error& error) {
    if (!error.is_refusal()) throw;
  }
  if (taken) {
    throw Error(Code::exists,
                formatted("cannot move it to {}, which exists", in_quotes(target.shown)));
  }
  check_new_path(*request_.move, target);
  planned_.to = target;
}

void FilePlanner::plan_content() {
  const VersionPtr given =
      decode_version(*std::move(request_.content), locked_.repository().format(), "the new content",
                     [] { return std::string(); });
  const Lines& lines = current().lines();
  const std::vector<Hunk> diff = diff_lines(lines, given->lines());
  planned_.splices = request_.exact ? splices_between(lines, given->lines(), diff)
                                    : splices_for_content(lines, given->lines(), diff);
  make_successor(given->encoding().converts() && !planned_.from ? given->encoding()
                                                                : current().encoding());
  planned_.hunks = hunks_of(planned_.splices);
  if (planned_.from && guards_unseen_lines()) {
    SeenInVersion seen = seen_in_current();
    // A line whose end alone changes is not dropped.
    refuse_unread_drops(seen, diff);
  }
  check_guards({});
}

void FilePlanner::plan_edits(std::span<const ResolvedEdit> resolved) {
  planned_.splices = splices_for(request_.edits, resolved, current().lines());
  planned_.hunks = hunks_for(request_.edits, resolved);
  make_successor(current().encoding());
  try {
    check_guards(resolved);
  } catch (const EditError& failure) {
    if (!failure.meant) throw;
    std::vector<ResolvedEdit> mended(resolved.begin(), resolved.end());
    std::ranges::find(mended, failure.edit, &ResolvedEdit::index)->named = *failure.meant;
    offer_retry(mended);
    throw;
  }
}

void FilePlanner::make_successor(Encoding encoding) {
  const Lines& before = current().lines();
  if (planned_.splices.empty() && planned_.from) {
    planned_.after = planned_.before;
    return;
  }
  std::string text = apply_splices(before.bytes(), planned_.splices);
  const bool brings_utf8 = std::ranges::any_of(planned_.splices, [](const Splice& splice) {
    return !is_ascii(splice.inserted) && is_utf8(splice.inserted);
  });
  if (!encoding.converts() && brings_utf8 && !request_.exact && !current().is_utf8()) {
    throw Error(Code::encoding,
                "the file is not UTF-8, so there is no telling how to write text that is not ASCII",
                "name its encoding with git's working-tree-encoding attribute");
  }
  // An ASCII or empty file reads the same in most encodings, so its attribute was not needed yet.
  bool gained_bom = false;
  if (!encoding.converts() && options_.place == Place::worktree &&
      (before.bytes().empty() || (brings_utf8 && is_ascii(before.bytes())))) {
    const std::string& attribute = locked_.attributes().of(planned_.to->path).encoding;
    encoding = Encoding::from_attribute(attribute);
    gained_bom = attribute_demands_bom(attribute) && !text.empty() && !text.starts_with(kUtf8Bom);
    if (gained_bom) text.insert(0, kUtf8Bom);
  }
  if (text.size() > kMaxFileSize) {
    throw Error(Code::too_large,
                formatted("the result would be larger than {} MiB", kMaxFileSize / kMiB));
  }
  planned_.after = encode_version(make_text(std::move(text)), encoding,
                                  locked_.repository().format(), file_.shown);
  if (gained_bom || !hunks_fit(before, planned_.after->lines(), planned_.splices)) {
    planned_.splices = splices_by_diff(before, planned_.after->lines());
  }
  if (planned_.request_digest == 0) {
    planned_.request_digest = digest_of(current().id(), planned_.splices);
  }
}

void FilePlanner::check_guards(std::span<const ResolvedEdit> resolved) {
  const Lines& after = planned_.after->lines();
  if (guards_typing() && !request_.exact && (planned_.from || !request_.is_raw)) {
    refuse_new_controls(current().lines(), after, planned_.splices);
  }
  if (guarding() == Guarding::on && planned_.from) {
    const EchoDetector echoes(current(), shown_, file_.path.text);
    for (const ResolvedEdit& edit : resolved) {
      echoes.check(request_.edits[edit.index].lines, edit.span, edit.index);
    }
    for (const Hunk& hunk : resolved.empty() ? planned_.hunks : std::vector<Hunk>{}) {
      echoes.check(after.texts(hunk.after), hunk.before, 0);
    }
  }
  planned_.warnings = check_structure({request_.move.value_or(file_.path.text), request_.edits,
                                       resolved, current().lines(), after, planned_.splices},
                                      options_.syntax, guarding());
}

void FilePlanner::check_result(const Version& result) {
  if (!request_.result || result.id() == *request_.result) return;
  if (locked_.git().commits_as(planned_.to->path, result, *request_.result)) return;
  throw Error(Code::conflict, formatted("the edit gives blob {}, not the recorded {}",
                                        result.id().abbreviated(), request_.result->abbreviated()));
}

}  // namespace hashline
