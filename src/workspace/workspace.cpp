#include "hashline/workspace/workspace.hpp"

#include "hashline/store/transaction.hpp"
#include "hashline/workspace/git_state.hpp"

namespace hashline {
namespace {

/// Subagents share their session, but not what they have read. Their names or threads tell them
/// apart.
std::string reader_of(const Settings& settings) {
  const Origin& origin = settings.origin;
  if (origin.session.empty()) return origin.agent;
  return origin.agent + '\0' + origin.session + '\0' + settings.thread;
}

}  // namespace

Workspace::Workspace(Repository repository, Settings settings, Caller caller)
    : repository_(std::move(repository)),
      settings_(std::move(settings)),
      caller_(caller),
      state_(repository_),
      seen_store_(state_) {
  seen_store_.switch_to(reader_of(settings_), caller == Caller::command
                                                  ? SeenStore::Kept::on_disk
                                                  : SeenStore::Kept::in_process);
}

void Workspace::act_for(Identity caller, SeenStore::Kept seen) {
  settings_.set_caller(std::move(caller));
  // Where nothing can be stored, a server still remembers for as long as it runs.
  seen_store_.switch_to(reader_of(settings_),
                        state_.writable() ? seen : SeenStore::Kept::in_process);
}

void Workspace::tidy_up() {
  replaced_ = Fd();
  const std::map<RepoPath, VersionPtr> versions = std::exchange(to_keep_, {});
  PathSet paths;
  for (const auto& [path, version] : versions) paths.insert(path);
  try {
    // An ignored file may hold secrets.
    const PathSet ignored = ignored_among(repository_, paths);
    for (const auto& [path, version] : versions) {
      if (!ignored.contains(path)) snapshots().keep(path, *version);
    }
  } catch (const Error&) {
    // The answer is out, and without a copy a stale request is only refused.
  }
}

LockedWorktree::LockedWorktree(Workspace& workspace)
    : workspace_(workspace),
      lock_(workspace.repository().git_dir()),
      attributes_(workspace.repository(), AttributeReader::Index::skipped) {
  workspace.tidy_up();
  recover_transaction(workspace.repository(), workspace.state());
}

LockedWorktree::~LockedWorktree() {
  seen_store().discard();
}

GitState& LockedWorktree::git() {
  if (git_) return *git_;
  if (workspace_.caller_ == Caller::server) workspace_.repository_.reload_config();
  git_ = std::make_unique<GitState>(repository());
  return *git_;
}

std::unique_ptr<GitState> LockedWorktree::release_git() {
  return std::move(git_);
}

}  // namespace hashline
