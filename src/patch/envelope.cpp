#include "hashline/patch/envelope.hpp"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

#include "hashline/text/error.hpp"
#include "hashline/text/limits.hpp"
#include "hashline/text/quote.hpp"
#include "hashline/text/strings.hpp"
#include "json_fields.hpp"

namespace hashline {
namespace {

bool in_bare_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

class Scanner {
 public:
  explicit Scanner(std::string_view input) : input_(input), rest_(input) {}

  std::vector<Envelope> all() {
    std::vector<Envelope> envelopes;
    std::optional<Header> header;
    while (skip_space()) {
      if (rest_.starts_with("```")) {
        take_until(rest_, '\n');
      } else if (rest_.starts_with(kHeaderMark) && !header) {
        header = parse_header(take_until(rest_, '\n'));
      } else if (rest_.starts_with(',') && !envelopes.empty()) {
        rest_.remove_prefix(1);
      } else if (rest_.find_first_of("{[\"") == 0) {
        envelopes.push_back({std::exchange(header, std::nullopt), value()});
      } else {
        throw bad(
            formatted("expected a JSON request, found {}",
                      in_quotes(rest_.substr(0, std::min<std::size_t>(rest_.find('\n'), 40)))));
      }
    }
    if (header) throw bad("a header line is not followed by a request");
    return envelopes;
  }

 private:
  Error bad(const std::string& problem) const {
    const auto line = std::count(input_.begin(), input_.end() - rest_.size(), '\n') + 1;
    return {Code::bad_request,
            line == 1 ? problem : formatted("{} (line {} of the request)", problem, line)};
  }

  bool skip_space() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return !rest_.empty();
  }

  bool next_is(std::string_view choices) const {
    const std::size_t next = rest_.find_first_not_of(" \t\r\n");
    return next != rest_.npos && choices.find(rest_[next]) != choices.npos;
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_string() {
    std::size_t end = 1;
    while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2 : 1;
    if (end >= rest_.size()) throw bad("the request ends inside a string");
    return take(end + 1);
  }

  /// A JSON parser keeps the last of two equal keys, which would drop edits in silence.
  void note_key(std::string_view key) {
    // Escapes spell one key in many ways. The parser will refuse those that are broken.
    std::string plain(key);
    if (key.find('\\') != key.npos) {
      const Json decoded = Json::parse('"' + plain + '"', nullptr, /*allow_exceptions=*/false);
      if (decoded.is_string()) plain = decoded.get<std::string>();
    }
    lines_follow_ = plain == "new_lines" || plain == "content";
    if (!open_.back().keys.insert(std::move(plain)).second) {
      throw bad(formatted("key {} is given twice", in_quotes(key)));
    }
  }

  /// One string with line ends means the same as a list of lines, and is far smaller once parsed.
  /// A CR at the end of a line would join its LF, so such a line is left apart.
  void copy_lines(std::string_view line, std::string& json) {
    json += line;
    while (next_is(",") && !line.ends_with("\\r\"") && !line.ends_with("\\u000d\"") &&
           !line.ends_with("\\u000D\"")) {
      const std::size_t next = rest_.find_first_not_of(" \t\r\n", rest_.find(',') + 1);
      if (next == rest_.npos || rest_[next] != '"') return;
      take(next);
      line = take_string();
      json.pop_back();
      json.append("\\n").append(line.substr(1));
    }
  }

  void copy_token(std::string& json) {
    const char first = rest_.front();
    if (first == '"') {
      const std::string_view string = take_string();
      if (!open_.empty() && open_.back().holds_lines) return copy_lines(string, json);
      if (!open_.empty() && next_is(":")) note_key(string.substr(1, string.size() - 2));
      json += string;
    } else if (in_bare_word(first)) {
      const std::string_view word =
          take(std::ranges::find_if_not(rest_, in_bare_word) - rest_.begin());
      const std::string_view quote = next_is(":") ? "\"" : "";
      if (!quote.empty()) note_key(word);
      json.append(quote).append(word).append(quote);
    } else {
      take(1);
      if (first == '{' || first == '[') open_.push_back({first == '[' && lines_follow_});
      if (first == '{' || first == '[' || first == ',') count_value();
      if (first == '}' || first == ']') open_.pop_back();
      // Only a comma after a value is a trailing one: `[,]` must not pass for an empty list.
      const bool trailing = first == ',' && next_is("}]") && !trim(json).ends_with('[');
      json += trailing ? ' ' : first;
    }
  }

  void count_value() {
    lines_follow_ = false;
    if (++values_ > kMaxJsonValues) {
      throw Error(Code::too_large,
                  formatted("the request has more than {} JSON values", kMaxJsonValues));
    }
  }

  std::string value() {
    std::string json;
    do {
      if (rest_.empty()) throw bad("the request ends before its last bracket closes");
      copy_token(json);
      if (open_.size() > kMaxJsonDepth) {
        throw Error(Code::too_large,
                    formatted("the request nests deeper than {} levels", kMaxJsonDepth));
      }
    } while (!open_.empty());
    return json;
  }

  std::string_view input_;
  std::string_view rest_;
  struct Bracket {
    bool holds_lines = false;
    std::set<std::string> keys;
  };
  std::vector<Bracket> open_;
  /// Whether the last token was the key of an edit's new lines.
  bool lines_follow_ = false;
  std::size_t values_ = 0;
};

}  // namespace

std::vector<Envelope> open_envelopes(std::string_view input) {
  return Scanner(input).all();
}

}  // namespace hashline
