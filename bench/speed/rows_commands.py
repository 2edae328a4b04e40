"""The other commands, each after one edit of a typical file, beside the nearest that git has."""

from collections.abc import Callable, Iterator
from functools import partial

from sandbox import encoded
from speed import trials
from speed.document import Document, header_of
from speed.fixtures import Fixtures
from speed.measure import Comparison, Contender, Meter, Trial, expect
from speed.servers import McpServer

ROUNDS = 30
Maker = Callable[[Document], Trial]


def after_edit(words: str, check: Callable[[Document, bytes, bytes], object]) -> Maker:
    """Runs `words` with one edit pending. `check` gets the edit's new line and the output."""

    def make(document: Document) -> Trial:
        def trial(meter: Meter) -> None:
            request = document.next_request()
            staging = ["--stage"] if "verify" in words or "--cached" in words else []
            document.box.hashline("apply", *staging, stdin=encoded(request))
            output = meter.run(document.box, *words.format(document.path).split())
            line = request["patch"][0]["new_lines"][0].strip().encode()
            expect(check(document, line, output) is not False, words)
            document.box.run("git", "commit", "-qam", "Rename a call")

        return trial

    return make


def shows_line(_: Document, line: bytes, output: bytes) -> bool:
    return line in output


def names_file(document: Document, _: bytes, output: bytes) -> bool:
    return document.path.encode() in output


def is_silent(_: Document, __: bytes, output: bytes) -> bool:
    return output == b""


def is_staged(document: Document, _: bytes, __: bytes) -> None:
    document.check_in_git("")


def is_committed(document: Document, _: bytes, __: bytes) -> None:
    document.check_in_git("HEAD")


def write(document: Document, served: bool = False) -> Trial:
    server = McpServer(document.box) if served else None

    def trial(meter: Meter) -> None:
        header = header_of(document.path, document.content())
        document.next_edit()
        if server:
            server.call("write", {"path": header, "content": document.content().decode()}, meter)
        else:
            meter.hashline(document.box, "write", header, stdin=document.content())
        document.check()

    return trial


def undo(document: Document, served: bool = False) -> Trial:
    server = McpServer(document.box) if served else None

    def trial(meter: Meter) -> None:
        lines = list(document.lines)
        if server:
            server.edit(document)
            server.call("undo", {}, meter)
        else:
            document.box.hashline("apply", stdin=encoded(document.next_request()))
            meter.hashline(document.box, "undo")
        document.lines = lines
        document.check()

    return trial


def commit(document: Document) -> Trial:
    return after_edit("git-hashline commit -m Rename", is_committed)(document)


def three_way(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        request = document.next_request()
        shifted = b"an outside change\n"
        document.box.put(document.path, shifted + (document.box.root / document.path).read_bytes())
        meter.hashline(document.box, "apply", "--3way", "--syntax=off", stdin=encoded(request))
        expect(document.box.get(document.path) == shifted + document.content(), "the carried edit")
        document.box.put(document.path, document.content())

    return trial


def apply_stage(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        trials.apply(document, "--stage")(meter)
        document.check_in_git("")

    return trial


def prints(text: bytes, *words: str) -> Maker:
    return lambda document: lambda meter: expect(text in meter.run(document.box, *words), words[1])


def install_and_uninstall(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        for command in ("install", "uninstall"):
            meter.hashline(document.box, command)
            installed = document.box.get(".git/hooks/pre-commit") is not None
            expect(installed == (command == "install"), "the hooks")

    return trial


def comparisons(fixtures: Fixtures) -> Iterator[Comparison]:
    def contender(name: str, make: Maker) -> Contender:
        return Contender(name, lambda: make(fixtures.typical()))

    edits: list[tuple[str, Maker]] = [
        ("write", write),
        ("MCP write", partial(write, served=True)),
        ("undo", undo),
        ("MCP undo", partial(undo, served=True)),
        ("apply --3way, stale", three_way),
        ("apply --stage", apply_stage),
    ]
    rows = [contender(*edit) for edit in edits]
    yield Comparison(contender("`git apply`", trials.git_apply), rows, ROUNDS)

    rows = [
        contender("--version", prints(b"git-hashline ", "git-hashline", "--version")),
        contender("prompt", prints(b"anchor", "git-hashline", "prompt")),
        contender("install, then uninstall", install_and_uninstall),
    ]
    baseline = contender("`git config --list`", prints(b"gc.auto=0", "git", "config", "--list"))
    yield Comparison(baseline, rows, ROUNDS)

    for ours, ours_check, gits, gits_check in (
        ("read --outline {}", names_file, "grep -n ^[a-z] {}", names_file),
        ("log -n 10", names_file, "log -n 10 --stat", names_file),
        ("show", shows_line, "diff", shows_line),
        ("export", names_file, "diff", shows_line),
        ("stage", is_staged, "add {}", is_staged),
        ("commit -m Rename", is_committed, "commit -am Rename", is_committed),
        ("verify --strict", is_silent, "diff --cached", shows_line),
    ):
        row = contender(ours.removesuffix(" {}"), after_edit(f"git-hashline {ours}", ours_check))
        title = f"`git {gits.removesuffix(' {}')}`"
        yield Comparison(contender(title, after_edit(f"git {gits}", gits_check)), [row], ROUNDS)
