#include "clients.hpp"
#include "hashline/install/install.hpp"
#include "hashline/os/files.hpp"
#include "hashline/store/transaction.hpp"
#include "hashline/store/worktree.hpp"
#include "hashline/text/hash.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

using Outcome = SetupStep::Outcome;
using Standing = ConfigEntry::Standing;
/// Nothing for a file that does not exist.
using Content = std::optional<std::string>;

/// A file of the user's that holds an entry, or is to.
class HostFile {
 public:
  HostFile(Workspace& workspace, std::string_view name, const ConfigEntry& entry)
      : workspace_(workspace),
        entry_(entry),
        file_(confine(workspace.repository(), name, workspace.repository().root())) {
    if (auto disk = read_disk_file(workspace.repository(), file_)) {
      content_ = std::move(disk->bytes);
    }
  }

  const std::string& shown() const { return file_.shown; }
  bool exists() const { return content_.has_value(); }
  std::string new_entry() const { return entry_.added_to(""); }

  Standing standing() const {
    return explained([&] {
      if (has_nul(content_.value_or(""))) throw unsafe_to_edit("it is not UTF-8 text");
      return entry_.standing_in(text_of(content_));
    });
  }

  void add() const {
    const std::string after = explained([&] { return with_entry(content_); });
    // An empty file or an empty list of servers cannot be told afterwards from a missing one.
    if (workspace_.state().writable() && standing() == Standing::absent) {
      if (content_ && without_entry(after) != content_) {
        write_private_file(original_path(), *content_);
      } else {
        remove_file(original_path());
      }
    }
    replace_with(after);
  }

  void remove() const {
    const Content original = read_if_readable(original_path());
    const Content renewed = standing() == Standing::outdated ? with_entry(content_) : content_;
    const bool untouched = original && with_entry(original) == renewed;
    replace_with(untouched ? original : without_entry(*content_));
    remove_file(original_path());
  }

 private:
  static std::string_view bom_of(const Content& content) {
    return content && content->starts_with(kUtf8Bom) ? kUtf8Bom : "";
  }

  static std::string text_of(const Content& content) {
    return content.value_or("").substr(bom_of(content).size());
  }

  std::string with_entry(const Content& content) const {
    return std::string(bom_of(content)) + entry_.added_to(text_of(content));
  }

  Content without_entry(const Content& content) const {
    const std::string rest = entry_.removed_from(text_of(content));
    return rest.empty() && !file_.is_symlink ? Content() : std::string(bom_of(content)) + rest;
  }

  std::string original_path() const {
    return workspace_.state().path(formatted("before-install-{:x}", hash_bytes(file_.path.text)));
  }

  void replace_with(const Content& after) const {
    const auto version = [this](const Content& content) {
      return content ? std::make_shared<const Version>(make_text(*content),
                                                       workspace_.repository().format())
                     : nullptr;
    };
    commit_transaction(workspace_.repository(), workspace_.state(),
                       {.files = {{file_.path, version(content_), version(after)}}});
  }

  template <typename Work>
  std::invoke_result_t<Work> explained(Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Error(error.code(), formatted("cannot edit {}: {}", in_quotes(shown()), error.what()),
                  "mend the file, or make the change by hand; 'git hashline --help' shows how");
    }
  }

  Workspace& workspace_;
  const ConfigEntry& entry_;
  ConfinedPath file_;
  Content content_;
};

/// The file that has the entry already, or else the best one for it.
HostFile host_among(Workspace& workspace, const ConfigFiles& places, const ConfigEntry& entry) {
  std::vector<HostFile> files;
  for (const std::string_view name : split(places.existing, ' ')) {
    if (HostFile file(workspace, name, entry); file.exists()) files.push_back(std::move(file));
  }
  files.emplace_back(workspace, places.fresh, entry);
  for (const HostFile& file : files) {
    if (file.standing() != Standing::absent) return file;
  }
  return files.front();
}

SetupStep put(const HostFile& file, std::string subject) {
  const Standing standing = file.standing();
  if (standing == Standing::foreign) {
    throw Error(Code::exists,
                formatted("{} has another server named '{}'", in_quotes(file.shown()), kServerName),
                "rename or remove that one first");
  }
  if (standing == Standing::altered) {
    return {std::move(subject), file.shown(), Outcome::present,
            "the entry has been changed, so it stays as it is; a new one would be",
            file.new_entry()};
  }
  const bool present = standing == Standing::exact;
  if (!present) file.add();
  return {std::move(subject), file.shown(), present ? Outcome::present : Outcome::added};
}

SetupStep take_back(const HostFile& file, std::string subject) {
  const Standing standing = file.standing();
  if (standing == Standing::altered) {
    return {std::move(subject), file.shown(), Outcome::manual,
            "the entry is not the one that 'install' wrote; take it out by hand"};
  }
  const bool absent = standing == Standing::absent || standing == Standing::foreign;
  if (!absent) file.remove();
  return {std::move(subject), file.shown(), absent ? Outcome::absent : Outcome::removed};
}

Setup change(Workspace& workspace, const AgentSetup& wanted,
             SetupStep (*action)(const HostFile&, std::string)) {
  const Client& client = client_named(wanted.client);
  const std::unique_ptr<ConfigEntry> entry = wanted.instructions
                                                 ? instructions_entry(*wanted.instructions)
                                                 : client.server_entry(client.server());
  const ConfigFiles& places = wanted.instructions ? client.instructions : client.settings;
  const LockedWorktree locked(workspace);
  return {{action(host_among(workspace, places, *entry),
                  wanted.instructions ? "instructions" : "MCP server")}};
}

}  // namespace

Setup install_agent(Workspace& workspace, const AgentSetup& wanted) {
  Setup setup = change(workspace, wanted, put);
  if (!wanted.instructions) setup.notes.emplace_back(client_named(wanted.client).next_step);
  note_if_off_path(setup);
  return setup;
}

Setup uninstall_agent(Workspace& workspace, const AgentSetup& wanted) {
  Setup setup = change(workspace, wanted, take_back);
  if (!wanted.instructions && setup.steps.front().outcome == Outcome::absent) {
    setup.notes.emplace_back("instructions are taken back with '--instructions'");
  }
  return setup;
}

}  // namespace hashline
