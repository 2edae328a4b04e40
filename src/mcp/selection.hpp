#pragma once

#include "glob.hpp"
#include "worktrees.hpp"

namespace hashline::mcp {

/// The files that a search is about, in whichever worktrees they are. git cannot say: its `**`
/// needs a folder, it has no braces, and a pathspec ends at a submodule.
class Selection {
 public:
  /// `paths` are files, folders, globs or git pathspecs. Where none includes anything, the start
  /// folder is meant, or outside a repository also the client's roots. Throws for one that is not
  /// served.
  Selection(Worktrees& worktrees, const std::vector<std::string>& paths);

  enum class Narrowing { keep, drop };
  /// Keeps or drops the files that one of these globs matches. As with ripgrep's `--glob`, a name
  /// alone matches at any depth, and `!` drops.
  void narrow(const std::vector<std::string>& globs, Narrowing how);

  /// The files and folders to search in.
  std::vector<std::string> bases() const;
  /// These take absolute paths.
  bool takes(std::string_view file);
  bool may_take_from(std::string_view folder) const;

  /// Those of `paths` that have matched no file.
  std::vector<std::string> unmatched() const;

 private:
  struct Included {
    /// Empty where it was not given.
    std::string text;
    std::vector<Glob> globs;
    bool matched = false;
  };
  struct Magic;

  static Magic take_magic(std::string_view& text);
  std::vector<Glob> parse(std::string_view text, const std::string& from, const Magic& magic);

  Worktrees& worktrees_;
  std::vector<Included> included_;
  std::vector<Glob> excluded_;
  /// A file must match a glob in each.
  std::vector<std::vector<Glob>> filters_;
  std::size_t globs_left_ = 4000;
};

}  // namespace hashline::mcp
