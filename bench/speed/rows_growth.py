"""How time grows with ten times the input, and memory with a server's age."""

import re
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count

from sandbox import encoded, parse_rows
from speed import trials
from speed.document import check_read, header_of
from speed.fixtures import TYPICAL_SIZE, Fixtures
from speed.measure import MEGABYTE, Comparison, Contender, Meter, Trial, expect
from speed.rows_repository import replay
from speed.servers import McpServer


def on_file(fixtures: Fixtures, make: Callable[..., Trial], size: int) -> Trial:
    return make(*fixtures.documents([fixtures.sources.joined(size)], ".txt"))


def read_bytes(fixtures: Fixtures, content: bytes) -> Trial:
    box = fixtures.fresh()
    box.put("file", content)
    return lambda meter: check_read(meter.hashline(box, "read", "file"), "file", content)


def replace_lines(fixtures: Fixtures, content: bytes, files: int, edits: int) -> Trial:
    """One request that replaces evenly spread lines in each file, which it has read."""
    box = fixtures.fresh()
    paths = [f"file{number}" for number in range(files)]
    lines = content.split(b"\n")[:-1]
    places = [(2 * edit + 1) * len(lines) // (2 * edits) for edit in range(edits)]
    rounds = count()

    def trial(meter: Meter) -> None:
        for path in paths:
            box.put(path, content)
        anchors = parse_rows(box.hashline("read", *paths))[1]
        text = f"round {next(rounds)}"
        patch = [{"old_range": [anchors[at]] * 2, "new_lines": [text]} for at in places]
        requests = [{"path": header_of(path, content), "patch": patch} for path in paths]
        meter.hashline(box, "apply", stdin=encoded(requests))
        for at in places:
            lines[at] = text.encode()
        expected = b"\n".join(lines) + b"\n"
        expect(all(box.get(path) == expected for path in paths), "the edited files")

    return trial


def log(fixtures: Fixtures, size: int) -> Trial:
    box = fixtures.journal(size)
    return lambda meter: expect(
        len(re.findall(rb"^edit ", meter.hashline(box, "log"), re.MULTILINE)) >= size, "the log"
    )


def comparisons(fixtures: Fixtures) -> Iterator[Comparison]:
    def tenfold(name: str, size: int, set_up: Callable[[int], Trial], unit: int = 0) -> Comparison:
        """`unit` is the bytes of the file for each step of `size`, where memory is promised."""
        size //= fixtures.shrink
        file_size = unit * size or None
        row = Contender(f"growth: {name.format(size)}", partial(set_up, size), 12, file_size)
        return Comparison(Contender("a tenth of it", partial(set_up, size // 10)), [row], 5)

    def equal_lines(size: int) -> bytes:
        return b"}\n" * size

    def one_line(size: int) -> bytes:
        return b"first\n" + fixtures.sources.joined(size).replace(b"\n", b" ") + b"\n"

    def read_made(content: Callable[[int], bytes], size: int) -> Trial:
        return read_bytes(fixtures, content(size))

    def edit_made(content: Callable[[int], bytes], size: int) -> Trial:
        return replace_lines(fixtures, content(size), 1, 1)

    def many_edits(size: int) -> Trial:
        return replace_lines(fixtures, fixtures.sources.joined(400 * size), 1, size)

    def many_files(size: int) -> Trial:
        return replace_lines(fixtures, fixtures.sources.near(TYPICAL_SIZE, 1)[0], size, 1)

    for name, make in (("read", trials.read), ("apply", trials.apply)):
        yield tenfold(name + ", {:,} bytes", 10 * MEGABYTE, partial(on_file, fixtures, make), 1)
    for name, size, content, unit in (
        ("{:,} equal lines", 1_000_000, equal_lines, 2),
        ("a line of {:,} bytes", 50 * MEGABYTE, one_line, 1),
    ):
        yield tenfold(f"read, {name}", size, partial(read_made, content), unit)
        yield tenfold(f"apply, {name}", size, partial(edit_made, content), unit)
    yield tenfold("apply, {:,} edits", 10_000, many_edits)
    yield tenfold("apply, {:,} files", 1000, many_files)
    yield tenfold("replay, {:,} commits", 1000, lambda n: replay(fixtures.history(n), n))
    yield tenfold("log, {:,} journal entries", 100_000, partial(log, fixtures))


def server_memory(fixtures: Fixtures) -> str:
    """Over twenty typical files, with one edit in every ten calls."""
    contents = fixtures.sources.near(TYPICAL_SIZE, 20)
    documents = fixtures.documents(contents, fixtures.sources.suffix)
    server = McpServer(documents[0].box)

    def size_after(what: str) -> str:
        return f"{server.resident_bytes() / MEGABYTE:.1f} MB after {what}"

    sizes = []
    marks = (1000, 100_000 // fixtures.shrink)
    for calls in range(10, marks[-1] + 1, 10):
        document = documents[calls // 10 % len(documents)]
        for _ in range(8):
            server.call("read", {"path": document.path})
        server.call("edit", server.next_request(document))
        document.check()
        if calls in marks:
            sizes.append(size_after(f"{calls:,} calls"))
    # An idle server fills its cache of parses.
    time.sleep(1)
    sizes.append(size_after("an idle second"))
    return f"The server's memory: {', '.join(sizes)}."
