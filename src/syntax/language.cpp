#include <algorithm>
#include <string>

#include "hashline/text/strings.hpp"
#include "language_row.hpp"

extern "C" {
using Grammar = const TSLanguage*();
Grammar tree_sitter_bash, tree_sitter_c, tree_sitter_c_sharp, tree_sitter_cpp, tree_sitter_css,
    tree_sitter_go, tree_sitter_html, tree_sitter_java, tree_sitter_javascript, tree_sitter_json,
    tree_sitter_kotlin, tree_sitter_lua, tree_sitter_markdown, tree_sitter_php, tree_sitter_python,
    tree_sitter_ruby, tree_sitter_rust, tree_sitter_swift, tree_sitter_toml, tree_sitter_tsx,
    tree_sitter_typescript, tree_sitter_yaml;
}

namespace hashline {
namespace {

constexpr Language ecmascript(std::string_view name, syntax::Words files, Grammar* grammar) {
  return {.name = name,
          .files = files,
          .grammar = grammar,
          .doc_marks = "/**",
          .lists =
              "sequence_expression union_type intersection_type jsx_opening_element "
              "jsx_closing_element jsx_text",
          .bodies = "statement_block class_body switch_body interface_body enum_body",
          .arms = "switch_case switch_default",
          .attributes = "decorator",
          .definitions =
              "function_declaration generator_function_declaration function_signature "
              "class_declaration abstract_class_declaration method_definition "
              "abstract_method_signature method_signature interface_declaration "
              "type_alias_declaration enum_declaration internal_module module",
          .bindings =
              "variable_declarator field_definition public_field_definition pair "
              "assignment_expression export_statement call_expression"};
}

constexpr Language c_family(std::string_view name, syntax::Words files, Grammar* grammar) {
  return {.name = name,
          .files = files,
          .grammar = grammar,
          .has_macros = true,
          .starts_with_dot = true,
          .doc_marks = "/** /*! /// //!",
          .lists = "comma_expression concatenated_string preproc_arg",
          .bodies =
              "compound_statement field_declaration_list enumerator_list "
              "declaration_list",
          .arms =
              "case_statement labeled_statement preproc_if preproc_ifdef preproc_else "
              "preproc_elif preproc_elifdef",
          .attributes =
              "attribute_declaration attribute_specifier template "
              "template_parameter_list requires_clause",
          .definitions =
              "function_definition type_definition namespace_definition "
              "concept_definition alias_declaration",
          .containers = "struct_specifier union_specifier enum_specifier class_specifier",
          .bindings = "init_declarator declaration field_declaration"};
}

constexpr Language kLanguages[] = {
    ecmascript("TypeScript", ".ts .mts .cts", tree_sitter_typescript),
    ecmascript("TSX", ".tsx", tree_sitter_tsx),
    ecmascript("JavaScript", ".js .jsx .mjs .cjs", tree_sitter_javascript),
    {.name = "Python",
     .files = ".py .pyw .pyi",
     .grammar = tree_sitter_python,
     .nesting = Nesting::kIndentation,
     .lists = "block expression_list pattern_list concatenated_string with_clause",
     .openers = ":",
     .chained = "elif_clause",
     .attributes = "decorator",
     .definitions = "function_definition class_definition",
     .bindings = "assignment"},
    {.name = "YAML",
     .files = ".yaml .yml",
     .grammar = tree_sitter_yaml,
     .nesting = Nesting::kEntries,
     .max_lines = 32'000,
     .lists = "document block_node block_mapping block_sequence anchor tag",
     .openers = "",
     .containers = "block_mapping_pair block_sequence_item"},
    c_family("C", ".c", tree_sitter_c),
    // The C++ grammar reads C headers well; the reverse is not true.
    c_family("C++", ".cpp .cc .cxx .c++ .h .hpp .hh .hxx .h++ .ipp .tpp", tree_sitter_cpp),
    {.name = "Go",
     .files = ".go",
     .grammar = tree_sitter_go,
     .documented = "package_clause import_declaration function_declaration method_declaration "
                   "type_declaration var_declaration const_declaration type_spec type_alias "
                   "var_spec const_spec field_declaration method_elem",
     .lists = "statement_list expression_list",
     .bodies = "block",
     .definitions = "function_declaration method_declaration type_spec type_alias method_elem",
     .bindings = "var_spec const_spec"},
    {.name = "Rust",
     .files = ".rs",
     .grammar = tree_sitter_rust,
     .doc_marks = "/** ///",
     .doc_is_attribute = true,
     .lists = "let_chain",
     .bodies = "block declaration_list field_declaration_list enum_variant_list "
               "match_block",
     .attributes = "attribute_item",
     .definitions = "function_item function_signature_item struct_item enum_item union_item "
                    "trait_item impl_item mod_item macro_definition type_item",
     .bindings = "const_item static_item"},
    {.name = "Java",
     .files = ".java",
     .grammar = tree_sitter_java,
     .doc_marks = "/** ///",
     .lists = "modifiers enum_body_declarations type_list",
     .bodies = "block class_body interface_body enum_body constructor_body "
               "annotation_type_body switch_block module_body",
     .arms = "switch_block_statement_group",
     .attributes = "annotation marker_annotation",
     .definitions = "class_declaration interface_declaration enum_declaration "
                    "record_declaration annotation_type_declaration method_declaration "
                    "constructor_declaration compact_constructor_declaration"},
    {.name = "C#",
     .files = ".cs .csx",
     .grammar = tree_sitter_c_sharp,
     .doc_marks = "/** ///",
     .bodies = "block declaration_list accessor_list enum_member_declaration_list "
               "switch_body",
     .arms = "switch_section preproc_if preproc_else preproc_elif",
     .attributes = "attribute_list",
     .definitions = "namespace_declaration class_declaration struct_declaration "
                    "interface_declaration enum_declaration record_declaration "
                    "delegate_declaration method_declaration constructor_declaration "
                    "destructor_declaration property_declaration indexer_declaration "
                    "operator_declaration conversion_operator_declaration "
                    "local_function_statement"},
    {.name = "Ruby",
     .files = ".rb .rake .gemspec .ru Rakefile Gemfile",
     .grammar = tree_sitter_ruby,
     .nesting = Nesting::kKeywords,
     .documented = "class module method singleton_method",
     .lists = "body_statement block_body then do argument_list left_assignment_list "
              "right_assignment_list exceptions chained_string",
     .bodies = "do_block block",
     .openers = "do {",
     .definitions = "class module singleton_class method singleton_method",
     .bindings = "call"},
    {.name = "PHP",
     .files = ".php .phtml",
     .grammar = tree_sitter_php,
     .doc_marks = "/**",
     .lists = "attribute_group match_condition_list sequence_expression php_tag text "
              "text_interpolation",
     .bodies = "compound_statement declaration_list enum_declaration_list switch_block "
               "match_block",
     .arms = "case_statement default_statement colon_block",
     .chained = "else_if_clause",
     .attributes = "attribute_list",
     .definitions = "class_declaration interface_declaration trait_declaration "
                    "enum_declaration function_definition method_declaration",
     .containers = "namespace_definition"},
    {.name = "Kotlin",
     .files = ".kt .kts",
     .grammar = tree_sitter_kotlin,
     .doc_marks = "/**",
     .lists = "modifiers delegation_specifiers",
     .bodies = "block class_body enum_class_body function_body",
     .attributes = "annotation",
     .definitions = "class_declaration object_declaration companion_object "
                    "function_declaration secondary_constructor type_alias",
     .bindings = "property_declaration"},
    {.name = "Swift",
     .files = ".swift",
     .grammar = tree_sitter_swift,
     .doc_marks = "/** ///",
     .lists = "statements modifiers else",
     .bodies = "function_body class_body enum_class_body protocol_body computed_property",
     .attributes = "attribute",
     .definitions = "class_declaration protocol_declaration function_declaration "
                    "protocol_function_declaration init_declaration deinit_declaration "
                    "subscript_declaration typealias_declaration",
     .containers = "property_declaration"},
    {.name = "Lua",
     .files = ".lua",
     .grammar = tree_sitter_lua,
     .nesting = Nesting::kKeywords,
     .doc_marks = "---",
     .lists = "block expression_list variable_list",
     .openers = "then do",
     .chained = "elseif_statement",
     .definitions = "function_declaration",
     .bindings = "assignment_statement field"},
    {.name = "Bash",
     .files = ".sh .bash .bashrc .bash_profile",
     .grammar = tree_sitter_bash,
     .nesting = Nesting::kKeywords,
     .bodies = "compound_statement do_group",
     .openers = "{ then do",
     .arms = "if_statement elif_clause else_clause case_item subshell",
     .chained = "elif_clause",
     .definitions = "function_definition"},
    {.name = "JSON",
     .files = ".json .jsonc",
     .grammar = tree_sitter_json,
     .placeholder = '1',
     .containers = "pair"},
    {.name = "TOML",
     .files = ".toml",
     .grammar = tree_sitter_toml,
     .nesting = Nesting::kTables,
     .placeholder = '1',
     .definitions = "table table_array_element",
     .containers = "pair"},
    {.name = "CSS",
     .files = ".css",
     .grammar = tree_sitter_css,
     .starts_with_dot = true,
     .lists = "selectors",
     .bodies = "block keyframe_block_list",
     .definitions = "rule_set media_statement keyframes_statement supports_statement "
                    "scope_statement",
     .containers = "at_rule"},
    {.name = "HTML",
     .files = ".html .htm",
     .grammar = tree_sitter_html,
     .nesting = Nesting::kElements,
     .lists = "start_tag end_tag erroneous_end_tag text raw_text",
     .containers = "element script_element style_element"},
    {.name = "Markdown",
     .files = ".md .markdown",
     .grammar = tree_sitter_markdown,
     .nesting = Nesting::kHeadings,
     .lists = "section list block_continuation inline code_fence_content "
              "fenced_code_block_delimiter",
     .openers = "",
     .headings = "atx_heading setext_heading",
     .definitions = "atx_heading setext_heading"},
};

}  // namespace

const Language* language_for(std::string_view path) {
  const std::string_view file = path.substr(path.rfind('/') + 1);
  const std::string extension = to_lower(file.substr(std::min(file.rfind('.'), file.size())));
  for (const Language& language : kLanguages) {
    if (language.files.has(extension.empty() ? file : extension)) return &language;
  }
  return nullptr;
}

std::string_view language_name(const Language& language) {
  return language.name;
}

}  // namespace hashline
