#!/usr/bin/env python3
"""Checks blocks in Django's and Helm's templates. Usage: compare_templates.py DRIVER FOLDER...

No block, hint or outline entry may hold part of a tag, or a tag without its partners. Nor may it
end with a tag that prints beside it, and in YAML it must hold the lines that are indented below its
first, and no others. The rate of refusals is for lines that start with an element or a key.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from driver import Driver, texts_in

TAGS = {
    "*.html": re.compile(r"\{%.*?%\}|\{\{.*?\}\}|\{#.*?#\}", re.S),
    "*.yaml": re.compile(r'\{\{-? */\*.*?\*/ *-?\}\}|\{\{(?:"(?:\\.|[^"\n])*"|`[^`]*`|.)*?\}\}', re.S),
}
STARTS = {"*.html": re.compile(r"\s*<\w"), "*.yaml": re.compile(r"\s*(- |[\w./-]+:(\s|$))")}
GO_OPENERS = {"if", "range", "with", "define", "block"}


def depth(line: str) -> int:
    return len(line) - len(line.lstrip())


class Template:
    def __init__(self, pattern: str, text: str) -> None:
        self.is_yaml = pattern == "*.yaml"
        self.lines = text.split("\n")
        self.code = TAGS[pattern].sub(lambda tag: re.sub(".", "\0", tag[0]), text).split("\n")
        # Each tag's first and last line, counted from 0, its text and its first word.
        self.tags = [
            (first, first + tag[0].count("\n"), tag[0], re.match(r"..[-+ ]*(\w*)", tag[0], re.S)[1])
            for tag in TAGS[pattern].finditer(text)
            for first in [text.count("\n", 0, tag.start())]
        ]
        ended = {word[3:] for *_, word in self.tags if word.startswith("end")}
        self.openers = GO_OPENERS if self.is_yaml else ended - {""}

    def is_code(self, line: int) -> bool:
        return self.code[line].replace("\0", "").strip()[:1] not in ("", "#")

    def faults(self, first: int, last: int) -> Iterator[str]:
        margin = depth(self.lines[first])
        last_code = max(filter(self.is_code, range(first, last + 1)), default=first)
        next_code = next(filter(self.is_code, range(last + 1, len(self.lines))), len(self.lines))
        open_tags = 0
        for begin, end, text, word in self.tags:
            printed = re.findall(r"indent (\d+)", text)
            if last < begin < next_code and printed and self.is_yaml:
                if int(printed[-1]) > margin:
                    yield "leaves a tag that prints inside it"
                break
            if end < first or begin > last:
                continue
            if begin < first or end > last:
                yield "cuts a tag"
            is_control = self.is_yaml or text.startswith("{%")
            if is_control and word in self.openers and not re.match(r"..\W*set \w+ *=", text):
                open_tags += 1
            elif is_control and (word.startswith("end") or word in ("else", "elif", "empty")):
                if open_tags == 0:
                    yield "takes a closer or a branch"
                open_tags -= word.startswith("end")
            elif begin > last_code and not re.match(r"\{\{-? *(/\*|\$\w+ :?=)|\{#", text):
                if (int(printed[-1]) if printed else depth(self.lines[begin])) <= margin:
                    yield "takes a tag beside it"
        if open_tags > 0:
            yield "takes an opener"
        if self.is_yaml:
            yield from self.indentation_faults(first, last)

    def indentation_faults(self, first: int, last: int) -> Iterator[str]:
        margin = depth(self.lines[first])
        is_key = not self.lines[first].lstrip().startswith("- ")
        for line in filter(self.is_code, range(first + 1, len(self.lines))):
            text = self.code[line]
            goes_on = text.lstrip().startswith(("]", "}", "- ") if is_key else ("]", "}"))
            is_below = depth(text) > margin or (depth(text) == margin and goes_on)
            if line > last:
                if depth(text) > margin and not text.lstrip().startswith("\0"):
                    yield "stops short"
                return
            if not is_below and not text.lstrip().startswith("\0"):
                yield "takes a sibling"


def extents_in(answer: Any) -> set[tuple[int, int]]:
    """Every extent that the driver gives, counted from 0."""
    spans = [(block[0], block[2]) for block in answer["blocks"] if isinstance(block, list)]
    spans += answer["hints"].values()
    spans += [(first, last) for *_, first, last in answer["outline"] if last]
    return {(first - 1, last - 1) for first, last in spans}


def main(program: str, *folders: str) -> int:
    driver = Driver(program)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for pattern, starts in STARTS.items():
        for path, text in (each for folder in folders for each in texts_in(Path(folder), pattern)):
            if "templates" not in path.parts or not TAGS[pattern].search(text):
                continue
            template = Template(pattern, text)
            answer = driver.ask(path=path.name, text=text)
            tally = counts[answer["language"]]
            tally.update(files=1, wrong=0)
            for first, last in sorted(extents_in(answer)):
                fault = next(template.faults(first, last), None)
                tally.update(extents=1, wrong=fault is not None)
                if fault:
                    print(f"{path}:{first + 1}: wrong: {fault}: to {last + 1}", file=sys.stderr)
            for line, block in enumerate(answer["blocks"]):
                if not starts.match(template.code[line]) or block == "no construct opens on it":
                    continue
                is_refused = isinstance(block, str) and str(line + 1) not in answer["hints"]
                tally.update(starts=1, refused=is_refused)
                if is_refused:
                    print(f"{path}:{line + 1}: refused: {block}", file=sys.stderr)
    for language, tally in sorted(counts.items()):
        print(language, dict(sorted(tally.items())))
    return int(any(tally["wrong"] for tally in counts.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
