#include "c_statements.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "c_line_break.hpp"
#include "c_prefixes.hpp"
#include "hashline/text/strings.hpp"
#include "words.hpp"

namespace hashline::syntax {
namespace {

using Meaning = LineBreak::Meaning;

class Reader {
 public:
  Reader(const Lines& lines, const Layout& layout)
      : lines_(lines), layout_(layout), code_(layout.code()) {}

  CStatements read() && {
    waiting_.push_back({{0, code_.size()}});
    for (; !waiting_.empty(); waiting_.pop_front()) {
      body_ = waiting_.front();
      follows_unclear_ = false;
      for (std::size_t at = next(body_.bytes.begin); at < limit(); at = next(at)) {
        at = std::max(statement(at, 0), at + 1);
      }
    }
    // After a closer too few or too many, each block around the place takes its neighbour's.
    std::ranges::sort(misplaced_);
    for (CStatement& each : found_.all) {
      const auto closer = std::ranges::lower_bound(misplaced_, each.top);
      each.is_doubtful |= layout_.has_faults() && closer != misplaced_.end() && *closer < each.end;
    }
    return std::move(found_);
  }

 private:
  enum class Braces { kHoldStatements, kMayHoldValues };

  struct Body {
    ByteRange bytes;
    Scope scope;
  };

  /// What a plain statement has shown so far.
  struct Progress {
    std::size_t index = 0;
    /// Where its code starts, after its attributes.
    std::size_t head = 0;
    /// Where it ends if it is a lone macro.
    std::size_t macro_end = 0;
    bool has_parameters = false;
    bool has_value = false;
    bool has_type_keyword = false;
    /// Whether it has the colon that starts a constructor's initializers.
    bool has_initializers = false;
  };

  std::size_t limit() const { return body_.bytes.end; }
  std::size_t next(std::size_t at) const { return std::min(layout_.code_from(at), limit()); }
  char byte(std::size_t at) const { return at < limit() ? code_[at] : '\0'; }
  std::string_view word(std::size_t at) const { return word_from(code_.substr(0, limit()), at); }
  std::size_t after_word(std::size_t at) const { return next(at + word(at).size()); }
  std::size_t line(std::size_t at) const { return lines_.line_at(at); }
  std::size_t margin(std::size_t at) const { return margin_of(lines_, line(at)); }
  bool is_parted(std::size_t end, std::size_t at) const {
    return code_.substr(end, at - end).find('\n') != code_.npos;
  }
  bool starts_line(std::size_t at) const { return is_parted(layout_.code_until(at), at); }

  std::size_t start(std::size_t top, std::size_t head) {
    found_.all.push_back(
        {top, head, head + 1, body_.scope.is_function, std::exchange(follows_unclear_, false)});
    const std::size_t index = found_.all.size() - 1;
    for (std::size_t at = top; at < head; at = layout_.next_outer_line(at)) name(index, at);
    name(index, head);
    return index;
  }
  void name(std::size_t index, std::size_t at) { found_.named_by.try_emplace(line(at), index); }
  void doubt(std::size_t index) { found_.all[index].is_doubtful = true; }

  std::size_t finish(std::size_t index, std::size_t end) {
    CStatement& ended = found_.all[index];
    ended.end = end;
    const std::size_t following = next(end);
    if (following == limit() || code_[end - 1] == '}') return end;
    // Both hold for the parameters of an old-style definition.
    const bool lacks_body = byte(following) == '{' && !body_.scope.is_function;
    const bool looks_unfinished = margin(end - 1) > margin(ended.head) &&
                                  is_parted(end, following) && margin(following) >= margin(end - 1);
    ended.is_doubtful |= lacks_body || looks_unfinished;
    return end;
  }

  /// Past the brackets at `at`. The braces inside them, as of a lambda, are read later.
  std::size_t brackets(std::size_t index, std::size_t at) {
    const std::optional<std::size_t> closer = layout_.closer_of(at);
    if (!closer || *closer >= limit()) {
      doubt(index);
      return at + 1;
    }
    const std::string_view upto = code_.substr(0, *closer);
    for (std::size_t brace = upto.find('{', at); brace != upto.npos;
         brace = upto.find('{', brace)) {
      const std::size_t end = layout_.closer_of(brace).value_or(brace);
      read_later({{brace + 1, end}, {.is_function = true}}, Braces::kMayHoldValues);
      brace = end + 1;
    }
    return *closer + 1;
  }

  void read_later(const Body& body, Braces braces) {
    const auto [begin, end] = body.bytes;
    if (end <= begin) return;
    const std::string_view first = word_from(code_, layout_.code_from(begin));
    if (Words("if for while switch try").has(first)) braces = Braces::kHoldStatements;
    // Values have no semicolon between them, but one of them may be a lambda.
    std::vector<ByteRange> inner;
    for (std::size_t at = begin; braces == Braces::kMayHoldValues && at < end; ++at) {
      if (code_[at] == ';') braces = Braces::kHoldStatements;
      if (code_[at] != '{') continue;
      inner.push_back({at + 1, layout_.closer_of(at).value_or(at)});
      at = inner.back().end;
    }
    if (braces == Braces::kHoldStatements) return waiting_.push_back(body);
    if (++depth_ < kMaxNesting) {
      for (const ByteRange& each : inner) read_later({each, {.is_function = true}}, braces);
    }
    --depth_;
  }

  /// Past the braces at `at`, whose closer must line up with the statement, with their opener
  /// or, in a file whose brackets balance, with what they hold.
  std::size_t braces(std::size_t index, std::size_t at, const Scope& scope, Braces kind) {
    const std::optional<std::size_t> closer = layout_.closer_of(at);
    if (!closer || *closer >= limit()) {
      doubt(index);
      return at + 1;
    }
    read_later({{at + 1, *closer}, scope}, kind);
    const std::size_t first = next(at + 1);
    const bool lines_up_inside = !layout_.has_faults() && first < *closer &&
                                 margin(first) > margin(at) && margin(*closer) == margin(first);
    // Where a namespace is not indented, nothing shows that it took another's closer.
    if (layout_.has_faults() && !scope.is_function && margin(first) <= margin(at)) doubt(index);
    if (starts_line(*closer) && !lines_up_inside && margin(*closer) != margin(at) &&
        margin(*closer) != margin(found_.all[index].head)) {
      misplaced_.push_back(*closer);
      doubt(index);
    }
    return *closer + 1;
  }

  /// Past the statement at `at` that is the body of the one at `index`.
  std::size_t body_of(std::size_t index, std::size_t at, std::size_t depth) {
    if (byte(at) == '{') {
      name(index, at);
      return braces(index, at, {.is_function = true}, Braces::kHoldStatements);
    }
    if (at >= limit() || depth >= kMaxNesting) {
      doubt(index);
      return layout_.code_until(at);
    }
    const std::size_t first = found_.all.size();
    const std::size_t end = statement(at, depth + 1);
    const bool is_set_in = !starts_line(at) || margin(at) > margin(found_.all[index].head) ||
                           Words("if for while do switch").has(word(at));
    const bool is_clear =
        first < found_.all.size() ? !found_.all[first].is_doubtful : byte(at) == ';';
    if (!is_set_in || !is_clear) doubt(index);
    return end;
  }

  /// Past the keyword at `at`, its condition and its body.
  std::size_t clause(std::size_t index, std::size_t at, std::size_t depth) {
    const bool has_condition = !Words("else do try __try __finally").has(word(at));
    at = after_word(at);
    if (has_condition) {
      // `if constexpr`, or a macro such as `if UNLIKELY(a)`.
      at = after_word(at);
      if (byte(at) == '(') at = next(brackets(index, at));
    }
    return body_of(index, next(after_attributes(layout_, at)), depth);
  }

  /// Past an `if` or a `try` with all its clauses. Each `else` takes the rest of its chain.
  std::size_t chain(std::size_t index, std::size_t at, std::size_t depth) {
    const Words followers = word(at) == "if" ? "else" : "catch __except __finally";
    std::vector<std::size_t> links{index};
    std::size_t end = clause(index, at, depth);
    for (bool open = true; open && followers.has(word(at = next(end)));) {
      const std::size_t link = start(at, at);
      const bool is_else = word(at) == "else";
      open = !is_else || word(after_word(at)) == "if";
      links.push_back(link);
      if (is_else && open) {
        at = after_word(at);
        if (starts_line(at)) links.push_back(start(at, at));
      }
      end = clause(links.back(), at, depth);
      if (is_else) continue;
      finish(link, end);
      if (found_.all[link].is_doubtful) doubt(index);
      links.pop_back();
    }
    for (bool doubtful = false; !links.empty(); links.pop_back()) {
      finish(links.back(), end);
      doubtful = found_.all[links.back()].is_doubtful |= doubtful;
    }
    return end;
  }

  std::size_t statement(std::size_t top, std::size_t depth) {
    if (const std::size_t end = after_label(layout_, top); end > top) {
      follows_unclear_ = false;
      return end;
    }
    if (Bytes(";})]").has(byte(top))) return top + 1;
    const std::size_t at = std::min(after_attributes(layout_, top), limit() - 1);
    const std::size_t index = start(top, at);
    const std::string_view first = word(at);
    if (Words("if try __try").has(first)) return chain(index, at, depth);
    if (Words("for while switch else catch").has(first)) {
      // An `#else` or a macro has parted such a clause from its statement.
      if (first == "else" || first == "catch") doubt(index);
      return finish(index, clause(index, at, depth));
    }
    if (byte(at) == '{') {
      if (!body_.scope.is_function) doubt(index);
      return finish(index, body_of(index, at, depth));
    }
    if (first != "do") return finish(index, plain({.index = index, .head = at}, depth));

    std::size_t end = clause(index, at, depth);
    const std::size_t tail = next(end);
    if (word(tail) != "while" || byte(after_word(tail)) != '(') doubt(index);
    if (word(tail) == "while") end = brackets(index, after_word(tail));
    return finish(index, byte(next(end)) == ';' ? next(end) + 1 : end);
  }

  /// Whether the statement goes on after the braces that start at `opener` and end at `end`.
  bool outlasts_braces(const Progress& progress, std::size_t opener, std::size_t end) const {
    const std::size_t at = next(end);
    const bool same_line = !is_parted(end, at);
    if (at >= limit() || code_.substr(at).starts_with("::")) return false;
    if (Bytes(";,.<>=?:|/").has(byte(at)) || (same_line && Bytes("([+-*&").has(byte(at))))
      return true;
    if (progress.has_value) return true;
    if (progress.has_type_keyword && (same_line || !progress.has_parameters)) return true;
    if (byte(at) == '{' && progress.has_initializers) {
      return !Bytes(")}").has(code_[layout_.code_until(opener) - 1]);
    }
    return false;
  }

  /// Past the braces at `at` in a statement without a keyword of its own.
  std::size_t braces_in(const Progress& progress, std::size_t at) {
    const std::string_view header =
        code_.substr(progress.head, std::min(at - progress.head, kLongestHeader));
    const std::size_t before = layout_.code_until(at);
    const bool is_member_value = progress.has_initializers && !Bytes(")}").has(code_[before - 1]);
    if (starts_line(at) || (!progress.has_value && !is_member_value)) name(progress.index, at);

    const bool is_namespace =
        header.find("namespace") != header.npos || header.starts_with("extern");
    const bool is_call = code_[before - 1] == ')' && !progress.has_value;
    const bool declares = !progress.has_parameters && !progress.has_value &&
                          (progress.has_type_keyword ? !is_call : is_namespace);
    const bool holds_statements =
        declares ? header.find("enum") == header.npos
                 : progress.has_parameters && !progress.has_value && !is_member_value;
    return braces(progress.index, at, {.is_function = !declares, .header = declares ? header : ""},
                  holds_statements ? Braces::kHoldStatements : Braces::kMayHoldValues);
  }

  /// Past the token at `at`, which is no brace.
  std::size_t token(Progress& progress, std::size_t at) {
    const std::string_view here = word(at);
    if (here == "operator") {
      // Its symbol is neither an assignment nor a bracket.
      const std::size_t symbol = after_word(at);
      return std::min(code_.find_first_of("(;{", symbol + 1), limit());
    }
    if (!here.empty()) {
      progress.has_type_keyword |= Words("struct class union enum").has(here);
      progress.has_value |= at == progress.head && Words("return co_return throw").has(here);
      const std::size_t end = at + here.size();
      if (at == progress.head && !is_c_keyword(here)) progress.macro_end = end;
      const bool is_template = byte(end) == '<' && !body_.scope.is_function && !progress.has_value;
      return is_template ? after_angles(layout_, end) : end;
    }
    if (byte(at) == '(' || byte(at) == '[') {
      const std::size_t before = layout_.code_until(at);
      const std::size_t end = brackets(progress.index, at);
      if (byte(at) == '[') return end;
      const std::string_view callee = word_until(code_, before);
      if (before == progress.macro_end && !callee.empty()) progress.macro_end = end;
      const bool is_attribute =
          is_capitals(callee) || Words("__attribute__ __declspec alignas decltype").has(callee);
      progress.has_parameters |= !is_attribute;
      return end;
    }
    if (code_.substr(at).starts_with("::")) return at + 2;
    progress.has_value |= byte(at) == '=';
    progress.has_initializers |= byte(at) == ':' && progress.has_parameters;
    return at + 1;
  }

  /// Past a statement without a keyword of its own.
  std::size_t plain(Progress progress, std::size_t depth) {
    const std::size_t index = progress.index;
    const bool has_attributes = found_.all[index].top < progress.head;
    for (std::size_t at = progress.head;;) {
      if (byte(at) == ';') return at + 1;
      const bool is_brace = byte(at) == '{';
      std::size_t end = is_brace ? braces_in(progress, at) : token(progress, at);
      if (is_brace && (end == at + 1 || !outlasts_braces(progress, at, end))) {
        // Macros also stand for `if` and `try`, and a function may have handlers.
        const std::string following = to_lower(word(next(end)));
        const bool tries = to_lower(word(progress.head)).ends_with("try");
        if (following != "catch" && !(tries && following.find("catch") != following.npos)) {
          if (following == "else" && depth == 0) doubt(index);
          return end;
        }
      }
      end = layout_.code_until(end);
      at = next(end);
      const bool is_macro = end == progress.macro_end;
      if (at >= limit()) {
        if (!is_macro) doubt(index);
        found_.all[index].is_bare_macro = is_macro;
        return end;
      }
      if (!is_parted(end, at)) continue;

      const LineBreak gap{.before = code_.substr(progress.head, end - progress.head),
                          .after = code_.substr(at, limit() - at),
                          .has_gap = line(at) > line(end - 1) + 1,
                          .has_blank = trim(lines_.text(line(end - 1) + 1)).empty(),
                          .is_deeper = margin(at) > margin(progress.head),
                          .follows_macro = is_macro};
      Meaning meaning = gap.meaning(body_.scope);
      if (has_attributes && !gap.has_gap && !progress.has_parameters) {
        // A macro below an attribute cannot stand alone, so it is one more.
        if (is_macro && meaning == Meaning::kMayDecorate) found_.all[index].head = at;
        meaning = Meaning::kContinues;
      }
      if (meaning == Meaning::kHeads) return body_of(index, at, depth);
      if (meaning == Meaning::kContinues) {
        // A type or a value has lost its semicolon.
        if (is_brace && !gap.is_deeper && is_name_byte(byte(at)) && byte(after_word(at)) != ';')
          doubt(index);
        if (!body_.scope.is_function && !progress.has_parameters && !progress.has_value)
          name(index, at);
        continue;
      }
      if (meaning != Meaning::kEnds) doubt(index);
      follows_unclear_ = meaning == Meaning::kUnclear;
      found_.all[index].is_bare_macro = is_macro && !follows_unclear_;
      return end;
    }
  }

  static constexpr std::size_t kMaxNesting = 200;
  static constexpr std::size_t kLongestHeader = 1024;

  const Lines& lines_;
  const Layout& layout_;
  const std::string_view code_;
  CStatements found_;
  std::deque<Body> waiting_;
  Body body_;
  /// Whether the next statement may be the rest of the last.
  bool follows_unclear_ = false;
  std::size_t depth_ = 0;
  /// The closers that are out of line.
  std::vector<std::size_t> misplaced_;
};

}  // namespace

CStatements c_statements(const Lines& lines, const Layout& layout) {
  return Reader(lines, layout).read();
}

}  // namespace hashline::syntax
