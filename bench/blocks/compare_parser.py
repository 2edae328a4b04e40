#!/usr/bin/env python3
"""Compares blocks, hints and outlines with another parser. Usage: PARSER | compare_parser.py DRIVER

Each program in parsers/ prints a file's path on a line of its own, and then one line for each
construct that starts a line of the file. That line holds five line numbers:

    NAMED DOC TOP FIRST LAST

The block at NAMED must run from FIRST to LAST. Deleting it must also take its attributes, which
start at TOP, and may take no more than its doc comment, which starts at DOC. Where NAMED is a later
line of a header, the block may start later than FIRST, if a deletion does not.
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from driver import Driver

# Only its definition tells such a line that is an attribute from one that stands alone.
MACRO = re.compile(r"\s*[A-Z_][A-Z_0-9]+(\(.*\))?\s*(//.*)?")


class Extent(NamedTuple):
    named: int
    doc: int
    top: int
    first: int
    last: int


def files_in(report: Iterator[str]) -> dict[Path, list[Extent]]:
    files: dict[Path, list[Extent]] = {}
    extents: list[Extent] = []
    for row in report:
        if row.replace(" ", "").strip().isdigit():
            extents.append(Extent(*map(int, row.split())))
        else:
            extents = files.setdefault(Path(row.rstrip("\n")), [])
    return files


def with_trailing_comment(lines: list[str], last: int, given: int) -> int:
    """`given`, if a comment that starts on line `last` ends there, and otherwise `last`."""
    _, opener, comment = "\n".join(lines[last - 1 : given]).rpartition("/*")
    spans_them = opener and "*/" in comment and comment.split("*/")[0].count("\n") == given - last
    return given if spans_them else last


def verdict(block: Any, hint: Any, expected: Extent, lines: list[str]) -> str:
    if isinstance(block, str):
        return "wrong hint" if hint and hint != [expected.first, expected.last] else "refused"
    top, first, last = block
    if last != with_trailing_comment(lines, expected.last, last):
        return "wrong"
    if not expected.first <= first <= expected.named or top < expected.doc:
        return "wrong"
    if top > expected.top:
        left = lines[expected.top - 1 : top - 1]
        return "right, but leaves a macro" if all(map(MACRO.fullmatch, left)) else "wrong"
    return "right" if top == expected.doc else "right, but leaves a comment"


def main(program: str) -> int:
    driver = Driver(program)
    counts: Counter[str] = Counter()
    for path, extents in files_in(sys.stdin).items():
        text = path.read_bytes().decode(errors="replace")
        answer = driver.ask(path=path.name, text=text)
        lines = text.split("\n")
        counts.update(files=1, blocks=len(extents))
        outline = {first: last for _, _, first, last in answer["outline"]}
        for extent in extents:
            block = answer["blocks"][extent.named - 1]
            hint = answer["hints"].get(str(extent.named))
            results = [verdict(block, hint, extent, lines)]
            if extent.named == extent.first and extent.named in outline:
                last = outline[extent.named]
                if last is None:
                    results.append("in the outline without a length")
                elif last != with_trailing_comment(lines, extent.last, last):
                    results.append("wrong in the outline")
            counts.update(results)
            if results != ["right"]:
                print(f"{path}:{extent.named}: {results}: {hint or block}, {extent}", file=sys.stderr)
    print(dict(sorted(counts.items())))
    wrong = any(result.startswith("wrong") for result in counts)
    return int(wrong or counts["refused"] * 50 >= counts["blocks"])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]) if len(sys.argv) == 2 else __doc__)
