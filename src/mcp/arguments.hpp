#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "hashline/text/error.hpp"
#include "rpc.hpp"

namespace hashline::mcp {

/// Whether `value` is what models put in for an argument that they do not mean to give.
bool is_blank(const Json& value);

/// An argument and its other names, with spaces between, as the tools built into clients have them.
struct Spelling {
  std::string_view key;
  std::string_view others;
};

inline constexpr Spelling kPathSpelling{"path",
                                        "file_path filePath absolute_path target_file file"};

/// Gives each argument of an object its own name. Throws where two names give two values.
void respell(Json& values, std::span<const Spelling> spellings);

/// The arguments of one tool call. A blank stands for a missing value, and numbers and flags may
/// come as strings, as models send them. Anything else that does not fit throws `bad_request`.
class ToolArguments {
 public:
  ToolArguments(Json values, const Json& schema);

  /// Respells the arguments, and refuses a key that neither the schema nor `spellings` has.
  void check_keys(std::span<const Spelling> spellings);
  Json& all() { return values_; }
  bool has(std::string_view key) const { return !given(key).is_null(); }

  /// It may be empty.
  std::string required_text(std::string_view key) const;
  /// A text, or a number as one.
  std::optional<std::string> text(std::string_view key) const;
  /// An array of texts, or one alone.
  std::vector<std::string> texts(std::string_view key) const;
  /// Nothing for 0, which models fill in as a blank.
  std::optional<std::size_t> count(std::string_view key) const;
  /// Likewise, and nothing for -1.
  std::optional<std::size_t> limit(std::string_view key) const;
  bool flag(std::string_view key) const;

  /// Each meaning has its names, with spaces between.
  template <typename Value>
  Value choice(std::string_view key,
               std::initializer_list<std::pair<std::string_view, Value>> meanings,
               Value otherwise) const {
    if (!has(key)) return otherwise;
    for (const auto& [names, meaning] : meanings) {
      if (is_one_of(key, names)) return meaning;
    }
    throw no_such_choice(key);
  }

 private:
  /// Null for a blank.
  const Json& given(std::string_view key) const;
  bool is_one_of(std::string_view key, std::string_view names) const;
  Error no_such_choice(std::string_view key) const;

  Json values_;
  const Json& properties_;
};

}  // namespace hashline::mcp
