#!/usr/bin/env python3
"""Holds the checks of random one-line edits against Python's own parser.

Usage: python_edits.py DRIVER FOLDER EDITS_PER_FILE
"""

import ast
import random
import sys
import warnings
from collections import Counter
from pathlib import Path

from driver import Driver, texts_in
from whole_files import outcome


def is_valid(lines: list[str]) -> bool:
    try:
        ast.parse("\n".join(lines))
    except (SyntaxError, ValueError):
        return False
    return True


def random_edit(lines: list[str], chance: random.Random) -> tuple[int, int, list[str]]:
    index = chance.randrange(len(lines) - 1)
    line = lines[index]
    contents = [[], [line, line], ["  " + line], [line.removeprefix("    ")], [line + "  # x"],
                [line.replace("e", "x", 1)], [chance.choice(lines)]]
    return index, 1, chance.choice(contents)


def main(program: str, folder: str, edits_per_file: str) -> int:
    warnings.simplefilter("ignore")
    driver = Driver(program)
    chance = random.Random(0)
    counts: Counter[str] = Counter()
    for path, text in texts_in(Path(folder), "*.py"):
        lines = text.split("\n")
        if len(lines) < 50 or "\r" in text or not is_valid(lines):
            continue
        for _ in range(int(edits_per_file)):
            index, removed, content = edit = random_edit(lines, chance)
            valid = is_valid(lines[:index] + content + lines[index + removed :])
            answer = driver.ask(path=path.name, text=text, edits=[edit])
            counts[f"{'valid' if valid else 'broken'} {outcome(answer)}"] += 1
            if valid == bool(answer["added"]):
                print(f"{path}:{index + 1}: {content}, valid: {valid}, {answer}", file=sys.stderr)
    print(dict(sorted(counts.items())))
    return int(counts["valid refused"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 4 else __doc__)
