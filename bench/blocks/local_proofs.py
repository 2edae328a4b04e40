#!/usr/bin/env python3
"""Holds the proof that an edit adds no error against a parse of the whole file.

Usage: local_proofs.py DRIVER EDITS_PER_FILE FOLDER...

A proof is wrong where the file parsed and no longer does. In a file that had errors, the parse can
raise a false alarm, so those disagreements are counted apart.
"""

import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

from driver import Driver, texts_in

Edit = tuple[int, int, list[str]]
PIECES = [*"{}()[];,\"'`/\\<", "/*", "*/", "//", "${", " else ", "} else {", "#else", "#endif", "x"]


def random_edit(lines: list[str], chance: random.Random) -> Edit:
    index = chance.randrange(len(lines) - 1)
    line = lines[index]
    at = chance.randrange(len(line) + 1)
    other = chance.randrange(len(lines))
    words = re.split(r"(\w+)", line)
    words[chance.randrange(len(words))] = chance.choice(re.split(r"(\w+)", lines[other]))
    return chance.choice([
        (index, 1, [line[:at] + chance.choice(PIECES) + line[at:]]),
        (index, 1, [line[:at] + line[at + 1 :]]),
        (index, 1, [line[:-1]]),
        (index, 1, ["".join(words)]),
        (index, 1, [lines[other]]),
        (index, 0, lines[other : other + chance.randint(1, 5)]),
        (index, min(chance.randint(1, 5), len(lines) - 1 - index), []),
    ])  # fmt: skip


def random_request(lines: list[str], chance: random.Random) -> list[Edit]:
    """One edit, or two that do not meet."""
    first, second = sorted(random_edit(lines, chance) for _ in range(2))
    apart = first[0] + first[1] < second[0]
    return chance.choice([[first], [second], [first, second] if apart else [first]])


def main(program: str, edits_per_file: str, *folders: str) -> int:
    driver = Driver(program)
    chance = random.Random(0)
    counts: defaultdict[str, Counter[str]] = defaultdict(lambda: Counter(wrong=0))
    for path, text in (found for folder in folders for found in texts_in(Path(folder), "*.*")):
        lines = text.split("\n")
        if not 50 < len(lines) < 5000 or "\r" in text or not driver.ask(path=path.name, text=""):
            continue
        for _ in range(int(edits_per_file)):
            edits = random_request(lines, chance)
            if not (answer := driver.ask(path=path.name, text=text, edits=edits)):
                continue
            tally = counts[answer["language"]]
            tally.update(edits=1, harmless=not answer["added"], proven=answer["proven"])
            if answer["proven"] and answer["added"]:
                kind = "in_files_with_errors" if answer["had_errors"] else "wrong"
                tally[kind] += 1
                print(f"{path}: {kind}: {edits}, error at {answer['added']}", file=sys.stderr)
    for language, tally in sorted(counts.items()):
        if tally["proven"] > 0:
            print(language, dict(tally))
    return int(any(tally["wrong"] for tally in counts.values()))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) >= 4 else __doc__)
