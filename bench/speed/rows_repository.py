"""What works on a whole repository: commits, hooks, search and replay."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from sandbox import Sandbox, encoded
from speed import trials
from speed.document import Document
from speed.fixtures import RARE_WORD, Fixtures
from speed.measure import Comparison, Contender, Meter, Trial, expect
from speed.servers import McpServer

COMMON_WORD = "return"
IDLE_HOOK = """#!/bin/sh
git diff-index --cached HEAD >/dev/null &
git rev-parse --git-dir >/dev/null &
git config --list >/dev/null
wait
exec git-hashline --version >/dev/null
"""


def git_commit(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        trials.git_apply(document, "--index")(meter)
        meter.run(document.box, "git", "commit", "-m", "Rename a call")
        document.check_in_git("HEAD")

    return trial


def apply_commit(document: Document) -> Trial:
    def trial(meter: Meter) -> None:
        trials.apply(document, "--commit", "-m", "Rename a call")(meter)
        document.check_in_git("HEAD")

    return trial


def plain_commit(document: Document, hooked: bool) -> Trial:
    box = document.box
    if hooked:
        box.hashline("install")

    def trial(meter: Meter) -> None:
        box.hashline("apply", stdin=encoded(document.next_request()))
        box.git("add", document.path)
        meter.run(box, "git", "commit", "-m", "Rename a call")
        document.check_in_git("HEAD")
        expect((b"\nHashline-" in box.git("cat-file", "commit", "HEAD")) == hooked, "trailers")

    return trial


def commit_with_idle_hooks(document: Document) -> Trial:
    """The processes that the hooks start, with none of their work."""
    for name in ("pre-commit", "commit-msg"):
        hook = document.box.root / ".git" / "hooks" / name
        hook.write_text(IDLE_HOOK)
        hook.chmod(0o755)
    return plain_commit(document, hooked=False)


def commits(fixtures: Fixtures) -> Iterator[Comparison]:
    files = 100_000 // fixtures.shrink

    def small(make: Callable[[Document], Trial]) -> Callable[[], Trial]:
        return lambda: make(fixtures.typical())

    def large(make: Callable[[Document], Trial]) -> Callable[[], Trial]:
        return lambda: make(fixtures.typical(fixtures.many_files(files)))

    for where, place, rounds in (("small repository", small, 60), (f"{files:,} files", large, 15)):
        baseline = Contender("`git apply --index`, `git commit`", place(git_commit))
        row = Contender(f"apply --commit, {where}", place(apply_commit), 2)
        yield Comparison(baseline, [row], rounds)
    for name, make in (("read", trials.read), ("apply", trials.apply)):
        row = Contender(f"{name}, {files:,} files", large(make), 1.2)
        yield Comparison(Contender("small repository", small(make)), [row], 100)
    # The hooks may add twice the time of the commit.
    row = Contender("`git commit` with both hooks", small(partial(plain_commit, hooked=True)), 3)
    floor = Contender("floor: the hooks' processes alone", small(commit_with_idle_hooks))
    baseline = Contender("`git commit`", small(partial(plain_commit, hooked=False)))
    yield Comparison(baseline, [row, floor], 60)


def searches(fixtures: Fixtures) -> Iterator[Comparison]:
    files = 15_000 // fixtures.shrink

    def texts_of(output: bytes) -> list[bytes]:
        return re.findall("^[0-9a-f]{4,8}│(.*)".encode(), output, re.MULTILINE)

    def set_up(word: str, way: str) -> Trial:
        box = fixtures.source_tree(files)
        search = ["git", "grep", "-n", "--untracked", word]
        found = box.output(*search)
        texts = [line.split(b":", 2)[2] for line in found.split(b"\n")[:-1]]
        if way == "git":
            return lambda meter: expect(meter.run(box, *search) == found, "git's hits")
        if way == "grep":
            return lambda meter: expect(
                texts_of(meter.hashline(box, "grep", word)) == texts, "hits"
            )
        server = McpServer(box)

        def first_page(meter: Meter) -> None:
            page = texts_of(server.call("grep", {"pattern": word, "syntax": "basic"}, meter))
            expect(page != [] and page == texts[: len(page)], "the page of hits")

        return first_page

    for kind, word in (("rare", RARE_WORD), ("common", COMMON_WORD)):
        rows = [
            Contender(f"{way}, {kind} word, {files:,} files", partial(set_up, word, way), 1.3)
            for way in ("grep", "MCP grep")
        ]
        baseline = Contender("`git grep -n --untracked`", partial(set_up, word, "git"))
        yield Comparison(baseline, rows, 7)


def replay(box: Sandbox, count: int) -> Trial:
    span = f"HEAD~{count}..HEAD"
    statuses = [commit["status"] for commit in box.answer("replay", span)["commits"]]
    expect(statuses == ["replayed"] * count, "the commits' statuses")
    return lambda meter: meter.hashline(box, "replay", "--strict", span)


def replays(fixtures: Fixtures) -> Iterator[Comparison]:
    count = 1000 // fixtures.shrink
    span = f"HEAD~{count}..HEAD"

    def log() -> Trial:
        box = fixtures.history(count)
        return lambda meter: expect(
            meter.run(box, "git", "log", "-p", span).count(b"\ndiff --git ") == count, "the log"
        )

    row = Contender(
        f"replay, {count:,} commits", lambda: replay(fixtures.history(count), count), 1.5
    )
    yield Comparison(Contender("`git log -p`", log), [row], 15)

    def on_clone(make: Callable[[Sandbox, Sandbox], Trial]) -> Trial:
        origin, clone = fixtures.history(count), fixtures.fresh()
        clone.git("fetch", "-q", str(origin.root), "main:result")
        run = make(origin, clone)

        def trial(meter: Meter) -> None:
            clone.git("checkout", "-qf", "--detach", f"result~{count}")
            run(meter)
            clone.git("diff", "--quiet", "result")

        return trial

    def one_by_one(origin: Sandbox, clone: Sandbox) -> Trial:
        diffs = origin.git("log", "-p", "--reverse", "--format=%x00", span).split(b"\0")[1:]
        return lambda meter: [meter.run(clone, "git", "apply", stdin=diff) for diff in diffs]

    def from_file(origin: Sandbox, clone: Sandbox) -> Trial:
        edits = origin.hashline("export", span)
        return lambda meter: meter.hashline(clone, "replay", "--apply", "--file", "-", stdin=edits)

    row = Contender(f"replay --file --apply, {count:,} edits", partial(on_clone, from_file), 0.1)
    yield Comparison(Contender("one `git apply` each", partial(on_clone, one_by_one)), [row], 3)


def comparisons(fixtures: Fixtures) -> Iterator[Comparison]:
    for part in (commits, searches, replays):
        yield from part(fixtures)
