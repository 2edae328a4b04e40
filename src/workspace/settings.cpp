#include "hashline/workspace/settings.hpp"

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline {
namespace {

/// A number as git writes it, with `k`, `m` or `g` for powers of 1024.
std::optional<std::uint64_t> parse_amount(std::string_view text) {
  const std::size_t unit =
      text.empty() ? std::string::npos : std::string_view("kmg").find(text.back());
  const std::size_t shift = 10 * (unit + 1);
  const auto number = parse_number(text.substr(0, text.size() - (shift > 0 ? 1 : 0)));
  return number && *number <= UINT64_MAX >> shift ? std::optional(*number << shift) : std::nullopt;
}

template <typename Value>
void read_choice(const Config& config, const char* key,
                 std::optional<Value> (*parse)(std::string_view), const char* choices,
                 Value& value) {
  const std::optional<std::string> name = config.get(key);
  if (!name) return;
  const std::optional<Value> parsed = parse(to_lower(*name));
  if (!parsed) {
    throw Error(Code::fatal, formatted("bad config value {} for '{}'", in_quotes(*name), key),
                formatted("it takes {}", choices));
  }
  value = *parsed;
}

}  // namespace

std::optional<SyntaxPolicy> parse_syntax_policy(std::string_view name) {
  if (name == "warn") return SyntaxPolicy::warn;
  if (name == "refuse") return SyntaxPolicy::refuse;
  if (name == "off") return SyntaxPolicy::off;
  return std::nullopt;
}

Settings Settings::from(const Config& config) {
  Settings settings;
  read_choice(config, "hashline.format", parse_row_format, "hash, line-hash or line",
              settings.format);
  read_choice(config, "hashline.syntax", parse_syntax_policy, "warn, refuse or off",
              settings.syntax);
  settings.stage = config.get_bool("hashline.stage").value_or(false);
  settings.commit = config.get_bool("hashline.commit").value_or(false);
  settings.three_way = config.get_bool("hashline.threeway").value_or(false);
  settings.strict = config.get_bool("hashline.strict").value_or(false);
  settings.set_caller(identify({}));
  read_choice(config, "hashline.keepdays", parse_amount, "a number of days", settings.keep_days);
  read_choice(config, "hashline.keepsize", parse_amount, "a number of bytes, such as 64m",
              settings.keep_size);
  return settings;
}

void Settings::set_caller(Identity caller) {
  origin = std::move(caller.origin);
  thread = std::move(caller.thread);
}

}  // namespace hashline
