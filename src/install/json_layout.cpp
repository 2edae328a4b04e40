#include "json_layout.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "entry.hpp"
#include "hashline/text/quote.hpp"

namespace hashline {
namespace {

Error not_json() {
  return unsafe_to_edit("it is not valid JSON");
}

/// The length of the token or comment that `text` starts with.
std::size_t token_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) {
    const std::size_t end = text.find("*/", 2);
    if (end == text.npos) throw not_json();
    return end + 2;
  }
  if (text.starts_with('"')) {
    for (std::size_t at = 1; at < text.size(); at += text[at] == '\\' ? 2 : 1) {
      if (text[at] == '"') return at + 1;
    }
    throw not_json();
  }
  return std::clamp<std::size_t>(text.find_first_of("{}[],:\"/ \t\r\n"), 1, text.size());
}

bool opens(std::string_view token) {
  return token == "{" || token == "[";
}

bool closes(std::string_view token) {
  return token == "}" || token == "]";
}

}  // namespace

const JsonMember* JsonObject::find(std::string_view key) const {
  if (std::ranges::count(members, key, &JsonMember::key) > 1) {
    throw unsafe_to_edit(formatted("it has the key {} twice", in_quotes(key)));
  }
  const auto found = std::ranges::find(members, key, &JsonMember::key);
  return found == members.end() ? nullptr : &*found;
}

JsonLayout::JsonLayout(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_not_of(" \t\r\n", at)) != text.npos;) {
    const std::string_view token = text.substr(at, token_length(text.substr(at)));
    if (!token.starts_with("//") && !token.starts_with("/*")) tokens_.push_back({at, token});
    at += token.size();
  }
  if (!nlohmann::json::accept(standard(0, text.size()))) throw not_json();
  if (tokens_.front().text != "{") throw unsafe_to_edit("it is not a JSON object");
}

JsonObject JsonLayout::object_of(const JsonMember& member) const {
  if (token_at(member.value)->text != "{") {
    throw unsafe_to_edit(formatted("its {} is not an object", in_quotes(member.key)));
  }
  return object_at(member.value);
}

std::string JsonLayout::standard(std::size_t begin, std::size_t end) const {
  const auto first = token_at(begin);
  const auto last = token_at(end);
  std::string out;
  for (auto token = first; token != last; ++token) {
    const bool trails = token->text == "," && token != first && !opens(token[-1].text) &&
                        token + 1 != last && closes(token[1].text);
    if (!trails) out.append(token->text) += ' ';
  }
  return out;
}

std::vector<JsonLayout::Token>::const_iterator JsonLayout::token_at(std::size_t offset) const {
  return std::ranges::lower_bound(tokens_, offset, {}, &Token::begin);
}

JsonObject JsonLayout::object_at(std::size_t offset) const {
  JsonObject object{.open = offset};
  auto token = token_at(offset) + 1;
  while (token->text != "}") {
    JsonMember member{nlohmann::json::parse(token->text), token->begin, token[2].begin};
    token += 2;
    int depth = 0;
    do {
      depth += opens(token->text) ? 1 : closes(token->text) ? -1 : 0;
      member.end = token->begin + token->text.size();
      ++token;
    } while (depth > 0);
    if (token->text == ",") member.comma = (token++)->begin;
    object.members.push_back(std::move(member));
  }
  object.close = token->begin;
  return object;
}

}  // namespace hashline
