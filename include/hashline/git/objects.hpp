#pragma once

#include <deque>
#include <optional>
#include <string>

#include "hashline/git/repository.hpp"
#include "hashline/text/version.hpp"

namespace hashline {

struct Object {
  ObjectId id;
  std::string type;
  std::string bytes;
};

/// Reads any number of objects through one git process.
class ObjectReader {
 public:
  explicit ObjectReader(const Repository& repository);

  /// The object that a revision on one line names. Throws `too_large` past the limit on files.
  std::optional<Object> find(const std::string& name);
  /// Throws a fatal error when it is missing.
  std::string blob(const ObjectId& id);
  /// Has git start on an object early. Those announced are cheapest to ask for in the same order.
  void announce(const std::string& name);

 private:
  std::optional<Object> receive();

  Command command_;
  std::optional<Process> process_;
  std::deque<std::string> announced_;
};

/// Whether blob `id` is there without a fetch, which in a partial clone any unknown ID would start.
bool has_blob(const Repository& repository, const ObjectId& id);

/// Stores files' bytes as they are, while the caller goes on.
class BlobWriter {
 public:
  explicit BlobWriter(const Repository& repository) : repository_(repository) {}

  void start(VersionPtr version);
  /// Nothing may refer to the blobs before this has returned. Throws a fatal error.
  void finish();

 private:
  void finish_oldest();

  const Repository& repository_;
  std::deque<std::pair<Process, VersionPtr>> running_;
};

enum class Keep { no, yes };

/// The blob that `git add` makes of a new file at `path` with these bytes.
ObjectId clean_blob(const Repository& repository, const RepoPath& path, std::string_view bytes,
                    Keep keep);

/// The bytes that a checkout of blob `id` writes to `path`.
std::string smudge_blob(const Repository& repository, const RepoPath& path, const ObjectId& id);

ObjectId empty_tree(ObjectFormat format);

/// The ID in git's output. Throws a fatal error when there is none.
ObjectId expect_id(std::string_view text);

}  // namespace hashline
