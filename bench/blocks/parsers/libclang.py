#!/usr/bin/python3
"""Prints extents by libclang, for compare_parser.py. Usage: libclang.py FOLDER [COMPILER-FLAG...]

It needs Debian's python3-clang. Files that do not compile with the flags are left out, and so is
code that `#if` turns off.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from clang import cindex
from clang.cindex import Cursor, CursorKind, TokenKind, TranslationUnit

SUFFIXES = {".c", ".h", ".cc", ".cpp", ".hpp"}
SCOPES = {
    CursorKind.TRANSLATION_UNIT,
    CursorKind.NAMESPACE,
    CursorKind.UNEXPOSED_DECL,
    CursorKind.COMPOUND_STMT,
}
TYPES = {
    CursorKind.STRUCT_DECL,
    CursorKind.UNION_DECL,
    CursorKind.ENUM_DECL,
    CursorKind.CLASS_DECL,
    CursorKind.CLASS_TEMPLATE,
    CursorKind.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION,
}
# The block of a label is a matter of definition, and a template's parameters are no members.
NO_CONSTRUCTS = {
    CursorKind.CASE_STMT,
    CursorKind.DEFAULT_STMT,
    CursorKind.LABEL_STMT,
    CursorKind.NULL_STMT,
    CursorKind.CXX_ACCESS_SPEC_DECL,
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.TEMPLATE_TEMPLATE_PARAMETER,
    CursorKind.MACRO_INSTANTIATION,
}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
}
DECLARATORS = FUNCTIONS | {CursorKind.FIELD_DECL, CursorKind.VAR_DECL, CursorKind.TYPEDEF_DECL}
# libclang ends a construct before its semicolon, and a declarator before what trails it.
SEMICOLON = re.compile(rb"(\s|#.*\n)*;")
UP_TO_SEMICOLON = re.compile(rb"[^;]*;")
# It starts one after `[[attributes]]`, and after the `template <...>` of a member's class.
LEFT_OUT = re.compile(rb"^ *(template <[^;{\n]*>|\[\[.*\]\](\n *[A-Z_]+)?)\Z", re.M)
DOC_MARKS = (b"/**", b"/*!", b"///", b"//!")


def constructs_in(parent: Cursor, path: str) -> Iterator[Cursor]:
    """Statements, declarations, members and macro definitions."""
    for child in parent.get_children():
        if child.location.file is None or child.location.file.name != path:
            continue
        is_member = parent.kind in TYPES and child.kind.is_declaration()
        if (parent.kind in SCOPES or is_member) and child.kind not in NO_CONSTRUCTS:
            if not child.kind.is_attribute() and not child.kind.is_reference():
                yield child
        yield from constructs_in(child, path)


def doc_comments(unit: TranslationUnit, lines: list[bytes]) -> dict[int, int]:
    """For the line below each run of comments that has a doc comment: that comment's first line.

    libclang ties none to a macro, so they are taken from its tokens.
    """
    found: dict[int, int] = {}
    for token in unit.get_tokens(extent=unit.cursor.extent):
        if token.kind != TokenKind.COMMENT:
            continue
        first = token.extent.start.line
        if lines[first - 1][: token.extent.start.column - 1].strip():
            continue
        if first in found or token.spelling.encode().startswith(DOC_MARKS):
            found[token.extent.end.line + 1] = found.get(first, first)
    return found


def print_extents(unit: TranslationUnit, path: Path) -> None:
    text = path.read_bytes()
    lines = text.split(b"\n")
    macro_ends = {
        child.extent.start.offset: child.extent.end.offset
        for child in unit.cursor.get_children()
        if child.kind == CursorKind.MACRO_INSTANTIATION and child.location.file.name == str(path)
    }
    last_lines: dict[int, int] = {}
    name_lines: dict[int, int] = {}
    for cursor in constructs_in(unit.cursor, str(path)):
        start, end = cursor.extent.start, cursor.extent.end.offset
        if lines[start.line - 1][: start.column - 1].strip():
            if cursor.kind != CursorKind.MACRO_DEFINITION:
                continue
        # A macro such as BEGIN_NAMESPACE, or a loop's #pragma, is a line like any other.
        opens_scope = cursor.kind in SCOPES and start.offset in macro_ends
        if opens_scope or text.startswith(b"#pragma", start.offset):
            continue
        # What ends in a macro's argument is said to end where the macro starts.
        end = macro_ends.get(end, end)
        if not cursor.kind.is_preprocessing() and text[end - 1] != ord(";"):
            ends_itself = text[end - 1] == ord("}") or macro_ends.get(start.offset) == end
            tail = UP_TO_SEMICOLON if cursor.kind in DECLARATORS and not ends_itself else SEMICOLON
            end = found.end() if (found := tail.match(text, end)) else end
        last = text.count(b"\n", 0, end - 1) + 1
        last_lines[start.line] = max(last, last_lines.get(start.line, last))
        if cursor.kind in FUNCTIONS and cursor.is_definition():
            name_lines[start.line] = cursor.location.line

    print(path)
    docs = doc_comments(unit, lines)
    for first, last in sorted(last_lines.items()):
        top = first
        while (above := LEFT_OUT.search(b"\n".join(lines[max(top - 3, 0) : top - 1]))) and top > 1:
            top -= above[0].count(b"\n") + 1
        for named in sorted({first, name_lines.get(first, first)}):
            print(named, docs.get(top, top), top, first, last)


def main(folder: str, *flags: str) -> None:
    index = cindex.Index.create()
    for path in sorted(each for each in Path(folder).rglob("*") if each.suffix in SUFFIXES):
        options = TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD
        unit = index.parse(str(path), ["-w", *flags], options=options)
        if unit.diagnostics:
            print(f"{path}: left out: {unit.diagnostics[0].spelling}", file=sys.stderr)
        else:
            print_extents(unit, path)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
