#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hashline/text/error.hpp"

namespace hashline::cli {

struct Option {
  /// `name`, `n,name` or `n`.
  std::string_view names;
  /// What its value is called; empty for a flag.
  std::string_view value;
  std::string_view help;
  /// Whether `--no-name` exists too, since git config may turn the flag on.
  bool negatable = false;
};

/// A command line, parsed. An option goes by its last name.
class ParsedArgs {
 public:
  /// Throws a usage error.
  ParsedArgs(std::span<const Option> options, std::span<const std::string> words);

  bool has(std::string_view name) const { return value(name).has_value(); }
  /// The last of `--name` and `--no-name`, or else `otherwise`.
  bool flag(std::string_view name, bool otherwise) const;
  /// The last one given.
  std::optional<std::string> value(std::string_view name) const;
  std::vector<std::string> values(std::string_view name) const;
  const std::vector<std::string>& operands() const { return operands_; }

  /// How many of them, at the end, stood after `--`.
  std::size_t operands_after_dashes() const { return after_dashes_; }

  /// Throws a usage error when more than one of these is given.
  void at_most_one_of(std::initializer_list<std::string_view> names) const;

 private:
  std::vector<std::pair<std::string, std::string>> options_;
  std::vector<std::string> operands_;
  std::size_t after_dashes_ = 0;
};

/// The options as `-h` lists them.
std::string describe_options(std::span<const Option> options);

Error usage_error(const std::string& problem);

}  // namespace hashline::cli
