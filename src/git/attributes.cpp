#include "hashline/git/attributes.hpp"

#include "hashline/git/index.hpp"
#include "hashline/text/strings.hpp"
#include "private_index.hpp"

namespace hashline {

void AttributeReader::warm_up() {
  if (process_) return;
  Arguments environment;
  if (index_ == Index::skipped) {
    environment = private_index_environment(repository_.git_dir() + "/hashline-no-index");
  }
  process_.emplace(repository_.command(
      {"check-attr", "-z", "--stdin", "filter", "ident", "working-tree-encoding"}, environment));
}

const Attributes& AttributeReader::of(const RepoPath& path) {
  if (const auto known = known_.find(path); known != known_.end()) return known->second;
  warm_up();
  process_->send(path.text + '\0');
  const auto next_value = [this] {
    std::optional<std::string> field;
    for (int skipped = 0; skipped < 3; ++skipped) {
      field = process_->read_until('\0');  // Path, name, value.
    }
    if (!field) throw git_failure(process_->finish());
    return *field == "unspecified" || *field == "unset" ? std::string() : *field;
  };
  const std::string filter = next_value();
  const std::string ident = next_value();
  const std::string encoding = next_value();
  return known_[path] = {!filter.empty() || !ident.empty(), encoding == "set" ? "" : encoding};
}

PathSet matching_ignore_rules(const Repository& repository, const PathSet& paths) {
  if (paths.empty()) return {};
  Process process(repository.command({"check-ignore", "--no-index", "-z", "--stdin"}));
  // It takes no pathspec magic; the dot keeps a leading colon from looking like some.
  for (const RepoPath& path : paths) process.send("./" + path.text + '\0');
  const Finished finished = process.finish();
  if (finished.status > 1) throw git_failure(finished);
  PathSet ignored;
  for (const std::string_view path : split(finished.output, '\0')) {
    ignored.insert({std::string(path.substr(2))});
  }
  return ignored;
}

PathSet ignored_among(const Repository& repository, const PathSet& paths) {
  PathSet ignored = matching_ignore_rules(repository, paths);
  if (ignored.empty()) return ignored;
  for (const auto& [path, entry] : parse_index_entries(output_of(list_index(repository, ignored))))
    ignored.erase(path);
  return ignored;
}

}  // namespace hashline
