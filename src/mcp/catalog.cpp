#include "catalog.hpp"

namespace hashline::mcp {
namespace {

constexpr const char* kTools = R"json([
{"name": "read",
 "description": "Read a text file. Prints a ¶PATH#TAG header, which names this version of the file, then one ANCHOR│text row per line. `edit` takes that header and those anchors. A long file comes in pages. To find one definition in a large file, read its outline and then that block.",
 "inputSchema": {"type": "object", "required": ["path"], "properties": {
   "path": {"type": "string", "description": "From the folder where the session started. Give an absolute path for a file in another worktree."},
   "lines": {"type": "string", "description": "Only these lines: \"10-40\", \"10-\" or \"10\"."},
   "block": {"type": "string", "description": "Only the function, class or statement that opens on this anchor or line number."},
   "outline": {"type": "boolean", "description": "Only the definitions, with line, anchor and length."},
   "format": {"type": "string", "enum": ["hash", "line-hash", "line"], "description": "line-hash adds line numbers."}}},
 "annotations": {"readOnlyHint": true, "openWorldHint": false}},

{"name": "grep",
 "description": "Search the tracked and unignored files, line by line. Hits come with headers and anchors that `edit` takes with no read in between. `...` stands for lines that are not shown.",
 "inputSchema": {"type": "object", "required": ["pattern"], "properties": {
   "pattern": {"type": "string"},
   "paths": {"type": "array", "items": {"type": "string"}, "description": "Files, folders or globs, such as \"src\", \"*.py\", \"src/**/*.{ts,tsx}\" or \":!tests\"."},
   "syntax": {"type": "string", "enum": ["perl", "fixed", "extended", "basic"], "description": "Default: perl, a Perl-compatible regular expression. fixed is plain text."},
   "ignore_case": {"type": "boolean"},
   "word": {"type": "boolean", "description": "Match only whole words."},
   "context": {"type": "integer", "description": "Rows before and after each hit."},
   "before": {"type": "integer"},
   "after": {"type": "integer"},
   "max_count": {"type": "integer", "description": "At most this many hits in each file."},
   "output": {"type": "string", "enum": ["rows", "paths", "counts"]},
   "format": {"type": "string", "enum": ["hash", "line-hash", "line"], "description": "line-hash adds line numbers."},
   "skip": {"type": "integer", "description": "To continue a search, as its last page says."}}},
 "annotations": {"readOnlyHint": true, "openWorldHint": false}},

{"name": "edit",
 "description": "Change lines by their anchors, or move or delete a file. Either the edit lands on exactly the lines that you saw, or nothing is written.\n\n{\"path\": \"¶app.py#FC2D58\", \"patch\": [\n {\"loc\": {\"append\": \"7e3f│import\"}, \"new_lines\": [\"import os\"]},\n {\"old_range\": [\"e4cd\", \"e4cd\"], \"new_lines\": [\"    print('Hello', name)\"]},\n {\"block\": \"bba4│def unused\", \"new_lines\": []}]}\n\nTo insert, or to delete a line or a block, give the anchor with the start of its line, as above. All edits refer to the version in the header and must not overlap. The answer gives the new header and rows: use that header next, with those anchors or, for other lines, the earlier ones, and do not read again. Mend what a warning names. A refusal shows the current rows; if it has a `retry:` request and those rows are what you expect, send that (a list goes in `requests`). Never guess a tag or anchor.",
 "inputSchema": {"type": "object", "properties": {
   "path": {"type": "string", "description": "The file's whole header, ¶PATH#TAG, from the latest answer that showed it."},
   "patch": {"type": "array", "description": "Each edit has new_lines and one of old_range, block and loc.", "items": {"type": "object", "properties": {
     "old_range": {"type": "array", "items": {"type": "string"}, "description": "The anchors of the first and the last line to replace, both included."},
     "block": {"type": "string", "description": "Replace the whole function, class or statement that opens on this anchor. An elif or else if takes the rest of its chain. Decorators and a doc comment above the line stay, unless the block is deleted. Blank lines around it always stay."},
     "loc": {"type": "object", "description": "Insert after (append) or before (prepend) an anchor.", "properties": {"append": {"type": "string"}, "prepend": {"type": "string"}}},
     "new_lines": {"type": "array", "items": {"type": "string"}, "description": "Literal lines with their indentation, never with anchors. [] deletes."}}}},
   "tag": {"type": "string", "description": "The TAG, where path has none."},
   "move": {"type": "string", "description": "The file's new path."},
   "delete": {"type": "boolean", "description": "Remove the file."},
   "force": {"type": "boolean", "description": "Override a refusal as echoed_anchor, doubled_boundary, near_miss, control_character, read_only or syntax."},
   "message": {"type": "string", "description": "Why; it is the commit message where edits are committed."},
   "requests": {"type": "array", "description": "In place of path, for several files: all change or none does."}}},
 "annotations": {"destructiveHint": true, "openWorldHint": false}},

{"name": "write",
 "description": "Create a file, with its folders, or replace all of one that you have read whole.",
 "inputSchema": {"type": "object", "required": ["path", "content"], "properties": {
   "path": {"type": "string", "description": "A new file's path, or the header ¶PATH#TAG of the file to replace."},
   "content": {"type": "string"},
   "force": {"type": "boolean", "description": "Override a refusal as echoed_anchor, control_character, read_only or syntax."},
   "message": {"type": "string", "description": "Why; it is the commit message where edits are committed."}}},
 "annotations": {"destructiveHint": true, "openWorldHint": false}},

{"name": "undo",
 "description": "Take back an edit or write, and keep all other changes.",
 "inputSchema": {"type": "object", "properties": {
   "edit": {"type": "string", "description": "The ID at the end of its answer. Default: your newest one not yet undone."},
   "worktree": {"type": "string", "description": "Only for an edit of an earlier session in another worktree: its folder."}}},
 "annotations": {"destructiveHint": true, "openWorldHint": false}}
])json";

/// Each of `edit`'s requests has the shape of its own arguments, told without the descriptions.
Json without_descriptions(Json schema) {
  schema.erase("description");
  if (schema.contains("items")) schema["items"] = without_descriptions(schema["items"]);
  if (!schema.contains("properties")) return schema;
  for (Json& property : schema["properties"]) property = without_descriptions(property);
  return schema;
}

Json build_catalog() {
  Json tools = Json::parse(kTools);
  for (Json& tool : tools) {
    // Claude Code would hide the tool behind a search, while its own edit tools are loaded.
    tool["_meta"]["anthropic/alwaysLoad"] = true;
    if (tool["name"] != "edit") continue;
    Json request = without_descriptions(tool["inputSchema"]);
    request["properties"].erase("requests");
    request["required"] = Json::array({"path"});
    tool["inputSchema"]["properties"]["requests"]["items"] = std::move(request);
  }
  return tools;
}

}  // namespace

const char* server_instructions() {
  return "Read, search and edit this git worktree's files with these tools. read and grep show a "
         "¶PATH#TAG header and an anchor for each line; edit takes that header as its path and "
         "names lines by anchor, so old text is never retyped. Each edit is recorded and can be "
         "undone.";
}

const Json& tool_catalog() {
  static const Json kCatalog = build_catalog();
  return kCatalog;
}

}  // namespace hashline::mcp
