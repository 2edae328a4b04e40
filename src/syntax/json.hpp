#pragma once

#include "lexer.hpp"

namespace hashline::syntax {

/// Whether a file may hold comments and trailing commas.
enum class JsonDialect { strict, with_comments, unknown };

/// By the name of the file, or else by the look of its text.
JsonDialect json_dialect(std::string_view path, std::string_view text);

/// What is wrong with JSON whose brackets and quotes balance.
std::vector<Fault> json_faults(std::string_view text, const Lexed& lexed, JsonDialect dialect);

}  // namespace hashline::syntax
