#include "support/sandbox.hpp"

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "hashline/os/files.hpp"
#include "hashline/text/error.hpp"
#include "hashline/text/strings.hpp"
#include "hashline/workspace/known_clients.hpp"

namespace hashline::testing {
namespace {

namespace fs = std::filesystem;

void pin_environment(const std::string& home) {
  static const std::string search_path = parent_of(program_path()) + ':' + std::getenv("PATH");
  std::signal(SIGPIPE, SIG_IGN);
  Words inherited;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    std::string_view text = *variable;
    if (text.starts_with("GIT") || text.starts_with("XDG_")) {
      inherited.emplace_back(take_until(text, '='));
    }
  }
  // The tests may be run from an agent's shell.
  for (const KnownClient& client : known_clients()) {
    for (const char* name :
         {client.marker_variable, client.session_variable, client.thread_variable}) {
      if (name != nullptr) inherited.emplace_back(name);
    }
  }
  for (const std::string& name : inherited) unsetenv(name.c_str());
  const std::initializer_list<std::pair<const char*, std::string>> pinned{
      {"HOME", home},
      {"PATH", search_path},
      {"LC_ALL", "C"},
      {"TZ", "UTC"},
      {"GIT_CONFIG_NOSYSTEM", "1"},
      {"GIT_CEILING_DIRECTORIES", home},
      {"GIT_EDITOR", "true"},
      {"GIT_AUTHOR_DATE", "2020-01-01T00:00:00Z"},
      {"GIT_COMMITTER_DATE", "2020-01-01T00:00:00Z"}};
  for (const auto& [name, value] : pinned) setenv(name, value.c_str(), 1);
}

std::string must_succeed(const Finished& finished, const Words& words) {
  if (finished.status != 0) {
    throw std::runtime_error(formatted("'{}' exited with {}:\n{}{}", join(words, " "),
                                       finished.status, finished.output, finished.errors));
  }
  return finished.output;
}

Words with_first(std::string first, Words rest) {
  rest.insert(rest.begin(), std::move(first));
  return rest;
}

}  // namespace

std::string program_path() {
  return HASHLINE_PROGRAM;
}

std::string project_file(const std::string& path) {
  return HASHLINE_SOURCE_DIR "/" + path;
}

Sandbox::Sandbox(const Words& init_options)
    : base_(fs::canonical(fs::temp_directory_path()) / "hashline-test-XXXXXX") {
  if (mkdtemp(base_.data()) == nullptr) throw system_failure("create", base_);
  pin_environment(base_);
  directory_ = base_;
  write(".gitconfig",
        "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n"
        "[protocol \"file\"]\nallow = always\n[gc]\nauto = 0\n[maintenance]\nauto = "
        "false\n[core]\nfsync = none\n");
  Words init{"init", "--quiet", "--template=", "repo"};
  init.insert(init.end(), init_options.begin(), init_options.end());
  git(init);
  enter("repo");
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(base_, ignored);
}

std::string Sandbox::path(const std::string& name) const {
  return fs::path(directory_) / name;
}

void Sandbox::write(const std::string& name, std::string_view bytes) const {
  fs::create_directories(parent_of(path(name)));
  std::ofstream(path(name), std::ios::binary) << bytes;
}

void Sandbox::write_script(const std::string& name, const std::string& body) const {
  write(name, "#!/bin/sh\n" + body + '\n');
  fs::permissions(path(name), fs::perms(0755));
}

std::string Sandbox::read(const std::string& name) const {
  return read_file(path(name), SIZE_MAX - 1);
}

bool Sandbox::exists(const std::string& name) const {
  return stat_if_exists(path(name)).has_value();
}

Process Sandbox::start(Words words) const {
  return Process({std::move(words), environment_, directory_});
}

Finished Sandbox::run(Words words, std::string_view input) const {
  Process process = start(std::move(words));
  process.send(input);
  return process.finish();
}

std::string Sandbox::git(Words arguments, std::string_view input) const {
  arguments = with_first("git", std::move(arguments));
  return must_succeed(run(arguments, input), arguments);
}

void Sandbox::commit_all(const std::string& message) const {
  git({"add", "--all"});
  git({"commit", "--quiet", "--allow-empty", "-m", message});
}

std::string Sandbox::head() const {
  return std::string(trim(git({"rev-parse", "HEAD"})));
}

Finished Sandbox::hashline(Words arguments, std::string_view input) const {
  Finished finished = run(with_first(program_path(), std::move(arguments)), input);
  if (finished.status > 129) {
    ADD_FAILURE() << "killed by signal " << finished.status - 128 << '\n' << finished.errors;
  }
  EXPECT_THAT(finished.errors,
              Not(::testing::AnyOf(HasSubstr("Sanitizer"), HasSubstr("runtime error:"))));
  return finished;
}

std::string Sandbox::succeed(Words arguments, std::string_view input) const {
  const Finished finished = hashline(arguments, input);
  return must_succeed(finished, with_first("git hashline", std::move(arguments)));
}

Json Sandbox::json(Words arguments, std::string_view input) const {
  const Finished finished = hashline(with_first("--json", std::move(arguments)), input);
  Json document = Json::parse(finished.output);
  EXPECT_EQ(document.at("ok"), finished.status == 0) << finished.output;
  return document;
}

Sandbox::View Sandbox::view(const std::string& name, Words options) const {
  options.insert(options.end(), {"--format=hash", "--", name});
  const std::string output = succeed(with_first("read", std::move(options)));
  std::string_view rows = output;
  View seen{.header = std::string(take_until(rows, '\n')), .anchor = {""}};
  seen.tag = seen.header.substr(seen.header.rfind('#') + 1);
  for (const std::string_view row : split(rows, '\n')) {
    seen.anchor.emplace_back(row.substr(0, row.find("│")));
  }
  return seen;
}

Json Sandbox::apply(const Json& request, Words options) const {
  return json(with_first("apply", std::move(options)), request.dump());
}

std::string Sandbox::outcome(const Json& request, Words options) const {
  return apply(request, std::move(options)).value("code", "ok");
}

std::string Sandbox::edit(const std::string& name, int first, int last, const Words& lines,
                          Words options) const {
  const bool cached = std::find(options.begin(), options.end(), "--cached") != options.end();
  const View seen = view(name, cached ? Words{"--cached"} : Words{});
  const Json answer = apply(replace(seen.header, first, last, lines), std::move(options));
  if (answer.at("ok") != true) throw std::runtime_error("the edit failed: " + answer.dump());
  return answer.at("edit");
}

Json range_request(const std::string& path, const Json& first, const Json& last,
                   const Words& lines) {
  return {
      {"path", path},
      {"patch", Json::array({{{"old_range", Json::array({first, last})}, {"new_lines", lines}}})}};
}

Json at(const std::string& path, const Json& loc, const Json& content) {
  return {{"path", path}, {"edits", Json::array({{{"loc", loc}, {"content", content}}})}};
}

std::string numbered_lines(int count) {
  std::string text;
  for (int line = 1; line <= count; ++line) text += formatted("line {}\n", line);
  return text;
}

std::string replaced(std::string text, std::string_view old_text, std::string_view new_text) {
  return text.replace(text.find(old_text), old_text.size(), new_text);
}

}  // namespace hashline::testing
