#pragma once

#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The files of the history model. They are JavaScript, and each statement has a word of its own, so
// that any version of a file tells who wrote what. Some statements end with a `}` or a blank line,
// which repeat as they do in real code.

namespace hashline::testing::history {

/// Who made a word up. A file's name is a word too, so that creating, moving and deleting a file
/// only add and remove words.
enum class Source { base, user, agent, file_name };

struct Word {
  Source source = Source::base;
  int number = 0;

  /// Such as `a17`.
  std::string text() const;
  bool operator==(const Word&) const = default;
};

/// Layouts differ in white space, quotes, semicolons and line breaks.
inline constexpr int kLayouts = 4;

struct Statement {
  Word word;
  int layout = 0;

  std::string text() const;
  bool has_repeated_line() const;
  bool operator==(const Statement&) const = default;
};
using Statements = std::vector<Statement>;

std::string text_of(const Statements& statements);
/// The words alone, for a story.
std::string words_of(const Statements& statements);

/// A file's identity, which is part of every name that it ever has.
using FileId = int;

struct File {
  Word name;
  Statements statements;

  std::optional<std::size_t> place_of(Word word) const;
  /// How many lines stand before a statement.
  std::size_t lines_before(std::size_t place) const;
  /// The statements, after the name as one more.
  Statements with_name() const;
  bool operator==(const File&) const = default;
};

std::string path_of(FileId file, Word name);

/// A working tree, an index or a commit.
struct Snapshot {
  std::map<FileId, File> files;

  /// Throws `Garbled`.
  void add(std::string_view path, std::string_view bytes);
  const File* file(FileId id) const;
  /// Also finds the file's name.
  std::optional<Statement> find(FileId id, Word word) const;
  bool has(FileId id, Word word) const { return find(id, word).has_value(); }
  bool agrees_on(FileId id, const Snapshot& other) const;
  std::string shown() const;
  bool operator==(const Snapshot&) const = default;
};

struct Snapshots {
  /// A file that a sparse checkout leaves out counts as its version in the index.
  Snapshot work;
  Snapshot index;
  Snapshot head;

  bool operator==(const Snapshots&) const = default;
};

/// A snapshot has a file or a statement twice, or a line that is out of place.
struct Garbled : std::runtime_error {
  using runtime_error::runtime_error;
};

}  // namespace hashline::testing::history
