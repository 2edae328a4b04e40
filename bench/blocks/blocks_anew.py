#!/usr/bin/env python3
"""Checks block edits that keep a file as it is. Usage: blocks_anew.py DRIVER FILES FOLDER...

From each folder FILES files are drawn, and from each file five blocks. Each block is replaced by
itself, and added to the file without it. The files are taken to be valid, so each alarm is listed.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from driver import Driver, texts_in
from whole_files import outcome


def edit_blocks(driver: Driver, path: str, text: str, chance: random.Random) -> Counter[str]:
    counts = Counter(files=1)
    answer = driver.ask(path=path, text=text)
    blocks = sorted({tuple(each) for each in answer["blocks"] if isinstance(each, list)})
    lines = text.split("\n")
    for top, first, last in chance.sample(blocks, min(5, len(blocks))):
        content = [line.removesuffix("\r") for line in lines[top - 1 : last]]
        without = "\n".join(lines[: top - 1] + lines[last:])
        for kind, before, edit in (
            ("replaced", text, (first - 1, last - first + 1, content[first - top :])),
            ("added", without, (top - 1, 0, content)),
        ):
            result = driver.ask(path=path, text=before, edits=[edit])
            counts[f"{kind}: {outcome(result)}"] += 1
            if result["added"]:
                print(f"{path}:{first}: {kind}: {result}", file=sys.stderr)
    return counts


def main(program: str, files: str, *folders: str) -> None:
    driver = Driver(program)
    chance = random.Random(0)
    counts: Counter[str] = Counter()
    for folder in map(Path, folders):
        texts = []
        for path, text in texts_in(folder, "*.*"):
            known = driver.ask(path=path.name, text="", edits=[])
            if known and known["language"] not in ("HTML", "Markdown") and len(text) <= 60_000:
                texts.append((str(path), text))
        for name, text in chance.sample(texts, min(int(files), len(texts))):
            counts += edit_blocks(driver, name, text, chance)
    print(dict(sorted(counts.items())))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 3 else __doc__)
