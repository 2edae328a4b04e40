#include "command.hpp"

#include "hashline/os/fd.hpp"
#include "hashline/os/files.hpp"
#include "hashline/render/json.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {

const Repository& Context::repository() {
  if (!repository_) repository_ = Repository::discover();
  return *repository_;
}

Settings Context::settings() {
  settings(Config());  // A wrong flag is reported outside a repository too.
  return settings(repository().config());
}

Settings Context::settings(const Config& config) const {
  const std::optional<std::string> format = args.value("format");
  const std::optional<std::string> syntax = args.value("syntax");
  if (format && !parse_row_format(*format)) {
    throw usage_error("'--format' takes hash, line-hash or line");
  }
  if (syntax && !parse_syntax_policy(*syntax)) {
    throw usage_error("'--syntax' takes warn, refuse or off");
  }

  Settings settings = Settings::from(config);
  if (format) settings.format = *parse_row_format(*format);
  if (syntax) settings.syntax = *parse_syntax_policy(*syntax);
  settings.stage = args.flag("stage", settings.stage);
  // Asking only to stage, or not to, overrides a configured commit too.
  settings.commit = args.flag("commit", settings.commit && !args.has("stage") &&
                                            !args.has("no-stage") && !args.has("cached"));
  settings.three_way = args.flag("3way", settings.three_way);
  settings.strict = args.flag("strict", settings.strict);
  settings.set_caller(identify({.agent = args.value("agent")}));
  return settings;
}

Workspace& Context::workspace() {
  if (!workspace_) {
    Settings chosen = settings();
    workspace_.emplace(repository(), std::move(chosen));
  }
  return *workspace_;
}

Style Context::answer_style() {
  return style_for(kStandardOutput, Config());
}

Style Context::review_style() {
  return style_for(kStandardOutput, repository().config(), args.value("color"));
}

std::string Context::message() const {
  return join(args.values("message"), "\n\n");
}

std::string read_input(const std::string& name, std::size_t limit) {
  if (name != "-") return read_file(name, limit);
  std::string bytes = read_all(kStandardInput, "standard input", limit);
  if (bytes.size() > limit) {
    throw Error(Code::too_large, formatted("the input is larger than {} MiB", limit / kMiB));
  }
  return bytes;
}

Exit exit_for(const CommitResult& commit_result) {
  return commit_result.failure ? Exit::commit_failed : Exit::done;
}

Exit report_commit_result(Context& context, const CommitResult& commit_result) {
  context.out.write(context.json() ? to_json(commit_result)
                                   : render_commit_result(commit_result, Context::answer_style()));
  context.out.finish();
  if (commit_result.failure) write_error(render_error(*commit_result.failure, Access::writing, {}));
  return exit_for(commit_result);
}

}  // namespace hashline::cli
