#include "command.hpp"

#include "hashline/render/json.hpp"
#include "hashline/store/files.hpp"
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
  const std::optional<std::string> format = given.value("format");
  const std::optional<std::string> syntax = given.value("syntax");
  if (format && !parse_row_format(*format)) {
    throw usage_error("'--format' takes hash, line-hash or line");
  }
  if (syntax && !parse_syntax_policy(*syntax)) {
    throw usage_error("'--syntax' takes warn, refuse or off");
  }

  Settings settings = Settings::from(config);
  if (format) settings.format = *parse_row_format(*format);
  if (syntax) settings.syntax = *parse_syntax_policy(*syntax);
  settings.stage = given.flag("stage", settings.stage);
  // Asking only to stage, or not to, overrides a configured commit too.
  settings.commit = given.flag("commit", settings.commit && !given.has("stage") &&
                                             !given.has("no-stage") && !given.has("cached"));
  settings.three_way = given.flag("3way", settings.three_way);
  settings.strict = given.flag("strict", settings.strict);
  settings.agent = given.value("agent").value_or(settings.agent);
  return settings;
}

Workspace& Context::workspace() {
  if (!workspace_) {
    Settings chosen = settings();
    workspace_.emplace(repository(), std::move(chosen), Caller::command, std::move(head_start_));
  }
  return *workspace_;
}

Style Context::answer_style() {
  return style_for(STDOUT_FILENO, Config());
}

Style Context::review_style() {
  return style_for(STDOUT_FILENO, repository().config(), given.value("color"));
}

std::string Context::message() const {
  return join(given.values("message"), "\n\n");
}

std::string read_input(const std::string& name, std::size_t limit) {
  if (name != "-") return read_file(name, limit);
  std::string bytes = read_all(STDIN_FILENO, "standard input", limit);
  if (bytes.size() > limit) {
    throw Error(Code::too_large, formatted("the input is larger than {} MiB", limit / kMiB));
  }
  return bytes;
}

Exit exit_for(const Delivery& delivery) {
  return delivery.failure ? Exit::commit_failed : Exit::done;
}

Exit report_delivery(Context& context, const Delivery& delivery) {
  context.out.write(context.json() ? to_json(delivery)
                                   : render_delivery(delivery, Context::answer_style()));
  context.out.finish();
  if (delivery.failure) write_error(render_error(*delivery.failure, Stakes::writing, {}));
  return exit_for(delivery);
}

}  // namespace hashline::cli
