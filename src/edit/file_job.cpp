#include "file_job.hpp"

#include "hashline/text/hash.hpp"
#include "hashline/text/packing.hpp"
#include "hashline/workspace/git_state.hpp"
#include "hashline/workspace/page.hpp"

namespace hashline {

FileJob::FileJob(LockedWorktree& worktree, const PlanOptions& how, Request wanted,
                 ConfinedPath path)
    : locked(worktree),
      options(how),
      request(std::move(wanted)),
      file(std::move(path)),
      shown(options.author == Author::agent ? locked.seen_store().of(file.path) : no_past),
      history(locked, file.path) {}

RowFormat FileJob::format() const {
  return request.uses_numbered_anchors() ? RowFormat::line_hash : options.format;
}

Guarding FileJob::guarding() const {
  return options.force || request.force ? Guarding::forced : Guarding::on;
}

bool FileJob::guards_typing() const {
  return guarding() == Guarding::on && options.author == Author::agent && !request.result;
}

SeenInVersion FileJob::seen_in_current() {
  SeenInVersion seen(current(), shown, history.finder_for(current()));
  // No read can show such a line in full.
  if (guarding() == Guarding::forced) {
    seen.excuse_longer_than(longest_row_alone(locked.workspace().settings().page_size));
  }
  return seen;
}

void FileJob::offer_retry(std::span<const ResolvedEdit> resolved) {
  retry = request;
  retry->tag = Tag(current().id());
  for (const ResolvedEdit& edit : resolved) {
    rename_lines(retry->edits[edit.index], edit.named, current());
    if (edit.named.empty()) continue;
    telling_rows.add({edit.named.begin, edit.named.begin + 1});
    telling_rows.add({edit.named.end - 1, edit.named.end});
  }
}

void FileJob::check_result(const RepoPath& path, const Version& result) {
  if (!request.result || result.id() == *request.result) return;
  if (locked.git().commits_as(path, result, *request.result)) return;
  throw Error(Code::conflict, formatted("the edit gives blob {}, not the recorded {}",
                                        result.id().abbreviated(), request.result->abbreviated()));
}

std::uint64_t digest_of(const ObjectId& base, std::span<const Splice> splices) {
  Packer out;
  out.id(base);
  for (const Splice& splice : splices) out.span(splice.hunk.before).string(splice.inserted);
  return hash_bytes(out.bytes());
}

}  // namespace hashline
