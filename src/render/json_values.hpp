#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "hashline/workspace/results.hpp"

// What several JSON documents share.

namespace hashline {

using JsonValue = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
std::string dumped(const JsonValue& value);
/// Likewise, with a final newline. It takes the values of `excerpt_value` too.
std::string document(const JsonValue& value);
/// The start of an object that is not empty, up to the value of one more key.
std::string opened(const JsonValue& object, std::string_view key);

/// `path`, `header`, `tag`, `blob`, `line_count` and `lines`.
JsonValue excerpt_value(const Excerpt& excerpt);

/// `ok`, `code`, `message` and `hint`.
JsonValue error_value(const Error& error);

/// Adds `staged`, `commit`, `commits` and `notes`, and a failure's keys.
void add_commit_result(JsonValue& value, const CommitResult& commit_result);

}  // namespace hashline
