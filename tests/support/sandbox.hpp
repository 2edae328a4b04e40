#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "hashline/os/process.hpp"

namespace hashline::testing {

using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// The built program.
std::string program_path();
/// A file of this project, by its path from the top.
std::string project_file(const std::string& path);

/// A real repository in a temporary folder, with HOME, config, locale and commit dates pinned, and
/// the built program on its PATH. The process's own environment is pinned likewise, for tests that
/// call the library.
class Sandbox {
 public:
  /// `init_options` go to `git init`.
  explicit Sandbox(const Words& init_options = {});
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  /// A path beside the repository, removed with it.
  std::string outside(const std::string& name) const { return base_ + '/' + name; }
  /// Where commands run, and what paths are relative to. At first the repository's root.
  const std::string& directory() const { return directory_; }
  void enter(const std::string& directory) { directory_ = path(directory); }
  std::string path(const std::string& name) const;
  /// `NAME=value`, for the commands that follow.
  void set_variable(std::string assignment) { environment_.push_back(std::move(assignment)); }

  void write(const std::string& name, std::string_view bytes) const;
  void write_script(const std::string& name, const std::string& body) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const;

  Process start(Words words) const;
  Finished run(Words words, std::string_view input = {}) const;
  /// The output of a git command that must succeed.
  std::string git(Words arguments, std::string_view input = {}) const;
  void commit_all(const std::string& message = "Base") const;
  /// `HEAD:a.txt`, or `:a.txt` for the index.
  std::string blob(const std::string& name) const { return git({"cat-file", "blob", name}); }
  std::string status() const { return git({"status", "--porcelain"}); }
  std::string head() const;

  Finished hashline(Words arguments, std::string_view input = {}) const;
  /// The output of a command that must succeed.
  std::string succeed(Words arguments, std::string_view input = {}) const;
  /// The document that the command prints with `--json`.
  Json json(Words arguments, std::string_view input = {}) const;

  struct View {
    std::string header;
    std::string tag;
    /// Counted from 1; the first is a filler.
    Words anchor;
  };
  /// Reads a whole file as an agent does.
  View view(const std::string& name, Words options = {}) const;

  /// The document that `apply --json` prints.
  Json apply(const Json& request, Words options = {}) const;
  /// `ok`, or the code of the refusal.
  std::string outcome(const Json& request, Words options = {}) const;
  /// Reads the file and replaces lines `first` to `last`, which must succeed. Returns the edit's
  /// ID.
  std::string edit(const std::string& name, int first, int last, const Words& lines,
                   Words options = {}) const;

 private:
  std::string base_;
  std::string directory_;
  Words environment_;
};

/// A request in the `patch` dialect that replaces one range.
Json range_request(const std::string& path, const Json& first, const Json& last,
                   const Words& lines);
/// As a function of this name, it would lose to `std::replace` whenever its arguments are strings.
inline constexpr auto& replace = range_request;
/// A request in the `edits` dialect with one edit.
Json at(const std::string& path, const Json& loc, const Json& content);

/// "line 1\n" up to "line COUNT\n".
std::string numbered_lines(int count);
/// `text` with its first `old_text` replaced, which must be there.
std::string replaced(std::string text, std::string_view old_text, std::string_view new_text);

}  // namespace hashline::testing
