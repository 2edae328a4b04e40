#include "options.hpp"

#include <algorithm>
#include <cxxopts.hpp>
#include <utility>

#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"

namespace hashline::cli {
namespace {

std::string_view last_name(const Option& option) {
  return option.names.substr(option.names.find(',') + 1);
}

/// cxxopts capitalises, and quotes in the style of no git message.
std::string in_our_style(std::string message) {
  for (const std::string_view quote : {"‘", "’"}) {
    for (std::size_t at = 0; (at = message.find(quote)) != message.npos;) {
      message.replace(at, quote.size(), "'");
    }
  }
  return one_line(to_lower(message.substr(0, 1)) + message.substr(1));
}

/// Without its regular expressions, which are slow to start, cxxopts takes `-mText` but not
/// `-m'Some text'`. So an attached value becomes a word of its own.
std::vector<std::string> with_values_apart(std::span<const Option> options,
                                           std::span<const std::string> words,
                                           std::size_t& after_dashes) {
  const auto takes_value = [&](std::string_view name) {
    return std::ranges::any_of(options, [&](const Option& option) {
      return !option.value.empty() &&
             (last_name(option) == name || option.names.substr(0, option.names.find(',')) == name);
    });
  };
  std::vector<std::string> apart;
  bool is_value = false;
  for (auto word = words.begin(); word != words.end(); ++word) {
    apart.push_back(*word);
    if (std::exchange(is_value, false) || !word->starts_with('-')) continue;
    if (*word == "--") {
      apart.insert(apart.end(), word + 1, words.end());
      after_dashes = words.end() - word - 1;
      break;
    }
    // Two of git's spellings: `-3` for `-n 3`, and `--color` without a value.
    if (takes_value("max-count") && parse_number(word->substr(1))) {
      apart.back() = "--max-count=" + word->substr(1);
      continue;
    }
    if (*word == "--color" && (word + 1 == words.end() || word[1].starts_with('-'))) {
      apart.back() += "=always";
      continue;
    }
    if (word->starts_with("--")) {
      is_value = takes_value(word->substr(2));
      continue;
    }
    std::size_t letter = 1;
    while (letter < word->size() && !takes_value(word->substr(letter, 1))) ++letter;
    is_value = letter + 1 == word->size();
    if (letter + 1 >= word->size()) continue;
    apart.back().resize(letter + 1);
    apart.push_back(word->substr(letter + 1));
  }
  return apart;
}

}  // namespace

ParsedArgs::ParsedArgs(std::span<const Option> options, std::span<const std::string> words) {
  cxxopts::Options parser("git hashline");
  for (const Option& option : options) {
    const std::string names(option.names);
    if (option.value.empty()) {
      parser.add_options()(names, "");
    } else {
      parser.add_options()(names, "", cxxopts::value<std::string>());
    }
    if (option.negatable) parser.add_options()(formatted("no-{}", last_name(option)), "");
  }
  std::vector<const char*> arguments{""};
  const std::vector<std::string> apart = with_values_apart(options, words, after_dashes_);
  for (const std::string& word : apart) arguments.push_back(word.c_str());
  try {
    const cxxopts::ParseResult parsed =
        parser.parse(static_cast<int>(arguments.size()), arguments.data());
    for (const cxxopts::KeyValue& args : parsed.arguments()) {
      options_.emplace_back(args.key(), args.value());
    }
    operands_ = parsed.unmatched();
  } catch (const std::exception& failure) {
    throw usage_error(in_our_style(failure.what()));
  }
  for (const auto& [name, value] : options_) {
    const auto option = std::ranges::find(options, name, last_name);
    if ((option == options.end() || option->value.empty()) && value != "true") {
      throw usage_error(formatted("option '{}' takes no value", name));
    }
  }
}

bool ParsedArgs::flag(std::string_view name, bool otherwise) const {
  for (const auto& [key, value] : options_) {
    if (key == name) otherwise = true;
    if (key.starts_with("no-") && key.substr(3) == name) otherwise = false;
  }
  return otherwise;
}

std::optional<std::string> ParsedArgs::value(std::string_view name) const {
  const std::vector<std::string> all = values(name);
  return all.empty() ? std::nullopt : std::optional(all.back());
}

std::vector<std::string> ParsedArgs::values(std::string_view name) const {
  std::vector<std::string> all;
  for (const auto& [key, value] : options_) {
    if (key == name) all.push_back(value);
  }
  return all;
}

void ParsedArgs::at_most_one_of(std::initializer_list<std::string_view> names) const {
  std::vector<std::string_view> present;
  std::ranges::copy_if(names, std::back_inserter(present),
                       [this](std::string_view name) { return has(name); });
  if (present.size() > 1) {
    throw usage_error(
        formatted("options '--{}' and '--{}' cannot be used together", present[0], present[1]));
  }
}

std::string describe_options(std::span<const Option> options) {
  std::string out;
  for (const Option& option : options) {
    std::vector<std::string> forms;
    for (const std::string_view name : split(option.names, ',')) {
      forms.push_back(formatted("{}{}",
                                name.size() == 1   ? "-"
                                : option.negatable ? "--[no-]"
                                                   : "--",
                                name));
    }
    out += formatted("    {:24} {}\n", formatted("{} {}", join(forms, ", "), option.value),
                     option.help);
  }
  return out;
}

Error usage_error(const std::string& problem) {
  return {Code::usage, problem};
}

}  // namespace hashline::cli
