#pragma once

#include <cstdint>

#include "history_fates.hpp"
#include "support/sandbox.hpp"

namespace hashline::testing::history {

using Tally = std::map<std::string, std::size_t>;

/// The choices of one step. They depend little on earlier steps, so that a failing run still fails
/// when steps that do not matter are left out.
class Dice {
 public:
  Dice(unsigned seed, int step);

  std::size_t below(std::size_t bound) { return next() % bound; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  /// The place of one of `keys`, which must not be empty. The same key wins whichever others lose.
  std::size_t among(const std::vector<int>& keys);
  Word new_word(Source source);
  Statements new_statements(Source source, std::size_t count);
  /// Replaces up to two statements of a file with up to two new ones.
  Change new_change(FileId id, const File& file, Source source);

 private:
  std::uint64_t next();

  std::uint64_t state_;
  int next_number_;
};

/// Makes a hunk in a file that has its neighbour above.
void apply_change(const Change& change, File& file);

/// A real repository, what it holds now, and the story of how that came about.
class Scene {
 public:
  Scene(unsigned seed, Tally& counts);
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  ~Scene();

  void begin_step(int number);
  /// Whether this step may get in the way of others. That is common in some runs and rare in most.
  bool is_careless() { return dice.one_in(care_); }
  /// One of the files on disk, other than those in `taken`.
  std::optional<FileId> any_file(const std::set<FileId>& taken = {});
  std::string path(FileId id) const { return path_of(id, now.work.files.at(id).name); }

  /// Adds a line to the story, and a shell command to the script that repeats it.
  void tell(const std::string& what, const std::string& command);
  Finished git(const Words& arguments, const std::string& input = {});
  /// Saves a file as an editor does.
  void save(FileId id, const File& file, const std::string& what);

  /// These read the repository, and throw `Garbled`.
  Snapshots look();
  Snapshot read_commit(const std::string& name);
  /// Empty if there is no such commit.
  std::string resolve(const std::string& name);
  /// Tells the fates what the repository holds now.
  void advance(Cause cause, Snapshots next, const std::string& commit);
  void advance(Cause cause) { advance(cause, look(), resolve("HEAD")); }

  Sandbox repo;
  Tally& tally;
  Fates fates;
  Snapshots now;
  std::string head;
  /// Left out by a sparse checkout.
  std::set<FileId> hidden;
  int step = 0;
  Dice dice;
  std::string story;
  std::string script;

 private:
  struct Object {
    std::string id;
    std::string bytes;
  };

  Object read_object(const std::string& name);
  void add_file(Snapshot& snapshot, const std::string& path, const std::string& bytes);
  void add_blob(Snapshot& snapshot, const std::string& path, const std::string& id);
  void read_index();

  unsigned seed_;
  std::size_t care_;
  Process objects_;
  /// By path and bytes, or path and blob ID.
  std::map<std::string, Snapshot> parsed_;
  std::string index_bytes_;
  Snapshot index_;
};

}  // namespace hashline::testing::history
