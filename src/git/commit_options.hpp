#pragma once

#include <optional>
#include <string>

namespace hashline {

/// The options of a `git commit` that bear on what becomes of its message.
struct CommitOptions {
  std::optional<std::string> cleanup;
  std::optional<std::string> template_file;
  /// As with `-m`, `-F`, `-C` or `--amend`. Then no template is used.
  bool gives_message = false;
  bool allows_empty_message = false;
};

/// Those of the `git commit` that runs this process as a hook. git passes none of them to hooks, so
/// they are read from its command line. Where there is no such process, none is set.
CommitOptions options_of_running_commit();

}  // namespace hashline
