#include "hashline/ops/commit_message.hpp"

#include <algorithm>
#include <cstdlib>

#include "hashline/git/commit.hpp"
#include "hashline/ops/describe.hpp"
#include "hashline/ops/git_state.hpp"
#include "staged_blobs.hpp"

namespace hashline {
namespace {

std::string comment_mark(const Config& config) {
  const std::string mark =
      config.get("core.commentstring").value_or(config.get("core.commentchar").value_or("#"));
  return mark == "auto" ? "#" : mark;
}

}  // namespace

std::string message_with_trailers(Workspace& workspace, const std::string& message) {
  Turn turn(workspace);
  turn.git().glance_at_staged();
  if (is_merging(turn.repository())) return message;
  Ledger ledger(turn);
  gather_staged_blobs(turn, ledger);
  std::vector<Trailer> trailers = describe_changes(turn, ledger, turn.git().staged()).trailers;
  // A squash or a cherry-pick brings the trailers of its commits, which would now count twice.
  const std::vector<Trailer> present = find_trailers(message).trailers;
  const bool reuses_commits =
      !present.empty() &&
      operation_in_progress(turn.repository(), turn.git().objects()).has_value();
  std::erase_if(trailers, [&](const Trailer& fresh) {
    return std::ranges::any_of(present, [&](const Trailer& old) {
      const bool same_change =
          old.after == fresh.after || (old.digest == fresh.digest && old.after != fresh.before);
      return old.path == fresh.path && (reuses_commits || same_change);
    });
  });
  // Without an editor, a line that looks like a comment is part of the message.
  const char* editor = std::getenv("GIT_EDITOR");
  const bool edited = editor == nullptr || std::string_view(editor) != ":";
  const Config& config = turn.repository().config();
  return with_trailers(message, trailers, edited ? comment_mark(config) : "",
                       config.get("i18n.commitencoding") ? Repertoire::ascii : Repertoire::utf8);
}

}  // namespace hashline
