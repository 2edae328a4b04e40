#include "history_user.hpp"

#include <algorithm>

#include "hashline/text/format.hpp"

namespace hashline::testing::history {

void User::save(FileId id, const File& file, const std::string& what) {
  scene_.save(id, file, what);
  Snapshots next = scene_.now;
  next.work.files[id] = file;
  scene_.advance(Cause::other, std::move(next), scene_.head);
}

void User::run(const Words& arguments, Cause cause, const char* name) {
  const bool worked = scene_.git(arguments).status == 0;
  if (worked) ++scene_.tally[name];
  scene_.advance(worked ? cause : Cause::other);
}

void User::edit() {
  const std::optional<FileId> id = scene_.any_file();
  if (!id) return;
  File file = scene_.now.work.files.at(*id);
  const auto is_an_open_edits = [&](const Statement& statement) {
    return statement.word.source == Source::agent && !scene_.now.head.has(*id, statement.word);
  };
  const bool is_careless = scene_.is_careless();
  for (int tries = 0; tries < 3; ++tries) {
    const Change change = scene_.dice.new_change(*id, file, Source::user);
    if (!is_careless && std::ranges::any_of(change.removed, is_an_open_edits)) continue;
    apply_change(change, file);
    ++scene_.tally["hand edits"];
    return save(*id, file, "by hand " + change.shown());
  }
}

void User::retype() {
  // A stash may still hold the words.
  if (has_stash_) return;
  const std::vector<ModelEdit>& edits = scene_.fates.edits.all;
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    if (edit->standing != Standing::discarded || edit->reported.empty()) continue;
    const Change change = edit->changes.front();
    const Snapshot& work = scene_.now.work;
    const auto is_there = [&](const Statement& it) { return work.has(change.file, it.word); };
    const auto is_claimed = [&](const Statement& statement) {
      return std::ranges::any_of(
          edits, [&](const ModelEdit& it) { return it.is_live() && it.removes(statement.word); });
    };
    if (change.adds_name() || change.removes_name() || scene_.hidden.contains(change.file) ||
        !change.above || !is_there(*change.above) || std::ranges::any_of(change.added, is_there) ||
        std::ranges::any_of(change.added, is_claimed) ||
        !std::ranges::all_of(change.removed, is_there)) {
      continue;
    }
    File file = work.files.at(change.file);
    const auto is_above = [&](const Statement& it) {
      return file.place_of(it.word) < file.place_of(change.above->word);
    };
    if (std::ranges::any_of(change.removed, is_above)) continue;
    apply_change(change, file);
    ++scene_.tally["discarded edits retyped"];
    return save(change.file, file, "by hand again " + change.shown());
  }
}

void User::format() {
  const std::optional<FileId> id = scene_.any_file();
  if (!id) return;
  File file = scene_.now.work.files.at(*id);
  const File* committed = scene_.now.head.file(*id);
  const bool whole = scene_.dice.one_in(4);
  const int layout = static_cast<int>(scene_.dice.below(kLayouts));
  for (Statement& statement : file.statements) {
    if (whole || committed == nullptr || !committed->place_of(statement.word)) {
      statement.layout = layout;
    }
  }
  ++scene_.tally["formatter runs"];
  save(*id, file,
       formatted("format {} of f{} in layout {}", whole ? "all" : "the new lines", *id, layout));
}

void User::add() {
  const std::optional<FileId> id = scene_.any_file();
  if (id && scene_.now.index.has(*id, scene_.now.work.files.at(*id).name) &&
      scene_.dice.one_in(3)) {
    return run({"add", "--sparse", scene_.path(*id)}, Cause::other, "git add");
  }
  std::string answers;
  for (int hunk = 0; hunk < 16; ++hunk) answers += scene_.dice.one_in(2) ? "y\n" : "n\n";
  scene_.git({"add", "-p"}, answers);
  ++scene_.tally["git add -p"];
  scene_.advance(Cause::other);
  if (scene_.dice.one_in(2)) {
    run({"commit", "-qm", formatted("Hunks {}", scene_.step)}, Cause::commit, "git commit");
  }
}

void User::commit() {
  const std::size_t kind = scene_.dice.below(6);
  const std::string message = formatted("By hand {}", scene_.step);
  if (kind == 0) return run({"commit", "-qm", message}, Cause::commit, "git commit");
  if (kind == 1) return run({"commit", "-qam", message}, Cause::commit, "git commit -a");
  if (kind == 2) return run({"commit", "--amend", "-qm", message}, Cause::amend, "git amend");
  if (kind == 3) return run({"commit", "--amend", "-qam", message}, Cause::amend, "git amend");
  commit_all();
}

void User::commit_all() {
  run({"add", "--all", "--sparse"}, Cause::other, "git add");
  run({"commit", "-qm", formatted("All {}", scene_.step)}, Cause::commit, "git commit");
}

void User::reset() {
  const bool goes_back = !scene_.dice.one_in(3) && !scene_.resolve("HEAD^").empty();
  const std::string target = goes_back ? "HEAD^" : "HEAD";
  const Cause cause = goes_back ? Cause::soft_reset : Cause::other;
  const std::size_t kind = scene_.dice.below(3);
  if (kind == 0) return run({"reset", "-q", "--soft", target}, cause, "git reset --soft");
  if (kind == 1) return run({"reset", "-q", "--mixed", target}, cause, "git reset --mixed");
  scene_.git({"reset", "-q", "--hard", target});
  run({"clean", "-qf"}, Cause::other, "git reset --hard");
}

void User::restore() {
  const std::optional<FileId> id = scene_.any_file();
  if (!id) return;
  const std::string path = scene_.path(*id);
  const char* name = "files checked out";
  const std::size_t kind = scene_.dice.below(3);
  if (kind == 0) return run({"checkout", "-q", "--", path}, Cause::restore, name);
  if (!scene_.now.head.has(*id, scene_.now.work.files.at(*id).name)) return;
  if (kind == 1) return run({"checkout", "-q", "HEAD", "--", path}, Cause::restore, name);
  run({"restore", "--source=HEAD", "--", path}, Cause::restore, name);
}

void User::give_up_on_conflict() {
  scene_.git({"reset", "-q", "--hard"});
  scene_.git({"clean", "-qf"});
  has_stash_ = false;
  run({"stash", "clear"}, Cause::drop, "conflicts given up");
}

void User::stash_or_pop() {
  if (!has_stash_) {
    scene_.git({"stash", "-q", "--include-untracked"});
    has_stash_ = !scene_.resolve("refs/stash").empty();
    return scene_.advance(has_stash_ ? Cause::stash : Cause::other);
  }
  if (scene_.git({"stash", "pop", "-q"}).status != 0) return give_up_on_conflict();
  has_stash_ = false;
  ++scene_.tally["git stash pop"];
  scene_.advance(Cause::pop);
}

void User::switch_branch() {
  const char* other = is_on_side_ ? "main" : "side";
  Words arguments{"checkout", "-q", other};
  if (scene_.dice.one_in(2)) arguments = {"checkout", "-qB", other};
  if (scene_.git(arguments).status == 0) {
    is_on_side_ = !is_on_side_;
    ++scene_.tally["branches switched"];
  }
  scene_.advance(Cause::other);
}

void User::rebase() {
  const bool has_own_commit = scene_.dice.one_in(2) && !scene_.resolve("HEAD^").empty();
  const std::string fork = has_own_commit ? "HEAD^" : "HEAD";
  const Snapshot upstream = scene_.read_commit(fork);
  const std::optional<FileId> id = scene_.any_file();
  if (!id || upstream.file(*id) == nullptr) return;
  File file = upstream.files.at(*id);
  const Change change = scene_.dice.new_change(*id, file, Source::user);
  apply_change(change, file);
  scene_.tell("upstream of " + fork + ' ' + change.shown(), ":");
  scene_.git({"fast-import", "--quiet", "--force"},
             formatted("commit refs/heads/upstream\ncommitter Other <other@example.com> 0 +0000\n"
                       "data <<.\nUpstream\n.\nfrom {}^0\nM 644 inline {}\ndata <<.\n{}.\n",
                       fork, path_of(*id, file.name), text_of(file.statements)));

  Words arguments{"rebase", "--autostash", "upstream"};
  if (scene_.dice.one_in(2)) arguments.push_back("--exec=git hashline log -n1");
  Finished finished = scene_.git(arguments);
  if (finished.status == 0) {
    ++scene_.tally["git rebase"];
  } else {
    finished = scene_.git({"rebase", "--abort"});
    // A rebase that could not even start leaves its folder behind.
    if (finished.status != 0) scene_.git({"rebase", "--quit"});
  }
  if (finished.errors.find("resulted in conflicts") != std::string::npos) {
    return give_up_on_conflict();
  }
  scene_.advance(Cause::other);
}

void User::rename() {
  const std::optional<FileId> id = scene_.any_file();
  if (!id) return;
  const std::string path = path_of(*id, scene_.dice.new_word(Source::file_name));
  run({"mv", scene_.path(*id), path}, Cause::rename, "git mv");
}

void User::untrack() {
  const std::optional<FileId> id = scene_.any_file();
  if (!id) return;
  run({"rm", "-qf", "--cached", scene_.path(*id)}, Cause::other, "git rm --cached");
  if (scene_.dice.one_in(2)) {
    run({"commit", "-qm", formatted("Untrack {}", scene_.step)}, Cause::commit, "git commit");
  }
}

void User::toggle_sparse_checkout() {
  const std::optional<FileId> id = scene_.any_file();
  is_sparse_ = !is_sparse_ && id;
  run(is_sparse_ ? Words{"sparse-checkout", "set", "--no-cone", "/*", '!' + scene_.path(*id)}
                 : Words{"sparse-checkout", "disable"},
      Cause::other, "git sparse-checkout");
}

}  // namespace hashline::testing::history
