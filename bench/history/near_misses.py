"""How often an anchor with one wrong digit lands, and how often a right one is refused for it."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from history.changes import Change, History, Hunk
from sandbox import Sandbox, encoded, parse_rows, raw_lines

LINES = 7000
HUNKS_PER_CHANGE = 3
SLIPS_PER_END = 10
PAGE = 200
MOST = {
    "right edits refused": 0.003,
    "wrong range ends that land": 0.002,
    "wrong one-line replacements that land": 0.015,
    "wrong anchors that land outside a partial read": 0.0,
}


def slip(rng: random.Random, anchor: str) -> str:
    at = rng.randrange(len(anchor))
    return anchor[:at] + rng.choice("0123456789abcdef".replace(anchor[at], "")) + anchor[at + 1 :]


@dataclass
class Trials:
    """Real hunks, sent with `--check` to a file that others fill up to its length."""

    box: Sandbox
    rng: random.Random = field(default_factory=lambda: random.Random(1))
    tried: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    header: str = ""
    anchors: list[str] = field(default_factory=list)
    by_anchor: dict[str, int] = field(default_factory=dict)
    shown: set[int] = field(default_factory=set)

    def line_of(self, name: str) -> int | None:
        """A slip may also give a line number."""
        if name.isdigit():
            return int(name) - 1 if 0 < int(name) <= LINES else None
        return self.by_anchor.get(name)

    def lands(self, agent: str, ends: list[str], content: list[str]) -> bool:
        request = {"path": self.header, "old_range": ends, "new_lines": content}
        options = ["--check", "--syntax=off", f"--agent={agent}"]
        answer = self.box.answer("apply", *options, stdin=encoded(request))
        self.shown.update(row["line"] - 1 for row in answer.get("lines", []))
        return bool(answer["ok"]) or answer["code"] == "doubled_boundary"

    def count(self, what: str, failed: bool) -> None:
        self.tried[what] += 1
        self.failed[what] += failed

    def slips(self, ends: list[str]) -> Iterator[tuple[list[str], int | None]]:
        """The ends with one slip, and the line that it names. On one line, it is copied to both."""
        for places in [(0, 1)] if ends[0] == ends[1] else [(0,), (1,)]:
            for _ in range(SLIPS_PER_END):
                wrong = slip(self.rng, ends[places[0]])
                yield [wrong if at in places else ends[at] for at in (0, 1)], self.line_of(wrong)

    def send(self, path: str, old: range, content: list[str]) -> None:
        ends = [self.anchors[old.start], self.anchors[old.stop - 1]]
        self.count("right edits refused", not self.lands("whole", ends, content))
        # A deletion of one line offers nothing to compare, and needs its row's text.
        if len(old) > 1 or content:
            kind = "range ends" if len(old) > 1 else "one-line replacements"
            for wrong, line in self.slips(ends):
                landed = line is not None and self.lands("whole", wrong, content)
                self.count(f"wrong {kind} that land", landed)

        if self.rng.randrange(5) == 0:
            page = range(max(old.start - PAGE // 2, 0), old.stop + PAGE // 2)
            agent = f"part {self.tried.total()}"
            lines = f"--lines={page.start + 1}-{page.stop}"
            self.box.hashline("read", f"--agent={agent}", lines, path)
            self.shown = set(page)
            for wrong, line in self.slips(ends):
                outside = line is not None and line not in self.shown
                landed = outside and self.lands(agent, wrong, content)
                self.count("wrong anchors that land outside a partial read", landed)

    def run(self, change: Change, hunks: list[Hunk], filler: list[bytes]) -> None:
        assert change.old and change.new
        old, new = raw_lines(change.old), raw_lines(change.new)
        room = LINES - len(old)
        start, above = self.rng.randrange(len(filler) - room + 1), self.rng.randint(0, room)
        lines = filler[start : start + above] + old + filler[start + above : start + room]
        path = f"file{PurePath(change.new_path).suffix}"
        self.box.put(path, b"".join(lines))
        self.header, self.anchors, _ = parse_rows(self.box.hashline("read", "--agent=whole", path))
        self.by_anchor = {anchor: line for line, anchor in enumerate(self.anchors)}
        for hunk in self.rng.sample(hunks, min(len(hunks), HUNKS_PER_CHANGE)):
            content = [new[line].decode().rstrip("\r\n") for line in hunk.new]
            self.send(path, range(hunk.old.start + above, hunk.old.stop + above), content)


def is_plain(content: bytes | None) -> bool:
    """UTF-8 with a final newline, and nothing that another guard would refuse."""
    text = (content or b"").decode(errors="replace").replace("\r\n", "\n")
    odd = (c for c in set(text) if c in "\ufeff\ufffd" or (c < " " and c not in "\t\n"))
    return text.endswith("\n") and not any(odd)


def check(box: Sandbox, history: History, commits: int) -> bool:
    fillers: dict[str, list[bytes]] = {}
    for path, content in history.files(1, 200_000):
        if is_plain(content):
            fillers.setdefault(PurePath(path).suffix, []).extend(raw_lines(content))
    trials = Trials(box)
    for change in history.changes(commits):
        filler = fillers.get(PurePath(change.new_path).suffix, [])
        hunks = [hunk for hunk in change.hunks if hunk.old]
        if hunks and len(filler) >= LINES and is_plain(change.old) and is_plain(change.new):
            if (change.old or b"").count(b"\n") <= LINES:
                trials.run(change, hunks, filler)
    rates = {what: trials.failed[what] / max(trials.tried[what], 1) for what in MOST}
    for what, rate in rates.items():
        print(f"{trials.failed[what]:8} of {trials.tried[what]} {what}: {rate:.2%}")
    return all(trials.tried[what] > 0 and rates[what] <= most for what, most in MOST.items())
