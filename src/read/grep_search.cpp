#include "grep_search.hpp"

#include <algorithm>

#include "hashline/text/limits.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {

Search::Search(const Repository& repository, SearchQuery query, const FileFilter& wanted,
               std::vector<std::string>& notes)
    : repository_(repository),
      query_(std::move(query)),
      notes_(notes),
      attributes_(repository, AttributeReader::Index::skipped) {
  if (query_.in_index) index_.emplace(repository);
  if (!wanted) tracked_.emplace(search_tracked(repository, query_));
  survey(wanted);
  if (wanted && !survey_.tracked.empty()) tracked_.emplace(search_tracked(repository, query_));
  named_.emplace(search_by_name(repository, query_, survey_.by_name));
  expect(survey_.as_copies);
  copies_.emplace(repository, query_, survey_.as_copies, copy_loader());
}

void Search::survey(const FileFilter& wanted) {
  std::vector<ListedFile> files = list_files(repository_, query_);
  const std::size_t listed = files.size();
  if (wanted) std::erase_if(files, [&](const ListedFile& file) { return !wanted(file); });
  constexpr std::size_t kFewFiles = 1000;
  const bool narrow = files.size() <= kFewFiles && 2 * files.size() < listed;
  survey_ = survey_files(repository_, query_, std::move(files));
  if (narrow) {
    survey_.by_name.insert(survey_.tracked.begin(), survey_.tracked.end());
    survey_.tracked.clear();
  }
  query_.one_thread = wanted && !query_.only_paths && survey_.largest > 4 * kMiB;
}

CopySearch::Loader Search::copy_loader() {
  return [this](const RepoPath& path) -> VersionPtr {
    try {
      return load(confine(repository_, path.text, repository_.root()));
    } catch (const Error& error) {
      if (!error.is_refusal()) throw;
      notes_.push_back(formatted("{}, so it was not searched", error.what()));
      return nullptr;
    }
  };
}

std::optional<FileHits> Search::next(const HitWindow& window) {
  const RepoPath* tracked = nullptr;
  while (tracked_ && (tracked = tracked_->peek()) != nullptr &&
         !std::binary_search(survey_.tracked.begin(), survey_.tracked.end(), *tracked)) {
    tracked_->pop({.most = 0});
  }
  const RepoPath* named = named_->peek();
  const RepoPath* copied = copies_->peek();
  const RepoPath* first =
      std::min({tracked, named, copied}, [](const auto* one, const auto* other) {
        return one != nullptr && (other == nullptr || *one < *other);
      });
  if (first == nullptr) return std::nullopt;
  return first == copied ? copies_->pop(window) : (first == named ? named_ : tracked_)->pop(window);
}

std::vector<Hit> Search::again(const RepoPath& path, const HitWindow& window) {
  const auto hits_of = [&](auto&& stream) {
    return stream.peek() != nullptr ? stream.pop(window).hits : std::vector<Hit>{};
  };
  return survey_.as_copies.contains(path)
             ? hits_of(CopySearch(repository_, query_, {path}, copy_loader()))
             : hits_of(search_by_name(repository_, query_, {path}));
}

std::string Search::complaints() const {
  return (tracked_ ? tracked_->complaints() : "") + named_->complaints();
}

void Search::expect(const PathSet& paths) {
  if (index_ && !paths.empty()) index_->expect(paths);
}

VersionPtr Search::load(const ConfinedPath& file) {
  const auto attribute = [&] { return attributes_.of(file.path).encoding; };
  const std::optional<Document> document =
      index_ ? index_->index_documents()(file) : read_document(repository_, file, attribute);
  return document ? document->version : nullptr;
}

}  // namespace hashline
