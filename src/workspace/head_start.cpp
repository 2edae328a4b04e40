#include "hashline/workspace/head_start.hpp"

#include <cstdlib>
#include <utility>

#include "hashline/git/index.hpp"
#include "hashline/os/files.hpp"

namespace hashline {

HeadStart HeadStart::on_objects() {
  HeadStart start;
  start.objects_ = std::make_unique<ObjectReader>(Repository::presumed());
  return start;
}

HeadStart HeadStart::on_staged() {
  HeadStart start;
  const char* index = std::getenv("GIT_INDEX_FILE");
  if (index == nullptr) return start;
  const Repository repository = Repository::presumed();
  start.directory_ = repository.root();
  start.index_stamp_ = stamp_of(index);
  start.staged_ = std::make_unique<Process>(diff_index(repository, "HEAD", index));
  return start;
}

std::unique_ptr<Process> HeadStart::take_staged(const Repository& repository,
                                                const std::string& index_stamp) {
  if (directory_ != repository.root() || index_stamp_ != index_stamp) staged_.reset();
  return std::move(staged_);
}

}  // namespace hashline
