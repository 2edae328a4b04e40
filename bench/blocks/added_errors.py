#!/usr/bin/env python3
"""Measures the syntax check on real commits.

Usage: added_errors.py DRIVER COMMITS REPOSITORY...

Committed changes are taken to be valid, so an error found in one is a false alarm. Each changed
file is also broken, by doubling and by dropping the closer of a block, which should be noticed.
"""

import random
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from driver import Driver, lone_closers
from whole_files import outcome

Edit = tuple[int, int, list[str]]


def git(repository: str, *arguments: str) -> str:
    output = subprocess.check_output(["git", "-C", repository, *arguments])
    return output.decode("utf-8", "replace")


def changes(repository: str, commits: str) -> Iterator[tuple[str, str, list[Edit]]]:
    """The path, the old blob's ID and the edits of each modified file."""
    log = git(repository, "log", f"-{commits}", "--no-merges", "--format=", "-pU0",
              "--full-index", "--no-renames", "--diff-filter=M")
    for patch in re.split(r"^diff --git ", log, flags=re.M):
        header = re.search(r"^index (\w+)\.\.\w+ 100\d+\n--- a/(.*)", patch, flags=re.M)
        edits: list[Edit] = []
        for line in patch.split("\n"):
            if hunk := re.match(r"@@ -(\d+)(?:,(\d+))?", line):
                removed = int(hunk[2] or 1)
                edits.append((int(hunk[1]) - (removed > 0), removed, []))
            elif edits and line.startswith("+"):
                edits[-1][2].append(line[1:].removesuffix("\r"))
        if header and edits:
            yield header[2], header[1], edits


def breakages(text: str, blocks: Any, chance: random.Random) -> list[tuple[Edit, range]]:
    """Each edit with the lines that are right to blame: the two closers, or the block."""
    closers = lone_closers(text, blocks)
    if not closers:
        return []
    index = chance.choice(closers)
    first = min(block[0] for block in blocks["blocks"]
                if isinstance(block, list) and block[2] == index + 1)
    return [((index, 0, [text.split("\n")[index].rstrip()]), range(index + 1, index + 3)),
            ((index, 1, []), range(first, index + 2))]


def measure(driver: Driver, repository: str, commits: str,
            counts: defaultdict[str, Counter[str]]) -> None:
    chance = random.Random(0)
    for path, blob, edits in changes(repository, commits):
        if driver.ask(path=path, text="", edits=[]) is None:
            continue
        text = git(repository, "cat-file", "blob", blob)
        answer = driver.ask(path=path, text=text, edits=edits)
        if answer is None or answer["language"] in ("HTML", "Markdown"):
            continue
        tally = counts[answer["language"]]
        tally.update([f"change {outcome(answer)}"])
        if answer["added"]:
            print(f"{repository}: {path} from {blob[:12]}: {answer}", file=sys.stderr)
        blocks = driver.ask(path=path, text=text)
        for edit, right_lines in breakages(text, blocks, chance) if blocks else []:
            answer = driver.ask(path=path, text=text, edits=[edit])
            tally.update([f"breakage {outcome(answer)}"])
            tally["right line"] += answer["added"] in right_lines
            if not answer["added"]:
                print(f"{repository}: {path} from {blob[:12]}: missed {edit}", file=sys.stderr)


def main(program: str, commits: str, *repositories: str) -> None:
    driver = Driver(program)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for repository in repositories:
        measure(driver, repository, commits, counts)
    counts["all"] = sum(counts.values(), Counter())
    for language, tally in sorted(counts.items()):
        print(language, dict(sorted(tally.items())))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) >= 4 else __doc__)
