#!/usr/bin/env python3
"""Checks each file as if it were written anew. Usage: whole_files.py DRIVER FOLDER...

The files are taken to be valid. Each alarm is listed, since a project's tests may hold files that
are broken on purpose.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

from driver import Driver, texts_in


def outcome(answer: dict[str, object]) -> str:
    if not answer["added"]:
        return "passed"
    return "refused" if answer["proven"] else "warned"


def main(program: str, *folders: str) -> None:
    driver = Driver(program)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for folder in map(Path, folders):
        for path, text in texts_in(folder, "*.*"):
            lines = text.removesuffix("\n").split("\n")
            answer = driver.ask(path=str(path.relative_to(folder)), text="", edits=[(0, 0, lines)])
            if answer is None or answer["language"] in ("HTML", "Markdown"):
                continue
            for key in (answer["language"], "all"):
                counts[key].update(["files", outcome(answer)])
            if answer["added"]:
                print(f"{path}:{answer['added']}: {outcome(answer)}: {answer.get('cause')}",
                      file=sys.stderr)
    for language, tally in sorted(counts.items()):
        print(language, dict(tally))


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
