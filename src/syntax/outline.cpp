#include "hashline/syntax/outline.hpp"

#include <algorithm>

#include "construct.hpp"
#include "hashline/syntax/block.hpp"

namespace hashline {
namespace {

using syntax::Node;
using syntax::Source;

std::optional<Node> first_field(const Node& node, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (std::optional<Node> child = node.field(name)) return child;
  }
  return std::nullopt;
}

bool spans_lines(const Source& source, const Node& node) {
  return source.last_line(node.end()) > node.first_line() &&
         source.last_line(source.code_until(node.end())) > node.first_line();
}

bool is_function(const Node& node) {
  constexpr syntax::Words kFunctions =
      "arrow_function function_expression generator_function function_definition func_literal "
      "function_declarator lambda lambda_literal class";
  return node.is_named() && kFunctions.has(node.kind());
}

/// The title of a call such as `describe("title", () => {` or `it "title" do`.
std::optional<Node> title_of_call(const Node& call) {
  const std::optional<Node> arguments = call.field("arguments");
  const std::optional<Node> title = arguments ? arguments->named_child(0) : std::nullopt;
  if (!title) return std::nullopt;
  if (call.field("block")) return call.field("receiver") ? std::nullopt : title;
  const std::optional<Node> callback = arguments->named_child(1);
  return title->kind_mentions("string") && callback && is_function(*callback) ? title
                                                                              : std::nullopt;
}

std::optional<Node> value_of(const Node& binding) {
  std::optional<Node> value = first_field(binding, {"value", "right", "declarator"});
  if (!value && binding.kind() != "export_statement") value = binding.named_child(1);
  while (
      value &&
      syntax::Words("expression_list pointer_declarator reference_declarator").has(value->kind())) {
    value = value->named_child(ts_node_named_child_count(value->raw()) - 1);
  }
  return value;
}

bool is_in_c_function(const Source& source, const Node& node) {
  const syntax::CStatement* statement = source.survey.statements.named_on(node.first_line());
  return statement != nullptr && statement->is_in_function;
}

bool is_definition(const Source& source, syntax::Path path, std::size_t depth) {
  const Node& node = path.back();
  const Language& language = source.language;
  if (!node.is_named()) return false;
  // Below a macro, the C grammars may read `if (a) {` as a function.
  if (node.kind() == "function_definition" && is_in_c_function(source, node)) return false;
  if (language.definitions.has(node.kind())) return true;
  if (language.containers.has(node.kind())) return spans_lines(source, node);
  if (!language.bindings.has(node.kind())) return false;
  if (node.kind().starts_with("call")) return title_of_call(node).has_value();
  // In a C++ function, `Lock lock(mutex);` only looks like a prototype.
  if (node.kind() == "declaration" && parent_in(path).kind() == "compound_statement") return false;
  const std::optional<Node> value = value_of(node);
  return value && (is_function(*value) || (depth == 0 && spans_lines(source, *value)));
}

/// The name, or for what has none, such as a CSS rule, the header.
std::string label_of(const Source& source, const Node& node, std::size_t head) {
  constexpr std::size_t kLongestName = 80;
  std::optional<Node> name = name_of(node);
  if (node.kind().starts_with("call")) name = title_of_call(node);
  if (!name) name = first_field(node, {"key", "left", "property", "heading_content"});

  std::string_view text = name ? source.text(*name) : source.unmasked.substr(head);
  text = text.substr(0, kLongestName + 1);
  text = text.substr(0, text.find_first_of(name ? "\r\n" : "\r\n{"));
  if (text.size() > kLongestName) {
    const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (text.size() > 1 && continues_character(text.back())) text.remove_suffix(1);
    text.remove_suffix(1);
  }
  text = text.substr(0, text.find_last_not_of(name ? " \t" : " \t=([") + 1);
  return std::string(text.substr(std::min(text.find_first_not_of(" \t"), text.size())));
}

class Outliner {
 public:
  Outliner(const SyntaxTree& tree, const Lines& lines)
      : tree_(tree), lines_(lines), source_(tree, lines) {
    if (source_.language.has_macros && source_.survey.layout)
      literals_ = source_.survey.layout->literals();
  }

  std::vector<Definition> run() && {
    walk(source_.root, {}, [&](syntax::Path path) {
      if (path.size() == 1) return syntax::Step::kEnter;
      if (path.size() > syntax::kMaxDepth || path.back().is_leaf()) return syntax::Step::kSkip;
      try {
        visit(path);
      } catch (const syntax::NestedTooDeeply&) {
        return syntax::Step::kSkip;
      }
      return syntax::Step::kEnter;
    });
    add_macros_before(source_.size());
    return std::move(definitions_);
  }

 private:
  void visit(syntax::Path path) {
    const Node& node = path.back();
    add_macros_before(node.begin());
    if (!is_definition(source_, path, depth_at(node.first_line()))) return;
    const std::size_t head = head_of(node);
    add_macros_before(head);
    if (head < source_.size())
      add(label_of(source_, node, head), lines_.line_at(head), source_.last_line(node.end()));
  }

  /// Those that take arguments or span lines. The grammars miss many of them.
  void add_macros_before(std::size_t position) {
    for (; !literals_.empty() && literals_.front().begin < position;
         literals_ = literals_.subspan(1)) {
      const auto [kind, begin, end] = literals_.front();
      const std::size_t keyword = source_.skip(begin, "# \t");
      if (kind != syntax::Literal::Kind::directive || source_.word_at(keyword) != "define")
        continue;
      const std::size_t start =
          source_.skip(keyword + source_.word_at(keyword).size(), syntax::kBlanks);
      const std::string_view name = source_.word_at(start);
      const std::size_t line = lines_.line_at(begin);
      if (source_.at(start + name.size()) == '(' || lines_.text(line).ends_with('\\')) {
        add(std::string(name), line, source_.last_line(end));
      }
    }
  }

  /// Where its extent is doubtful, `likely_last` only tells which definitions to show inside it.
  void add(std::string name, std::size_t line, std::size_t likely_last) {
    if (!definitions_.empty() && line <= definitions_.back().lines.begin) return;
    const std::optional<LineSpan> span = lines_named_by(line);
    const bool is_measured = span && span->begin == line;
    definitions_.push_back({std::move(name), is_measured ? *span : LineSpan{line, line + 1},
                            depth_at(line), is_measured});
    enclosing_ends_.push_back(is_measured ? span->end : likely_last + 1);
  }

  std::size_t depth_at(std::size_t line) {
    while (!enclosing_ends_.empty() && enclosing_ends_.back() <= line) enclosing_ends_.pop_back();
    return enclosing_ends_.size();
  }

  /// The block that `line` names, or the range that is offered in its place.
  std::optional<LineSpan> lines_named_by(std::size_t line) const {
    const auto found = find_block(tree_, lines_, line);
    const Block* block = std::get_if<Block>(&found);
    return block != nullptr ? block->replaced : std::get<NoBlock>(found).range;
  }

  /// Where the definition `node` starts. The grammar may have joined it to what stands above, or
  /// parted it from a macro, so the line of its name has the last word.
  std::size_t head_of(const Node& node) const {
    const std::size_t head = source_.after_attributes(source_.skip(node.begin(), syntax::kBlanks));
    const std::optional<Node> name = name_of(node);
    if (!name || name->begin() < head || name->begin() >= source_.size()) return head;
    const std::size_t line = name->first_line();
    if (line == lines_.line_at(head) && !source_.language.has_macros) return head;
    const std::optional<LineSpan> named = lines_named_by(line);
    if (named && named->begin < line) return source_.text_start(named->begin);
    // The name of `typedef struct { ... } name;` is on its last line.
    const std::optional<LineSpan> whole = lines_named_by(lines_.line_at(head));
    return whole && whole->contains(line) ? head : source_.text_start(line);
  }

  const SyntaxTree& tree_;
  const Lines& lines_;
  const Source source_;
  /// Those of a C file that are yet to be looked at.
  std::span<const syntax::Literal> literals_;
  std::vector<Definition> definitions_;
  std::vector<std::size_t> enclosing_ends_;
};

}  // namespace

std::vector<Definition> outline(const SyntaxTree& tree, const Lines& lines) {
  return Outliner(tree, lines).run();
}

}  // namespace hashline
