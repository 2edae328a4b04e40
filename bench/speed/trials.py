"""One checked run of a command on a document."""

import json
import os
import time
from collections.abc import Iterable
from functools import partial
from itertools import cycle

from sandbox import encoded
from speed.document import ROW_PREFIX, Document, check_read, header_of
from speed.measure import Meter, Trial, expect
from speed.servers import McpServer


def in_turn(trials: Iterable[Trial]) -> Trial:
    endless = cycle(list(trials))
    return lambda meter: next(endless)(meter)


def hash_object(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        blob = meter.run(document.box, "git", "hash-object", document.path).decode()
        expect(header_of(document.path, document.content()).endswith(blob[:6].upper()), "the ID")

    return trial


def read(document: Document, *program: str) -> Trial:
    def trial(meter: Meter) -> None:
        output = meter.run(document.box, *program or [document.box.program], "read", document.path)
        check_read(output, document.path, document.content())

    return trial


def read_json(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        (file,) = json.loads(meter.hashline(document.box, "read", "--json", document.path))["files"]
        text = "".join(f"{row['text']}\n" for row in file["lines"])
        expect(text == document.content().decode(errors="replace"), "the rows")

    return trial


def read_new_version(document: Document) -> Trial:
    """The first read of a version also keeps a copy of it, for `--3way`."""

    def trial(meter: Meter) -> None:
        document.next_edit()
        (document.box.root / document.path).unlink()
        document.box.put(document.path, document.content())
        read(document)(meter)

    return trial


def read_page(server: McpServer, document: Document) -> Trial:
    content = document.content()
    header = header_of(document.path, content).encode()

    def trial(meter: Meter) -> None:
        first, _, rest = server.call("read", {"path": document.path}, meter).partition(b"\n")
        rows = ROW_PREFIX.sub(b"", rest.partition(b"[page full")[0])
        expect(first == header and rows != b"" and content.startswith(rows), "the page")

    return trial


def git_apply(document: Document, *options: str) -> Trial:
    def trial(meter: Meter) -> None:
        meter.run(document.box, "git", "apply", *options, stdin=document.next_edit().diff())
        document.check()

    return trial


def replace_durably(document: Document) -> Trial:
    """What the disk alone charges for a safe write, which `git apply` does not make."""
    staged, target = document.box.root / "staged", document.box.root / document.path

    def trial(meter: Meter) -> None:
        document.next_edit()
        content = document.content()
        start = time.perf_counter()
        with open(staged, "xb", buffering=0) as file:
            file.write(content)
            os.fdatasync(file)
        os.rename(staged, target)
        meter.seconds += time.perf_counter() - start
        document.check()

    return trial


def apply(document: Document, *options: str) -> Trial:
    def trial(meter: Meter) -> None:
        meter.hashline(document.box, "apply", *options, stdin=encoded(document.next_request()))
        document.check()

    return trial


def apply_two(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        request, other = document.next_request(), document.next_request()
        if other["patch"][0]["old_range"] == request["patch"][0]["old_range"]:
            request["patch"].clear()
        request["patch"] += other["patch"]
        meter.hashline(document.box, "apply", stdin=encoded(request))
        document.check()

    return trial


def apply_block(documents: list[Document]) -> list[Trial]:
    """Replaces blocks of one line, in the documents that have some."""

    def is_block(document: Document, number: int) -> bool:
        answer = document.box.answer("read", "--block", str(number), document.path)
        return bool(answer["ok"]) and len(answer["files"][0]["lines"]) == 1

    def trial(document: Document, meter: Meter) -> None:
        request = document.next_request()
        (change,) = request["patch"]
        change["block"] = change.pop("old_range")[0]
        meter.hashline(document.box, "apply", stdin=encoded(request))
        document.check()

    return [partial(trial, each) for each in documents if each.narrow(partial(is_block, each), 20)]


def edit(server: McpServer, document: Document) -> Trial:
    server.call("read", {"path": document.path})

    def trial(meter: Meter) -> None:
        server.call("edit", server.next_request(document), meter)
        document.check()

    return trial
