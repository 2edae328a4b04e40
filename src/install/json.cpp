#include <algorithm>
#include <nlohmann/json.hpp>

#include "entry.hpp"
#include "hashline/text/strings.hpp"
#include "json_layout.hpp"

namespace hashline {
namespace {

using Json = nlohmann::ordered_json;

/// Where the white space before `offset` starts.
std::size_t gap_before(std::string_view text, std::size_t offset) {
  return text.substr(0, offset).find_last_not_of(" \t\r\n") + 1;
}

bool starts_line(std::string_view text, std::size_t offset) {
  return text.find('\n', gap_before(text, offset)) < offset;
}

/// The indentation of the line that holds `offset`.
std::string margin_at(std::string_view text, std::size_t offset) {
  text.remove_prefix(text.rfind('\n', offset) + 1);
  return std::string(text.substr(0, text.find_first_not_of(" \t")));
}

/// The white space of a new member: before it, and for each level inside it.
struct Spacing {
  std::string before;
  std::string level;
};

std::string laid_out(std::string_view key, const Json& value, const Spacing& spacing) {
  if (!spacing.before.starts_with('\n') && !spacing.before.starts_with('\r')) {
    return formatted("{}\"{}\": {}", spacing.before, key, value.dump());
  }
  const std::string tabbed = formatted("\"{}\": {}", key, value.dump(1, '\t'));
  std::string out = spacing.before;
  for (const char byte : tabbed) {
    out += byte == '\n' ? spacing.before : byte == '\t' ? spacing.level : std::string(1, byte);
  }
  return out;
}

bool is_indented(std::string_view text, const JsonObject& root) {
  return !root.members.empty() && starts_line(text, root.members.front().begin);
}

/// One level of the file's indentation.
std::string level_of(std::string_view text, const JsonObject& root) {
  return is_indented(text, root) ? margin_at(text, root.members.front().begin) : "  ";
}

/// Gives `member` another value, in its place.
std::string with_value(std::string_view text, const JsonObject& root, const JsonMember& member,
                       const Json& value) {
  Spacing spacing{"", level_of(text, root)};
  if (starts_line(text, member.begin)) {
    spacing.before = std::string(line_end_of(text)) + margin_at(text, member.begin);
  }
  return std::string(text).replace(
      member.begin, member.end - member.begin,
      laid_out(member.key, value, spacing).substr(spacing.before.size()));
}

/// Adds a last member to `object`, spaced like its neighbours.
std::string with_member(std::string_view text, const JsonObject& root, const JsonObject& object,
                        std::string_view key, const Json& value) {
  const JsonMember* last = object.members.empty() ? nullptr : &object.members.back();
  const bool indented = is_indented(text, root);
  const std::string level = level_of(text, root);
  const std::string line_end(line_end_of(text));
  const std::string outer = line_end + margin_at(text, object.open);
  const bool closes_line = starts_line(text, object.close);

  Spacing spacing{outer + level, level};
  if (last != nullptr && starts_line(text, last->begin)) {
    spacing.before = line_end + margin_at(text, last->begin);
  } else if (!closes_line && (last != nullptr || (!indented && !root.members.empty()))) {
    spacing.before = last != nullptr ? " " : "";
  }

  std::string member = laid_out(key, value, spacing);
  if (last != nullptr && last->comma) member += ',';
  if (last == nullptr && !closes_line && !spacing.before.empty()) member += outer;
  std::string out(text);
  out.insert(gap_before(text, object.close), member);
  if (last != nullptr && !last->comma) out.insert(last->end, ",");
  return out;
}

std::string without_member(std::string_view text, const JsonObject& object,
                           const JsonMember& member) {
  std::string out(text);
  if (member.comma) out.erase(*member.comma, 1);
  // What follows on its line must not join the line before, which may end in a comment.
  const std::string_view after = std::string_view(out).substr(member.end);
  const bool keeps_line =
      starts_line(text, member.begin) && !trim(after.substr(0, after.find('\n'))).empty();
  const std::size_t begin = keeps_line ? member.begin : gap_before(text, member.begin);
  out.erase(begin, member.end - begin);
  if (!member.comma && object.members.size() > 1) out.erase(*(&member - 1)->comma, 1);
  return out;
}

/// Whether the member is an object with no member and no comment.
bool is_blank(std::string_view text, const JsonMember& member) {
  const std::size_t key_end = text.find('"', member.begin + 1) + 1;
  return text.find_first_not_of(":{} \t\r\n", key_end) >= member.end;
}

class JsonServer : public ConfigEntry {
 public:
  explicit JsonServer(const ServerDefinition& server)
      : servers_key_(server.servers_key),
        server_(Json::parse(server.current)),
        earlier_(server.earlier) {}

  Standing standing_in(std::string_view text) const override {
    if (trim(text).empty()) return Standing::absent;
    const JsonLayout layout(text);
    const std::optional<JsonObject> servers = servers_in(layout);
    const JsonMember* found = servers ? servers->find(kServerName) : nullptr;
    if (found == nullptr) return Standing::absent;
    const std::string_view definition = text.substr(found->value, found->end - found->value);
    // Keys may have been sorted. A comment is a change like any other.
    const auto is = [&](const std::string& json) {
      return nlohmann::json::parse(layout.standard(found->value, found->end)) ==
                 nlohmann::json::parse(json) &&
             definition.find('/') == definition.npos;
    };
    if (is(server_.dump())) return Standing::exact;
    return std::ranges::any_of(earlier_, is) ? Standing::outdated : standing_of_other(definition);
  }

  std::string added_to(std::string_view text) const override {
    if (trim(text).empty()) text = "{}\n";
    const JsonLayout layout(text);
    const JsonObject root = layout.root();
    if (const std::optional<JsonObject> servers = servers_in(layout)) {
      const JsonMember* outdated = servers->find(kServerName);
      return outdated != nullptr ? with_value(text, root, *outdated, server_)
                                 : with_member(text, root, *servers, kServerName, server_);
    }
    return with_member(text, root, root, servers_key_, {{kServerName, server_}});
  }

  std::string removed_from(std::string_view text) const override {
    const JsonObject servers = servers_in(JsonLayout(text)).value();
    std::string rest = without_member(text, servers, *servers.find(kServerName));
    const JsonObject root = JsonLayout(rest).root();
    const JsonMember& list = *root.find(servers_key_);
    if (!is_blank(rest, list)) return rest;

    rest = without_member(rest, root, list);
    const bool nothing_left = rest.find_first_not_of("{} \t\r\n") == rest.npos;
    return nothing_left ? "" : rest;
  }

 private:
  std::optional<JsonObject> servers_in(const JsonLayout& layout) const {
    const JsonObject root = layout.root();
    const JsonMember* member = root.find(servers_key_);
    return member == nullptr ? std::nullopt : std::optional(layout.object_of(*member));
  }

  std::string servers_key_;
  Json server_;
  std::vector<std::string> earlier_;
};

}  // namespace

std::unique_ptr<ConfigEntry> json_server_entry(const ServerDefinition& server) {
  return std::make_unique<JsonServer>(server);
}

}  // namespace hashline
