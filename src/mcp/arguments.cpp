#include "arguments.hpp"

#include <algorithm>
#include <cmath>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::mcp {
namespace {

Error must_be(std::string_view key, std::string_view what) {
  return {Code::bad_request, formatted("'{}' must be {}", key, what)};
}

/// Some clients hold every number as a float, and send 10 as 10.0.
std::string as_text(const Json& value) {
  constexpr double kLargestExact = 9e15;
  if (value.is_string()) return value.get<std::string>();
  const double number = value.is_number_float() ? value.get<double>() : NAN;
  const bool is_whole = std::abs(number) < kLargestExact && number == std::floor(number);
  return is_whole ? std::to_string(static_cast<std::int64_t>(number)) : value.dump();
}

}  // namespace

bool is_blank(const Json& value) {
  if (value.is_string()) return trim(value.get_ref<const std::string&>()).empty();
  return value.is_boolean() ? !value.get<bool>() : value.empty();
}

void respell(Json& values, std::span<const Spelling> spellings) {
  for (const auto& [key, others] : spellings) {
    for (const std::string_view other : split(others, ' ')) {
      const auto found = values.find(std::string(other));
      if (found == values.end()) continue;
      Json value = std::move(*found);
      values.erase(found);
      Json& own = values[std::string(key)];
      // A space is a blank as a path, but not as a pattern.
      const auto is_unset = [](const Json& one) {
        return is_blank(one) && (!one.is_string() || one.get<std::string>().empty());
      };
      if (own.is_null() || (is_unset(own) && !is_unset(value))) {
        own = std::move(value);
      } else if (!is_unset(value) && value != own) {
        throw Error(Code::bad_request,
                    formatted("'{}' and '{}' differ; give only one", key, other));
      }
    }
  }
}

ToolArguments::ToolArguments(Json values, const Json& schema)
    : values_(std::move(values)), properties_(member(schema, "properties")) {
  // Gemini CLI adds this to every tool, for its own scheduler.
  values_.erase("wait_for_previous");
}

void ToolArguments::check_keys(std::span<const Spelling> spellings) {
  respell(values_, spellings);
  for (const auto& entry : values_.items()) {
    if (properties_.contains(entry.key()) || entry.value().is_null() ||
        std::ranges::count(spellings, entry.key(), &Spelling::key) > 0) {
      continue;
    }
    std::vector<std::string> keys;
    for (const auto& property : properties_.items()) keys.push_back(property.key());
    throw Error(Code::bad_request, formatted("unknown argument {}", in_quotes(entry.key())),
                "this tool takes " + join(keys, ", "));
  }
}

const Json& ToolArguments::given(std::string_view key) const {
  static const Json kNull;
  const Json& value = member(values_, key);
  return is_blank(value) ? kNull : value;
}

std::string ToolArguments::required_text(std::string_view key) const {
  const Json& value = member(values_, key);
  if (value.is_null()) throw Error(Code::bad_request, formatted("'{}' is missing", key));
  if (!value.is_string()) throw must_be(key, "a string");
  return value.get<std::string>();
}

std::optional<std::string> ToolArguments::text(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  return given(key).is_number() ? as_text(given(key)) : required_text(key);
}

std::vector<std::string> ToolArguments::texts(std::string_view key) const {
  const Json& value = given(key);
  // Some models send a list as its JSON text.
  const bool in_string = value.is_string() && value.get_ref<const std::string&>().size() < 65536;
  const Json decoded =
      in_string ? Json::parse(value.get_ref<const std::string&>(), nullptr, false) : Json();
  std::vector<std::string> all;
  // To this library, a lone value is a range of one and null an empty one.
  for (const Json& entry : decoded.is_array() ? decoded : value) {
    if (entry.is_null()) continue;
    if (value.is_object() || !entry.is_string()) throw must_be(key, "an array of strings");
    if (!is_blank(entry)) all.push_back(entry.get<std::string>());
  }
  return all;
}

std::optional<std::size_t> ToolArguments::count(std::string_view key) const {
  if (!has(key)) return std::nullopt;
  const auto number = parse_number(trim(as_text(given(key))));
  if (!number) throw must_be(key, "a whole number that is not negative");
  return *number > 0 ? number : std::nullopt;
}

std::optional<std::size_t> ToolArguments::limit(std::string_view key) const {
  return as_text(given(key)) == "-1" ? std::nullopt : count(key);
}

bool ToolArguments::flag(std::string_view key) const {
  if (!has(key) || is_one_of(key, "false 0")) return false;
  if (!is_one_of(key, "true")) throw must_be(key, "true or false");
  return true;
}

bool ToolArguments::is_one_of(std::string_view key, std::string_view names) const {
  return std::ranges::count(split(names, ' '), to_lower(as_text(given(key)))) > 0;
}

Error ToolArguments::no_such_choice(std::string_view key) const {
  return must_be(key, "one of " + member(member(properties_, key), "enum").dump());
}

}  // namespace hashline::mcp
