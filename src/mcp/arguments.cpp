#include "arguments.hpp"

#include <algorithm>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

Error must_be(std::string_view key, std::string_view what) {
  return {Code::bad_request, formatted("'{}' must be {}", key, what)};
}

}  // namespace

bool is_blank(const Json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>().empty();
  return value.is_boolean() ? !value.get<bool>() : value.empty();
}

void ToolArguments::check_keys() const {
  const Json& known = member(schema_, "properties");
  for (const auto& given : values_.items()) {
    if (known.contains(given.key()) || given.key() == "wait_for_previous") continue;
    std::vector<std::string> keys;
    for (const auto& property : known.items()) keys.push_back(property.key());
    throw Error(Code::bad_request, formatted("unknown argument {}", in_quotes(given.key())),
                "this tool takes " + join(keys, ", "));
  }
}

std::optional<std::string> ToolArguments::text(std::string_view key) const {
  const Json& value = member(values_, key);
  if (value.is_null()) return std::nullopt;
  if (!value.is_string()) throw must_be(key, "a string");
  return value.get<std::string>();
}

std::string ToolArguments::required_text(std::string_view key) const {
  std::optional<std::string> value = text(key);
  if (!value) throw Error(Code::bad_request, formatted("'{}' is missing", key));
  return *std::move(value);
}

std::optional<std::string> ToolArguments::text_or_number(std::string_view key) const {
  const Json& value = member(values_, key);
  if (value.is_number()) return value.dump();
  return is_blank(value) ? std::nullopt : text(key);
}

std::vector<std::string> ToolArguments::texts(std::string_view key) const {
  const Json& value = member(values_, key);
  std::vector<std::string> all;
  // To this library, a lone value is a range of one and null an empty one.
  for (const Json& entry : value) {
    if (value.is_object() || !entry.is_string()) throw must_be(key, "an array of strings");
    if (!is_blank(entry)) all.push_back(entry.get<std::string>());
  }
  return all;
}

std::size_t ToolArguments::count(std::string_view key, std::size_t otherwise) const {
  const Json& value = member(values_, key);
  if (value.is_null()) return otherwise;
  const auto number = parse_number(value.is_string() ? value.get<std::string>() : value.dump());
  if (!number) throw must_be(key, "a whole number that is not negative");
  return *number;
}

bool ToolArguments::flag(std::string_view key) const {
  const Json& value = member(values_, key);
  if (value.is_boolean()) return value.get<bool>();
  if (!value.is_null() && value != "true" && value != "false") throw must_be(key, "true or false");
  return value == "true";
}

std::optional<std::size_t> ToolArguments::index_of_choice(std::string_view key) const {
  const Json& value = member(values_, key);
  if (value.is_null()) return std::nullopt;
  const Json& choices = member(member(member(schema_, "properties"), key), "enum");
  const auto found = std::find(choices.begin(), choices.end(), value);
  if (found == choices.end()) throw must_be(key, "one of " + choices.dump());
  return found - choices.begin();
}

}  // namespace hashline::mcp
