#include "lexer.hpp"

#include <utility>

#include "lexers/lexers.hpp"

namespace hashline::syntax {
namespace {

constexpr std::pair<std::string_view, Lexer*> kLexers[] = {{"Bash", lex_bash},
                                                           {"C", lex_c},
                                                           {"C#", lex_csharp},
                                                           {"C++", lex_c},
                                                           {"CSS", lex_css},
                                                           {"Go", lex_go},
                                                           {"JSON", lex_json},
                                                           {"Java", lex_java},
                                                           {"JavaScript", lex_jsx},
                                                           {"Kotlin", lex_kotlin},
                                                           {"Lua", lex_lua},
                                                           {"PHP", lex_php},
                                                           {"Python", lex_python},
                                                           {"Ruby", lex_ruby},
                                                           {"Rust", lex_rust},
                                                           {"Swift", lex_swift},
                                                           {"TOML", lex_toml},
                                                           {"TSX", lex_jsx},
                                                           {"TypeScript", lex_typescript},
                                                           {"YAML", lex_yaml}};

}  // namespace

std::optional<Lexed> lex(const Language& language, std::string_view text) try {
  for (const auto& [name, lexer] : kLexers) {
    if (name == language_name(language)) return lexer(text);
  }
  return std::nullopt;
} catch (const CannotTell&) {
  return std::nullopt;
}

}  // namespace hashline::syntax
