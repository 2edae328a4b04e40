#include "grep_copies.hpp"

#include <cstdlib>
#include <filesystem>

#include "hashline/os/files.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

CopySearch::CopySearch(const Repository& repository, const SearchQuery& query, const PathSet& paths,
                       Loader load)
    : repository_(repository),
      query_(query),
      waiting_(paths.begin(), paths.end()),
      load_(std::move(load)) {}

void CopySearch::remove_copies() {
  hits_.reset();
  copied_.clear();
  std::error_code ignored;
  if (!folder_.empty()) std::filesystem::remove_all(std::exchange(folder_, {}), ignored);
}

void CopySearch::search_some() {
  constexpr std::size_t kMostFiles = 1000;
  constexpr std::size_t kMostBytes = 8 * kMiB;
  remove_copies();
  folder_ = make_temporary_folder();

  for (std::size_t bytes = 0;
       !waiting_.empty() && copied_.size() < kMostFiles && bytes < kMostBytes;
       waiting_.pop_front()) {
    const VersionPtr version = load_(waiting_.front());
    if (!version) continue;
    const Lines& lines = version->lines();
    std::string text;
    text.reserve(lines.bytes().size() + 1);
    for (std::size_t line = 0; line < lines.size(); ++line) text.append(lines.text(line)) += '\n';
    write_private_file(formatted("{}/{:03}", folder_, copied_.size()), text);
    bytes += text.size();
    copied_.push_back(waiting_.front());
  }
  hits_.emplace(search_folder(repository_, query_, folder_));
}

const RepoPath* CopySearch::peek() {
  while (!hits_ || hits_->peek() == nullptr) {
    if (waiting_.empty()) return nullptr;
    search_some();
  }
  return &copied_.at(parse_number(hits_->peek()->text).value());
}

FileHits CopySearch::pop(const HitWindow& window) {
  RepoPath path = *peek();
  FileHits found = hits_->pop(window);
  found.path = std::move(path);
  return found;
}

}  // namespace hashline
