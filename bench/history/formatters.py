"""Whether an edit stays pending, and is committed alone, after a real formatter has rewritten it.

An agent adds real statements in a careless style. The user adds one line beside them and one
elsewhere. Then the formatter runs on the file.
"""

import random
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from history.changes import History
from history.unformat import COMMENT, END, Masked, Style, indentation
from sandbox import Sandbox, encoded

FILE_BYTES = (1500, 16000)
FEWEST_FILES = 10
EDIT_LINES = range(3, 41)
EDITS_PER_FILE = 4
PROMISED = {"formatted base": 0.97, "unformatted base": 0.90}
MINE = "mine_"
REFUSED, REFUSED_AMID = "undo refused", "undo refused around a user's line"
HARMLESS = {"reworked", REFUSED, REFUSED_AMID}
CONTINUES = re.compile(r"\s*([^\w@#\s\ue000\ue001]|(else|elif|except|finally|case|default)\b)")


@dataclass(frozen=True)
class Formatter:
    language: str
    suffixes: str
    command: str
    """It filters standard input. `{}` is the file's name."""
    statement: str
    """One that is valid in most places, with `{}` for a name."""

    @property
    def name(self) -> str:
        return self.command.split()[0]

    def run(self, path: str, text: str) -> str | None:
        command = [word.format(path) for word in self.command.split()]
        done = subprocess.run(command, input=text.encode(), capture_output=True, cwd="/")
        return done.stdout.decode() if done.returncode == 0 else None


FORMATTERS = [
    Formatter("python", ".py", "black -q -", "{} = 1"),
    Formatter("script", ".js .jsx .ts .tsx", "prettier --stdin-filepath={}", "const {} = 1;"),
    Formatter("c", ".c .cc .cpp .h", "clang-format --style=Google --assume-filename={}", "int {};"),
    Formatter("go", ".go", "gofmt", "var {} = 1"),
    Formatter("rust", ".rs", "rustfmt --edition=2021", "const {}: u8 = 1;"),
]


@dataclass(frozen=True)
class Trial:
    path: str
    base: str
    old: range
    """The lines of the base that the edit replaces."""
    new: str
    by_hand: str
    """The file with the edit and the user's lines."""
    formatted: str
    is_amid: bool
    """Whether a line of the user's lies between lines of the edit."""


def statement_starts(language: str, lines: list[str]) -> list[int]:
    starts, brackets, previous = [], [], ";"
    for index, line in enumerate(lines):
        ended = previous[-1] in ";{}"
        if language in ("python", "go"):
            ended = previous[-1] not in ",(\\&|+." and not previous.startswith("@")
        in_block = not brackets or (brackets[-1] == "{" and language != "python")
        if line.strip() and ended and in_block and not CONTINUES.match(line):
            starts.append(index)
        for bracket in re.findall(r"[][(){}]", line):
            brackets = [*brackets, bracket] if bracket in "([{" else brackets[:-1]
        previous = re.sub(f"{COMMENT}.{END}", "", line).strip() or previous
    return starts


def words(line: str) -> list[str]:
    return re.findall(r"\w+", line)


class Source:
    """A formatted file, from which trials are drawn."""

    def __init__(self, rng: random.Random, formatter: Formatter, path: str, text: str) -> None:
        self.rng, self.formatter, self.path = rng, formatter, path
        self.masked = Masked(formatter.language, text)
        self.lines = self.masked.lines
        self.starts = statement_starts(formatter.language, self.lines)

    def spans(self, begin: int) -> Iterator[range]:
        """Runs of whole statements that leave their block with another."""
        margin = len(indentation(self.lines[begin]))
        is_first = "".join(self.lines[:begin]).rstrip().endswith((":", "{"))
        for end in range(begin + 1, min(begin + EDIT_LINES.stop, len(self.lines))):
            depth = len(indentation(self.lines[end])) if self.lines[end].strip() else margin + 1
            is_end = not is_first if depth < margin else depth == margin and end in self.starts
            if is_end and end - begin in EDIT_LINES:
                yield range(begin, end)
            if depth < margin:
                return

    def line_like(self, near: int, name: str) -> str:
        """Where it can, a copy of the nearest short statement with one other name in it."""
        margin = indentation(self.lines[near])
        if self.rng.random() < 0.2:
            return f"{margin}{'#' if self.formatter.language == 'python' else '//'} {name}\n"
        simple = re.compile(rf"{margin}(\w[^{{}}:{COMMENT}]*[=(] ?)[a-z]\w*([\w.()]*;?\n)")
        for index in sorted(self.starts, key=lambda start: abs(start - near))[:8]:
            found = simple.fullmatch(self.lines[index])
            if found and len(self.masked.plain(found[0])) < 70:
                if found[0].count("(") == found[0].count(")"):
                    return f"{margin}{found[1]}{name}{found[2]}"
        return f"{margin}{self.formatter.statement.format(name)}\n"

    def trial(self, scenario: str) -> Trial | None:
        spans = list(self.spans(self.rng.choice(self.starts))) if self.starts else []
        if not spans:
            return None
        span = self.rng.choice(spans)
        inside = [start for start in self.starts if start in span[1:]]
        beside = self.rng.choice([span.start, span.stop, self.rng.choice(inside or [span.stop])])
        others = [start for start in self.starts if not span.start - 3 <= start <= span.stop + 3]
        if not others:
            return None
        elsewhere = self.rng.choice(others)
        whole = scenario == "unformatted base"
        margin = "" if whole else indentation(self.lines[span.start])
        style = Style.drawn(self.rng, self.formatter.language, margin)

        def written(text: str, is_careless: bool) -> str:
            return style.applied(self.masked, text) if is_careless else self.masked.plain(text)

        def by_user(near: int, name: str, is_careless: bool) -> str:
            line = self.line_like(near, name)
            return self.masked.plain(style.indented(line) if is_careless else line)

        mine = {
            beside: by_user(beside if beside in span else span.start, f"{MINE}a", True),
            elsewhere: by_user(elsewhere, f"{MINE}b", whole),
        }
        replaced = by_user(span.start, "replaced", whole) if self.rng.random() < 0.5 else ""
        cuts = sorted({0, span.start, span.stop, beside, elsewhere, len(self.lines)})
        above = new = below = by_hand = ""
        for begin, end in zip(cuts, cuts[1:]):
            piece = written("".join(self.lines[begin:end]), whole or begin in span)
            above += piece if begin < span.start else ""
            new += piece if begin in span else ""
            below += piece if begin >= span.stop else ""
            by_hand += mine.get(begin, "") + piece
        formatted = self.formatter.run(self.path, by_hand)
        # The formatter must have work to do in the edit.
        if not formatted or not above or all(line in formatted for line in new.splitlines(True)):
            return None
        # In a list, a formatter may join the user's line with another, which then has two writers.
        kept = sorted(words(line) for line in formatted.splitlines() if MINE in line)
        if kept != sorted(map(words, mine.values())):
            return None
        first = above.count("\n")
        old = range(first, first + replaced.count("\n"))
        base = above + replaced + below
        return Trial(self.path, base, old, new, by_hand, formatted, beside in span[1:])


def trials(formatter: Formatter, files: list[tuple[str, bytes]], scenario: str) -> Iterator[Trial]:
    rng = random.Random(1)
    for _ in range(EDITS_PER_FILE * len(files) * 10):
        path, content = rng.choice(files)
        name = Path(path).name
        text = formatter.run(name, content.decode(errors="replace"))
        source = Source(rng, formatter, name, text or "")
        yield from filter(None, (source.trial(scenario) for _ in range(EDITS_PER_FILE)))


def without_mine(text: str) -> str:
    return "".join(line for line in text.splitlines(keepends=True) if MINE not in line)


def squeezed(text: str) -> str:
    """Without the user's lines, blanks, and the empty comments that gofmt adds and drops."""
    return "".join(re.sub(r"(?m)^\s*//$", "", without_mine(text)).split())


def same_code(formatter: Formatter, path: str, one: str, other: str) -> bool:
    """Whether the two differ only in layout and in the user's lines."""
    if squeezed(one) == squeezed(other):
        return True
    first, second = without_mine(one), without_mine(other)
    # A formatter may need a second run to settle.
    for _ in range(2):
        first, second = (formatter.run(path, text) or "" for text in (first, second))
        if first and squeezed(first) == squeezed(second):
            return True
    return False


def make_edit(box: Sandbox, trial: Trial) -> None:
    box.put(trial.path, trial.base.encode())
    box.git("add", trial.path)
    box.git("commit", "-qm", "base")
    header = box.hashline("read", trial.path).decode().partition("\n")[0]
    # Without old lines, the edit repeats the line above it.
    kept = [] if trial.old else [trial.base.split("\n")[trial.old.start - 1]]
    request = {
        "path": header,
        "old_range": [trial.old.start + 1 - len(kept), trial.old.stop],
        "new_lines": kept + trial.new.split("\n")[:-1],
        "force": True,
    }
    box.hashline("apply", "--syntax=off", stdin=encoded(request))


def faults_of_commit(box: Sandbox, formatter: Formatter, trial: Trial, state: str) -> Iterator[str]:
    box.run(box.program, "commit", "-m", "edit")
    head = box.git("show", f"HEAD:{trial.path}").decode()
    if MINE in head:
        yield "took a user's line"
    if box.get(trial.path) != trial.formatted.encode():
        yield "changed the file"
    if state != "pending":
        return
    # HEAD may keep the base's old layout, but no line that only the unformatted edit had.
    known = {squeezed(line) for line in (trial.base + trial.formatted).splitlines()}
    if head == trial.base:
        yield "not committed"
    elif any(squeezed(line) not in known for line in head.splitlines()):
        yield "committed unformatted"
    elif not same_code(formatter, trial.path, head, trial.formatted):
        yield "committed other code"


def faults_of_undo(box: Sandbox, formatter: Formatter, trial: Trial, state: str) -> Iterator[str]:
    refused = box.run(box.program, "undo").returncode != 0
    left = (box.get(trial.path) or b"").decode()
    if left.count(MINE) != trial.formatted.count(MINE):
        yield "undid a user's line"
    if state != "pending":
        return
    if refused and left != trial.formatted:
        yield "changed the file"
    elif refused:
        yield REFUSED_AMID if trial.is_amid else REFUSED
    elif not same_code(formatter, trial.path, left, trial.base):
        yield "undone to other code"


def outcomes(box: Sandbox, formatter: Formatter, trial: Trial) -> Iterator[str]:
    """The edit's state, and then each fault."""
    make_edit(box, trial)
    box.put(trial.path, trial.formatted.encode())
    state = box.answer("log")["edits"][0]["state"]
    yield state
    twin = shutil.copytree(box.root, box.root.with_name(f"{box.root.name} undone"))
    yield from faults_of_commit(box, formatter, trial, state)
    yield from faults_of_undo(Sandbox(Path(box.program), twin), formatter, trial, state)


def check(box: Sandbox, history: History, edits: int) -> bool:
    passed = True
    every_file = list(history.files(*FILE_BYTES))
    for formatter in FORMATTERS:
        suffixes = tuple(formatter.suffixes.split())
        files = [(path, content) for path, content in every_file if path.endswith(suffixes)]
        if len(files) < FEWEST_FILES:
            continue
        if not shutil.which(formatter.name):
            print(f"{formatter.name} is not installed")
            continue
        for scenario, promised in PROMISED.items():
            counts: Counter[str] = Counter()
            for number, trial in zip(range(edits), trials(formatter, files, scenario)):
                root = box.root.parent / f"{formatter.name} {scenario} {number}"
                found = list(outcomes(Sandbox(Path(box.program), root), formatter, trial))
                counts.update(["edits", *found])
                if set(found) - {"pending", REFUSED_AMID}:
                    print(f"{'':8} edit {number}, {trial.path}: {', '.join(found)}", flush=True)
            total, pending = counts.pop("edits", 0), counts.pop("pending", 0)
            print(
                f"{total:8} edits, {formatter.name}, {scenario}: {pending} pending",
                *(f"{count} {what}" for what, count in counts.items()),
                sep="; ",
                flush=True,
            )
            passed &= pending >= promised * total and set(counts) <= HARMLESS
    return passed
