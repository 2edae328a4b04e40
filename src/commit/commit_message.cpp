#include "hashline/commit/commit_message.hpp"

#include <algorithm>

#include "hashline/commit/describe.hpp"
#include "hashline/git/commit.hpp"
#include "hashline/git/message.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {

std::string message_with_trailers(Workspace& workspace, const std::string& message) {
  LockedWorktree locked(workspace);
  locked.git().glance_at_staged();
  std::vector<Trailer> trailers = describe_changes(locked, locked.git().staged()).trailers;
  // A squash or a cherry-pick brings the trailers of its commits, which would now count twice.
  const std::vector<Trailer> present = find_trailers(message).trailers;
  const bool reuses_commits =
      !present.empty() &&
      operation_in_progress(locked.repository(), locked.git().objects()).has_value();
  std::erase_if(trailers, [&](const Trailer& fresh) {
    return std::ranges::any_of(present, [&](const Trailer& old) {
      const bool same_change =
          old.after == fresh.after || (old.digest == fresh.digest && old.after != fresh.before);
      return old.path == fresh.path && (reuses_commits || same_change);
    });
  });
  const Repository& repository = locked.repository();
  const std::string missing = missing_trailers(
      message, trailers,
      repository.config().get("i18n.commitencoding") ? Repertoire::ascii : Repertoire::utf8);
  if (missing.empty()) return message;
  return append_trailers(repository, message, missing, cleanup_for_hook(repository, message));
}

}  // namespace hashline
