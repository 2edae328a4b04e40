#include "json.hpp"

#include <algorithm>

#include "hashline/text/format.hpp"
#include "hashline/text/lines.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

constexpr std::size_t kMaxFaults = 10'000;

constexpr Words kStrictNames =
    "package.json package-lock.json npm-shrinkwrap.json composer.json bower.json";

/// Parts of the paths of files whose readers take comments and trailing commas.
constexpr std::string_view kLenientPaths =
    ".jsonc tsconfig jsconfig /.vscode/ /.zed/ /.config/zed/ /code/user/ devcontainer .eslintrc "
    ".babelrc babel.config. .oxlintrc .oxfmtrc .jshintrc .swcrc .markdownlint /deno.json "
    "/biome.json /turbo.json /nx.json /project.json /angular.json /rush.json /config/rush/ "
    "/tslint.json /typedoc.json /tsdoc.json api-extractor cspell /wrangler.json renovate "
    "/pyrightconfig.json /opencode.json /dprint.json /appsettings /launchsettings.json "
    "/global.json /omnisharp.json language-configuration -color-theme. -icon-theme. "
    "/keybindings.json /launch.json /tasks.json";

bool is_number(std::string_view word) {
  const auto pass = [&](std::string_view bytes, std::size_t most) {
    const std::size_t count = std::min({word.find_first_not_of(bytes), word.size(), most});
    word.remove_prefix(count);
    return count > 0;
  };
  const auto digits = [&] { return pass("0123456789", word.size()); };
  pass("-", 1);
  if (!pass("0", 1) && !digits()) return false;
  if (pass(".", 1) && !digits()) return false;
  if (!pass("eE", 1)) return word.empty();
  pass("+-", 1);
  return digits() && word.empty();
}

// nlohmann's parser stops at the first error, and rejects valid texts: 1e999, or "\ud800".
class Validator {
 public:
  Validator(std::string_view text, JsonDialect dialect) : text_(text), dialect_(dialect) {}

  std::vector<Fault> run(const std::vector<Literal>& literals) && {
    has_comments_ = std::ranges::count(literals, Literal::Kind::comment, &Literal::kind) > 0;
    static constexpr Bytes kEndsWord = " \t\r\n,:[]{}\"'/";
    auto literal = literals.begin();
    std::size_t at = text_.starts_with(kUtf8Bom) ? kUtf8Bom.size() : 0;
    while ((at = text_.find_first_not_of(" \t\r\n", at)) != text_.npos &&
           faults_.size() < kMaxFaults) {
      std::size_t end = std::max(kEndsWord.next_in(text_, at), at + 1);
      const bool is_literal = literal != literals.end() && literal->begin == at;
      if (is_literal) end = literal->end;
      if (is_literal && (literal++)->kind == Literal::Kind::comment) {
        extension(at, "JSON has no comments");
      } else {
        token(at, text_.substr(at, end - at));
      }
      at = end;
    }
    return std::move(faults_);
  }

 private:
  enum class Expected { value, key, colon, comma };

  void complain(std::size_t at, std::string cause) {
    faults_.push_back({Fault::Kind::rule, at, std::move(cause)});
  }

  void suspect(std::size_t at, std::string cause) {
    faults_.push_back({Fault::Kind::suspect, at, std::move(cause)});
  }

  /// A comment is written on purpose, so it hints at a reader that takes it.
  void extension(std::size_t at, const char* cause) {
    if (dialect_ == JsonDialect::with_comments) return;
    dialect_ == JsonDialect::unknown&& has_comments_ ? suspect(at, cause) : complain(at, cause);
  }

  Expected next_member() const { return open_.ends_with('{') ? Expected::key : Expected::value; }

  void token(std::size_t at, std::string_view token) {
    if (token == "," || token == ":") {
      const bool fits = token == "," ? expected_ == Expected::comma && !open_.empty()
                                     : expected_ == Expected::colon;
      if (!fits) complain(at, formatted("'{}' is out of place", token));
      expected_ = token == "," ? next_member() : Expected::value;
    } else if (token == "]" || token == "}") {
      close(at);
    } else {
      value(at, token);
    }
    previous_ = at;
  }

  void close(std::size_t at) {
    if (text_[previous_] == ',') {
      extension(previous_, "JSON allows no comma after the last member");
    } else if (expected_ == Expected::colon || text_[previous_] == ':') {
      complain(previous_, formatted("a value is missing before '{}'", text_[at]));
    }
    if (!open_.empty()) open_.pop_back();
    expected_ = Expected::comma;
  }

  void value(std::size_t at, std::string_view token) {
    if (expected_ == Expected::comma) {
      if (!open_.empty()) {
        complain(previous_, "a comma is missing after this value");
      } else if (dialect_ == JsonDialect::unknown && text_[at - 1] == '\n' && token == "{") {
        // A log holds one value on each line.
        suspect(at, "a second value follows the first");
      } else {
        complain(at, "text follows the end of the value");
      }
      expected_ = next_member();
    } else if (expected_ == Expected::colon) {
      complain(previous_, "a colon is missing after this key");
      expected_ = Expected::value;
    }
    if (token.starts_with('"')) {
      string(at, token);
    } else if (expected_ == Expected::key || token.starts_with('\'')) {
      complain(at, formatted("{} is not in double quotes", in_quotes(token)));
    } else if (dialect_ != JsonDialect::strict && Words("NaN Infinity -Infinity").has(token)) {
      // Python writes and reads them.
      suspect(at, formatted("{} is no JSON value", in_quotes(token)));
    } else if (!is_number(token) && !Words("{ [ true false null").has(token)) {
      complain(at, formatted("{} is no JSON value", in_quotes(token)));
    }
    expected_ = expected_ == Expected::key ? Expected::colon : Expected::comma;
    if (token == "{" || token == "[") {
      open_ += token;
      expected_ = next_member();
    }
  }

  void string(std::size_t at, std::string_view token) {
    for (std::size_t index = 0; index < token.size(); ++index) {
      if (static_cast<unsigned char>(token[index]) < ' ') {
        return complain(at, "a string holds a tab or another control character without an escape");
      }
      if (token[index] != '\\') continue;
      const std::string_view escape = token.substr(index++, 6);
      const bool is_valid = escape.starts_with("\\u")
                                ? escape.size() == 6 && parse_number(escape.substr(2), 16)
                                : escape.find_first_of("\"\\/bfnrt", 1) == 1;
      if (!is_valid) {
        return complain(at, formatted("{} is no JSON escape", in_quotes(escape.substr(0, 2))));
      }
    }
  }

  std::string_view text_;
  JsonDialect dialect_;
  bool has_comments_ = false;
  /// The brackets that are open.
  std::string open_;
  Expected expected_ = Expected::value;
  /// Where the last token starts.
  std::size_t previous_ = 0;
  std::vector<Fault> faults_;
};

}  // namespace

JsonDialect json_dialect(std::string_view path, std::string_view text) {
  const std::string lower = '/' + to_lower(path);
  const std::string_view name = std::string_view(lower).substr(lower.rfind('/') + 1);
  if (kStrictNames.has(name) || name.ends_with(".ipynb")) return JsonDialect::strict;
  const auto is_in_path = [&](std::string_view part) { return lower.find(part) != lower.npos; };
  return std::ranges::any_of(split(kLenientPaths, ' '), is_in_path) ||
                 text.find("\"compilerOptions\"") != text.npos
             ? JsonDialect::with_comments
             : JsonDialect::unknown;
}

std::vector<Fault> json_faults(std::string_view text, const Lexed& lexed, JsonDialect dialect) {
  return Validator(text, dialect).run(lexed.literals);
}

}  // namespace hashline::syntax
