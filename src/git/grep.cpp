#include "hashline/git/grep.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "hashline/text/encoding.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// Every option that shapes the output is spelled out, so that config cannot change it.
Command grep_command(const Repository& repository, const SearchQuery& query, const char* source,
                     const char* binary) {
  static constexpr std::array kSyntaxFlags{"", "-G", "-E", "-F", "-P"};
  Arguments arguments{"grep",       "-z",          "--line-number", "--full-name",
                      "--no-color", "--no-column", "--no-textconv", "--no-recurse-submodules",
                      source,       binary};
  if (query.syntax != SearchQuery::Syntax::configured) {
    arguments.emplace_back(kSyntaxFlags.at(static_cast<std::size_t>(query.syntax)));
  }
  if (query.ignore_case) arguments.emplace_back("-i");
  if (query.whole_words) arguments.emplace_back("-w");
  if (query.invert) arguments.emplace_back("-v");
  if (query.only_paths) arguments.emplace_back("-l");
  if (query.one_thread) arguments.emplace_back("--threads=1");
  Arguments environment;
  for (const std::string& pattern : query.patterns) {
    if (has_nul(pattern)) throw Error(Code::bad_request, "a pattern holds a NUL character");
    arguments.insert(arguments.end(), {"-e", pattern});
    // Clients often start us with no locale, where `É` is two bytes and has no other case.
    if (!is_ascii(pattern) && is_utf8(pattern)) environment = {"LC_ALL=C.UTF-8"};
  }
  arguments.emplace_back("--");
  return repository.command(std::move(arguments), std::move(environment));
}

Command over_pathspecs(Command command, const Repository& repository, const SearchQuery& query) {
  for (const std::string& pathspec : query.pathspecs) {
    if (has_nul(pathspec)) throw Error(Code::bad_request, "a pathspec holds a NUL character");
    command.arguments.push_back(pathspec);
  }
  if (!query.from_top) command.directory = repository.start();
  return command;
}

ListedFile parse_entry(std::string_view entry) {
  using Kind = ListedFile::Kind;
  const char mark = entry.front();
  entry.remove_prefix(2);
  Kind kind =
      mark == '?' || mark == 'S' || std::islower(mark) != 0 ? Kind::overlooked : Kind::tracked;
  if (mark != '?') {
    if (entry.starts_with("160000")) kind = Kind::repository;
    if (entry.starts_with("120000")) kind = Kind::symlink;
    take_until(entry, '\t');
  } else if (entry.ends_with('/')) {
    kind = Kind::repository;
    entry.remove_suffix(1);
  }
  return {RepoPath{std::string(entry)}, kind};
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

std::optional<RepoPath> HitStream::next_path() {
  for (; running_; start_next()) {
    if (std::optional<std::string> path = running_->read_until('\0'))
      return RepoPath{*std::move(path)};
    const Finished finished = running_->finish();
    if (finished.status > 1) throw git_failure(finished);
    complaints_ += finished.errors;
  }
  return std::nullopt;
}

const RepoPath* HitStream::peek() {
  if (!ahead_) ahead_ = next_path();
  for (; ahead_ == popped_; ahead_ = next_path()) running_->read_until('\n');
  return ahead_ ? &*ahead_ : nullptr;
}

FileHits HitStream::pop(const HitWindow& window) {
  popped_ = *ahead_;
  FileHits file{popped_};
  if (only_paths_) ahead_.reset();
  for (; ahead_ == popped_ && file.count < window.most; ahead_ = next_path(), ++file.count) {
    std::string record = running_->read_until('\n').value_or("");
    if (file.count < window.begin || file.count >= window.end) continue;
    std::string_view rest = record;
    // A record is cut short only when git dies, which `next_path` reports.
    if (const auto number = parse_number(take_until(rest, '\0'))) {
      file.hits.push_back({*number - 1, std::move(record.erase(0, record.size() - rest.size()))});
    }
  }
  return file;
}

HitStream search_tracked(const Repository& repository, const SearchQuery& query) {
  Command command = grep_command(repository, query, query.in_index ? "--cached" : "--no-cached",
                                 query.all_as_text ? "-a" : "-I");
  return {{over_pathspecs(std::move(command), repository, query)}, query.only_paths};
}

HitStream search_by_name(const Repository& repository, const SearchQuery& query,
                         const PathSet& paths) {
  // git holds each file that it meets against every pathspec.
  constexpr std::size_t kPathsPerCommand = 256;
  std::deque<Command> commands;
  std::size_t count = 0;
  for (const RepoPath& path : paths) {
    if (count++ % kPathsPerCommand == 0) {
      commands.push_back(
          grep_command(repository, query, query.in_index ? "--cached" : "--no-index", "-a"));
    }
    commands.back().arguments.push_back(literal_pathspec(path));
  }
  return {std::move(commands), query.only_paths};
}

HitStream search_folder(const Repository& repository, const SearchQuery& query,
                        const std::string& folder) {
  Command command = grep_command(repository, query, "--no-index", "-a");
  for (const char* key : {"grep.extendedregexp", "grep.patterntype"}) {
    if (const auto value = repository.config().get(key)) {
      command.arguments.insert(command.arguments.begin() + 1,
                               {"-c", formatted("{}={}", key, *value)});
    }
  }
  std::erase_if(command.environment, [](const std::string& change) {
    return change.starts_with("GIT_DIR=") || change.starts_with("GIT_WORK_TREE=");
  });
  std::ranges::move(repository_variables(), std::back_inserter(command.environment));
  command.environment.push_back(formatted("GIT_CEILING_DIRECTORIES={}/..", folder));
  command.directory = folder;
  return {{std::move(command)}, query.only_paths};
}

std::vector<ListedFile> list_files(const Repository& repository, const SearchQuery& query) {
  Arguments arguments{"ls-files", "-z", "-v", "--stage", "--full-name"};
  if (!query.in_index) arguments.insert(arguments.end(), {"--others", "--exclude-standard"});
  arguments.emplace_back("--");
  std::optional<Process> called_binary;
  if (!query.all_as_text)
    called_binary.emplace(repository.command({"ls-files", "-z", "--", ":(attr:-diff)"}));
  const std::string listing =
      output_of(Process(over_pathspecs(repository.command(arguments), repository, query)));

  std::vector<ListedFile> files;
  for (const std::string_view entry : split(listing, '\0')) {
    ListedFile file = parse_entry(entry);
    // A file in conflict has several entries.
    if (files.empty() || files.back().path != file.path) files.push_back(std::move(file));
  }
  const auto text_of = [](const ListedFile& file) -> std::string_view { return file.path.text; };
  if (!std::ranges::is_sorted(files, {}, text_of)) std::ranges::stable_sort(files, {}, text_of);
  const std::string names = called_binary ? output_of(*std::move(called_binary)) : "";
  for (const std::string_view name : split(names, '\0')) {
    const auto file = std::ranges::lower_bound(files, name, {}, text_of);
    if (file != files.end() && file->path.text == name && file->kind == ListedFile::Kind::tracked) {
      file->kind = ListedFile::Kind::called_binary;
    }
  }
  return files;
}

void check_pathspecs(const Repository& repository, const SearchQuery& query) {
  if (query.pathspecs.empty()) return;
  const Command command = repository.command(
      {"ls-files", "--error-unmatch", "--cached", "--others", "--exclude-standard", "--"});
  const Finished finished = Process(over_pathspecs(command, repository, query)).finish();
  if (finished.status == 0) return;
  std::string_view words = finished.errors;
  if (words.starts_with("error: ")) take_until(words, ' ');
  throw Error(Code::not_found, std::string(take_until(words, '\n')),
              "revisions, ignored files and other repositories are not searched");
}

}  // namespace hashline
