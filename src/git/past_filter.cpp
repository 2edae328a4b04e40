#include "hashline/git/past_filter.hpp"

#include "hashline/git/hooks.hpp"
#include "hashline/os/files.hpp"
#include "hashline/os/self.hpp"
#include "hashline/text/strings.hpp"
#include "private_index.hpp"

namespace hashline {

bool was_committed_with_filter(const Repository& repository, const RepoPath& path) {
  const std::string commit(
      trim(Process(repository.command({"rev-list", "-1", "HEAD", "--", literal_pathspec(path)}))
               .finish()
               .output));
  if (commit.empty()) return false;
  // Before git 2.40, a commit's attributes can be read only through an index.
  const std::string index =
      formatted("{}/hashline-attributes-{}", repository.git_dir(), own_process_id());
  const auto run = [&](Arguments arguments) {
    return Process(repository.command(std::move(arguments),
                                      private_index_environment(index, without_hooks(repository))))
        .finish()
        .output;
  };
  run({"read-tree", commit});
  const std::string answer = run({"check-attr", "--cached", "-z", "filter", "--", path.text});
  remove_file(index);
  const std::vector<std::string_view> fields = split(answer, '\0');  // Path, name, value.
  const Config& config = repository.config();
  return fields.size() == 3 && (config.get(formatted("filter.{}.clean", fields[2])) ||
                                config.get(formatted("filter.{}.process", fields[2])));
}

}  // namespace hashline
