#pragma once

#include "scanner.hpp"

// One function for each language. All throw `CannotTell`.

namespace hashline::syntax {

using Lexer = Lexed(std::string_view text);

Lexer lex_bash, lex_c, lex_csharp, lex_css, lex_go, lex_java, lex_json, lex_jsx, lex_kotlin,
    lex_lua, lex_php, lex_python, lex_ruby, lex_rust, lex_swift, lex_toml, lex_typescript, lex_yaml;

}  // namespace hashline::syntax
