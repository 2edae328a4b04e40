#include "commit_options.hpp"

#include <algorithm>
#include <array>

#include "hashline/os/fd.hpp"
#include "hashline/os/platform.hpp"
#include "hashline/os/self.hpp"
#include "hashline/text/format.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

struct Option {
  std::string_view name;
  char letter = 0;
  bool gives_message = false;
};

/// All that take a value.
constexpr auto kOptions = std::to_array<Option>({{"message", 'm', true},
                                                 {"file", 'F', true},
                                                 {"reuse-message", 'C', true},
                                                 {"reedit-message", 'c', true},
                                                 {"fixup", 0, true},
                                                 {"template", 't'},
                                                 {"cleanup"},
                                                 {"author"},
                                                 {"date"},
                                                 {"squash"},
                                                 {"trailer"},
                                                 {"pathspec-from-file"}});

CommitOptions parse(std::span<const std::string_view> words) {
  CommitOptions options;
  for (std::size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    std::string_view value = words[at];
    const Option* option = kOptions.end();
    if (value == "--amend") options.gives_message = true;
    if (value == "--allow-empty-message") options.allows_empty_message = true;
    if (value.starts_with("--")) {
      // A name may be cut short.
      const std::string_view name = take_until(value, '=').substr(2);
      option = std::ranges::find_if(
          kOptions, [&](const Option& known) { return known.name.starts_with(name); });
    } else if (const std::size_t letter = value.find_first_of("mFCctSu");
               value.starts_with('-') && letter != value.npos) {
      // What follows -S or -u is a value too.
      option = std::ranges::find(kOptions, value[letter], &Option::letter);
      value.remove_prefix(letter + 1);
    }
    if (option == kOptions.end()) continue;
    if (value.empty() && !words[at].ends_with('=') && at + 1 < words.size()) value = words[++at];
    options.gives_message = options.gives_message || option->gives_message;
    if (option->name == "template") options.template_file = value;
    if (option->name == "cleanup") options.cleanup = value;
  }
  return options;
}

}  // namespace

CommitOptions options_of_running_commit() {
  // Shells and a hook manager may stand in between.
  for (auto process = process_info(parent_process_id()); process;
       process = process_info(process->parent)) {
    const std::vector<std::string_view> words(process->arguments.begin(), process->arguments.end());
    const auto command = std::ranges::find(words, "commit");
    if (command != words.end() && (words.front() == "git" || words.front().ends_with("/git"))) {
      return parse({command + 1, words.end()});
    }
  }
  return {};
}

}  // namespace hashline
