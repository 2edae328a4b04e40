#include "hashline/render/prompt.hpp"

namespace hashline {

std::string_view agent_prompt() {
  // The tag and the anchors are the real ones of the file shown: a test runs the examples.
  return R"prompt(## Editing files with git hashline

Read, search and edit files with `git hashline`. It prints a `¶PATH#TAG` header, which names one version of a file, then one `ANCHOR│text` row per line.

```sh
git hashline grep -w -C2 greet -- '*.py'  # git grep's flags; -n adds line numbers
git hashline read --outline app.py  # definitions only
git hashline read app.py  # or --lines A-B, or --block ANCHOR; never pipe it
```
```
¶app.py#FC2D58
7e3f│import sys
b645│def greet(name):
e4cd│    print("Hi", name)
bba4│def unused():
2ca6│    pass
```

To edit, copy the whole header into `path` and name lines by anchor. Those from `grep` work without a read.

```sh
git hashline apply <<'EOF'
{"path": "¶app.py#FC2D58", "patch": [
  {"loc": {"append": "7e3f│import"}, "new_lines": ["import os"]},
  {"old_range": ["e4cd", "e4cd"], "new_lines": ["    print('Hello', name)"]},
  {"block": "bba4│def unused", "new_lines": []}]}
EOF
```

- `old_range` replaces its first to its last line, both included. `[]` deletes.
- `block` replaces the whole function, class or statement that opens on that line. An `elif` or `else if` takes the rest of its chain. Decorators and a doc comment above that line stay, unless the block is deleted. Blank lines around it always stay.
- `loc` inserts: `append` after the line, `prepend` before it. To insert, or to delete a line or a block, give the anchor with the start of its row, as above: that catches a wrong digit.
- `new_lines` is literal text with its indentation, never with anchors.
- All edits refer to the version in the header and must not overlap.
- For several files, send an array of requests: all apply or none does. `"move": "NEW_PATH"` in a request renames its file, and `"delete": true` removes it.

The answer gives the new header and rows. Use that header next, with those anchors or, for other lines, the earlier ones; do not read again. Mend what a `warning` names.

A refusal writes nothing and shows the current rows. If it has a `retry:` request and those rows are what you expect, send that. Never guess a tag or anchor.

```sh
git hashline write new.py <<'EOF'  # to replace a file, read all of it and give PATH#TAG
print("new")
EOF
git hashline undo  # takes back your last edit
```
)prompt";
}

}  // namespace hashline
