"""A file under edit, beside a model of what it must hold."""

import hashlib
import random
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from sandbox import Sandbox, parse_rows, raw_lines
from speed.measure import expect

CALL = re.compile(rb"^(\s+[^#/*\"']*[._][a-z]+)\d*\(")
ROW_PREFIX = re.compile("^[0-9a-f]{4,8}│".encode(), re.MULTILINE)
CONTEXT = 3


def header_of(path: str, content: bytes) -> str:
    blob = hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest()
    return f"¶{path}#{blob[:6].upper()}"


def check_read(output: bytes, path: str, content: bytes) -> None:
    header, _, rows = output.partition(b"\n")
    expect(header.decode() == header_of(path, content), f"the header of {path}")
    expect(ROW_PREFIX.sub(b"", rows) == content, f"the rows of {path}")


def places_to_edit(lines: list[bytes]) -> list[int]:
    """Calls on lines that are unique, so that tools that search for context find the right one."""
    counts = Counter(map(bytes.strip, lines))
    return [at for at, line in enumerate(lines) if counts[line.strip()] == 1 and CALL.match(line)]


@dataclass(frozen=True)
class Edit:
    path: str
    number: int
    old: bytes
    new: bytes
    above: list[bytes]
    below: list[bytes]

    def hunk(self) -> bytes:
        above, below = (b"".join(b" " + line for line in part) for part in (self.above, self.below))
        return above + b"-" + self.old + b"+" + self.new + below

    def diff(self) -> bytes:
        span = f"{self.number - len(self.above)},{len(self.above) + 1 + len(self.below)}"
        return (
            f"--- a/{self.path}\n+++ b/{self.path}\n@@ -{span} +{span} @@\n".encode() + self.hunk()
        )

    def request(self, shown: bytes) -> Any:
        """From what `read` printed of the line."""
        header, (anchor,), _ = parse_rows(shown)
        patch = [{"old_range": [anchor, anchor], "new_lines": [self.new[:-1].decode()]}]
        return {"path": header, "patch": patch}


class Document:
    """Each edit renames one call. Equal documents get the same sequence of edits."""

    def __init__(self, box: Sandbox, path: str, content: bytes, edits: int = 0) -> None:
        """`edits` is how many the content has had already."""
        self.box, self.path = box, path
        self.lines = raw_lines(content)
        self._places = places_to_edit(self.lines)
        self._rng = random.Random(1)
        self._edits = edits
        box.put(path, content)

    def content(self) -> bytes:
        return b"".join(self.lines)

    def narrow(self, suits: Callable[[int], bool], most: int) -> bool:
        """Keeps the edits to a sample of the line numbers that suit. False if there are none."""
        shuffled = self._rng.sample(self._places, len(self._places))
        self._places = list(islice((at for at in shuffled if suits(at + 1)), most))
        return bool(self._places)

    def next_edit(self) -> Edit:
        """Changes the model, which the file then has to follow."""
        index = self._rng.choice(self._places)
        self._edits += 1
        old = self.lines[index]
        self.lines[index] = CALL.sub(rb"\g<1>%d(" % self._edits, old, count=1)
        above = self.lines[max(index - CONTEXT, 0) : index]
        below = self.lines[index + 1 : index + 1 + CONTEXT]
        return Edit(self.path, index + 1, old, self.lines[index], above, below)

    def next_request(self) -> Any:
        edit = self.next_edit()
        return edit.request(self.box.hashline("read", "--lines", str(edit.number), self.path))

    def check(self) -> None:
        expect(self.box.get(self.path) == self.content(), f"the bytes of {self.path}")

    def check_in_git(self, revision: str) -> None:
        """In a commit, or in the index for an empty revision."""
        held = self.box.git("cat-file", "blob", f"{revision}:{self.path}")
        expect(held == self.content(), f"the bytes of {revision}:{self.path}")
