#include "hashline/git/grep.hpp"

#include <array>
#include <cctype>
#include <utility>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// Every option that shapes the output is spelled out, so that config cannot change it.
Arguments grep_arguments(const SearchQuery& query, const char* source) {
  static constexpr std::array kSyntaxFlags{"", "-G", "-E", "-F", "-P"};
  Arguments arguments{"grep",          "-z",
                      "--line-number", "--full-name",
                      "--no-color",    "--no-column",
                      "--no-textconv", "--no-recurse-submodules",
                      source,          query.all_as_text ? "-a" : "-I"};
  if (query.syntax != SearchQuery::Syntax::configured) {
    arguments.emplace_back(kSyntaxFlags.at(static_cast<std::size_t>(query.syntax)));
  }
  if (query.ignore_case) arguments.emplace_back("-i");
  if (query.whole_words) arguments.emplace_back("-w");
  if (query.invert) arguments.emplace_back("-v");
  if (query.only_paths) arguments.emplace_back("-l");
  for (const std::string& pattern : query.patterns) {
    if (has_nul(pattern)) throw Error(Code::bad_request, "a pattern holds a NUL character");
    arguments.insert(arguments.end(), {"-e", pattern});
  }
  return arguments;
}

Command over_pathspecs(const Repository& repository, const SearchQuery& query,
                       Arguments arguments) {
  arguments.emplace_back("--");
  for (const std::string& pathspec : query.pathspecs) {
    if (has_nul(pathspec)) throw Error(Code::bad_request, "a pathspec holds a NUL character");
    arguments.push_back(pathspec);
  }
  Command command = repository.command(std::move(arguments));
  command.directory = repository.start();
  return command;
}

std::deque<Command> searches_by_name(const Repository& repository, const SearchQuery& query,
                                     const PathSet& paths) {
  // git holds each file that it meets against every pathspec.
  constexpr std::size_t kPathsPerCommand = 256;
  std::deque<Command> commands;
  std::size_t count = 0;
  for (const RepoPath& path : paths) {
    if (count++ % kPathsPerCommand == 0) {
      commands.push_back(
          repository.command(grep_arguments(query, query.in_index ? "--cached" : "--no-index")));
      commands.back().arguments.emplace_back("--");
    }
    commands.back().arguments.push_back(literal_pathspec(path));
  }
  return commands;
}

PathSet files_to_search_by_name(const Repository& repository, const SearchQuery& query) {
  if (query.in_index) return {};
  const std::string listing = output_of(Process(over_pathspecs(
      repository, query,
      {"ls-files", "-z", "-v", "--full-name", "--cached", "--others", "--exclude-standard"})));
  PathSet paths;
  for (const std::string_view entry : split(listing, '\0')) {
    const char mark = entry.front();
    const bool untracked = mark == '?';
    const bool overlooked = mark == 'S' || std::islower(mark) != 0;
    // A nested repository is listed as a folder.
    if ((!untracked && !overlooked) || entry.ends_with('/')) continue;
    RepoPath path{std::string(entry.substr(2))};
    if (untracked || access((repository.root() + '/' + path.text).c_str(), F_OK) == 0) {
      paths.insert(std::move(path));
    }
  }
  return paths;
}

}  // namespace

HitStream::HitStream(std::deque<Command> commands, bool only_paths)
    : waiting_(std::move(commands)), only_paths_(only_paths) {
  start_next();
}

void HitStream::start_next() {
  running_.reset();
  if (waiting_.empty()) return;
  running_.emplace(waiting_.front());
  waiting_.pop_front();
}

std::optional<std::string> HitStream::next_path() {
  for (; running_; start_next()) {
    if (std::optional<std::string> path = running_->read_until('\0')) return path;
    const Finished finished = running_->finish();
    if (finished.status > 1) throw git_failure(finished);
    complaints_ += finished.errors;
  }
  return std::nullopt;
}

const FileHits* HitStream::peek() {
  if (file_ahead_) return &*file_ahead_;
  if (!path_ahead_) path_ahead_ = next_path();
  if (!path_ahead_) return nullptr;
  FileHits file{{*path_ahead_}};
  if (only_paths_) path_ahead_.reset();
  while (path_ahead_ == file.path.text) {
    std::string record = running_->read_until('\n').value_or("");
    std::string_view rest = record;
    // A record is cut short only when git dies, which `next_path` reports.
    if (const auto number = parse_number(take_until(rest, '\0'))) {
      file.hits.push_back({*number - 1, std::move(record.erase(0, record.size() - rest.size()))});
    }
    path_ahead_ = next_path();
  }
  return &file_ahead_.emplace(std::move(file));
}

FileHits HitStream::pop() {
  return *std::exchange(file_ahead_, std::nullopt);
}

Search::Search(const Repository& repository, const SearchQuery& query)
    : repository_(repository),
      query_(query),
      tracked_({over_pathspecs(repository, query,
                               grep_arguments(query, query.in_index ? "--cached" : "--no-cached"))},
               query.only_paths),
      by_name_(files_to_search_by_name(repository, query)),
      named_(searches_by_name(repository, query, by_name_), query.only_paths) {}

std::optional<FileHits> Search::next() {
  while (tracked_.peek() != nullptr && by_name_.contains(tracked_.peek()->path)) tracked_.pop();
  const FileHits* tracked = tracked_.peek();
  const FileHits* named = named_.peek();
  if (named != nullptr && (tracked == nullptr || named->path < tracked->path)) return named_.pop();
  return tracked != nullptr ? std::optional(tracked_.pop()) : std::nullopt;
}

std::vector<Hit> Search::again(const RepoPath& path) const {
  HitStream stream(searches_by_name(repository_, query_, {path}), query_.only_paths);
  return stream.peek() != nullptr ? stream.pop().hits : std::vector<Hit>{};
}

std::string Search::complaints() const {
  return tracked_.complaints() + named_.complaints();
}

void Search::check_pathspecs() const {
  if (query_.pathspecs.empty()) return;
  const Finished finished = Process(over_pathspecs(repository_, query_,
                                                   {"ls-files", "--error-unmatch", "--cached",
                                                    "--others", "--exclude-standard"}))
                                .finish();
  if (finished.status == 0) return;
  std::string_view words = finished.errors;
  if (words.starts_with("error: ")) take_until(words, ' ');
  throw Error(Code::not_found, std::string(take_until(words, '\n')),
              "revisions and ignored files are not searched");
}

}  // namespace hashline
