#pragma once

#include <array>
#include <functional>
#include <optional>
#include <string>

#include "hashline/git/objects.hpp"

namespace hashline {

/// Whether the next commit would be a merge.
bool is_merging(const Repository& repository);

/// The merge, cherry-pick, revert or squash that the next commit would conclude, if any.
std::optional<std::string> operation_in_progress(const Repository& repository,
                                                 ObjectReader& objects);

/// Where `git commit` keeps the message for the editor and the hooks.
std::string message_file(const Repository& repository);

/// Lets the user edit a message in git's editor, and strips its comments as git does. Throws a
/// refusal where the editor fails or leaves nothing.
std::string edit_in_editor(const Repository& repository, const std::string& message);

/// Whether a hook may run, and change the index, before a commit's message is settled.
bool has_early_hooks(const Repository& repository);

/// Whether this process was started by a hook of a commit that this program is making.
bool inside_own_commit();

/// The variables of a commit's author and signature that have `AUTH` in their names, which some
/// clients take for secrets. `run_commit` treats an empty one as not set.
inline constexpr std::array kAuthorVariables{"GIT_AUTHOR_NAME", "GIT_AUTHOR_EMAIL",
                                             "GIT_AUTHOR_DATE", "SSH_AUTH_SOCK", "XAUTHORITY"};

struct CommitOrder {
  /// What to commit, in place of the real index.
  std::string index_file;
  std::string message;
  bool amend = false;

  /// Called once the early hooks have run, with the message so far; returns the final one. It may
  /// throw to call the commit off. From then on git itself refuses to overwrite a racing commit.
  std::function<std::string(const std::string&)> settle_message;
};

/// Runs `git commit`, so that hooks, signing and identity apply, and returns what the hooks said.
/// Maintenance and the hooks that follow the commit see the real index.
/// Throws `commit_failed`, with their words as its hint.
std::string run_commit(const Repository& repository, const CommitOrder& order);

}  // namespace hashline
