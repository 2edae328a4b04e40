"""What the record of edits costs: a long closed history, many open edits, and `status`."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from functools import cache, partial

from sandbox import Sandbox, raw_lines
from speed import trials
from speed.document import Document
from speed.fixtures import TYPICAL_SIZE, Fixtures
from speed.measure import MEGABYTE, Comparison, Contender, Meter, Trial, expect
from speed.rows_commands import Maker, after_edit, commit, names_file, undo
from speed.rows_repository import plain_commit
from speed.servers import McpServer

BUSY_FILE_LINES = 3800


def restorer(box: Sandbox) -> Callable[[], None]:
    """Gives what puts the worktree and `.git` back as they are now."""
    saved = box.root.with_suffix(".saved")
    shutil.copytree(box.root, saved)

    def restore() -> None:
        shutil.rmtree(box.root)
        shutil.copytree(saved, box.root)
        box.git("update-index", "-q", "--refresh")
        # Or the trial's own sync would pay for the copy.
        os.sync()

    return restore


def make_edits(documents: list[Document], each: int) -> None:
    server = McpServer(documents[0].box)
    for document in documents:
        for _ in range(each):
            server.edit(document)
        document.check()


def type_a_line(document: Document) -> None:
    """As the user would, once the agent's edits are made: the model's places no longer hold."""
    document.lines.insert(len(document.lines) // 2, b"    typed_by_hand()\n")
    document.box.put(document.path, document.content())


def closed_edits(fixtures: Fixtures) -> Iterator[Comparison]:
    size = 100_000 // fixtures.shrink

    def set_up(make: Maker, edits: int) -> Trial:
        return make(fixtures.edited_before(edits))

    rows: list[tuple[str, Maker, float]] = [
        # "No slower" is held to 5%, which is about what two runs of one command differ by.
        ("apply", trials.apply, 1.05),
        ("status", after_edit("git-hashline status", names_file), 1.5),
        ("log -n 10", after_edit("git-hashline log -n 10", names_file), 1.5),
        ("undo", undo, 1.5),
        ("commit", commit, 1.5),
        ("`git commit` with hooks", partial(plain_commit, hooked=True), 1.5),
    ]
    for name, make, target in rows:
        title = f"history: {name}, {size:,} closed edits"
        row = Contender(title, partial(set_up, make, size), target, memory_target=1.5)
        yield Comparison(Contender("a new journal", partial(set_up, make, 0)), [row], 50)


def pending_edits(fixtures: Fixtures) -> Iterator[Comparison]:
    edits = 500 // fixtures.shrink

    def set_up(hooked: bool, after_status: bool = False) -> Trial:
        content = b"".join(raw_lines(fixtures.sources.joined(MEGABYTE))[:BUSY_FILE_LINES])
        (document,) = fixtures.documents([content], fixtures.sources.suffix)
        box = document.box
        if hooked:
            box.hashline("install")
        make_edits([document], edits)
        type_a_line(document)
        restore = restorer(box)

        def trial(meter: Meter) -> None:
            restore()
            if after_status:
                box.hashline("status")
            meter.run(box, "git", "commit", "-am", "Rename calls")
            document.check_in_git("HEAD")
            expect((b"\nHashline-" in box.git("cat-file", "commit", "HEAD")) == hooked, "trailers")

        return trial

    title = f"history: `git commit -a` with hooks, {edits} pending edits and a typed line"
    rows = [
        Contender(title, partial(set_up, True), 5),
        Contender(f"{title}, after `status`", partial(set_up, True, after_status=True), 5),
    ]
    yield Comparison(Contender("`git commit -a`", partial(set_up, False)), rows, 20)


def commit_each(fixtures: Fixtures) -> Iterator[Comparison]:
    size = 500 // fixtures.shrink

    def set_up(edits: int, spread: bool) -> Trial:
        files = edits if spread else 1
        contents = fixtures.sources.near(TYPICAL_SIZE, 1) * files
        documents = fixtures.documents(contents, fixtures.sources.suffix)
        box = documents[0].box
        make_edits(documents, edits // files)
        restore = restorer(box)

        def trial(meter: Meter) -> None:
            restore()
            meter.hashline(box, "commit", "--each")
            expect(int(box.git("rev-list", "--count", "HEAD")) == 1 + edits, "a commit for each")
            expect(box.git("status", "--porcelain") == b"", "nothing left to commit")
            documents[-1].check_in_git("HEAD")

        return trial

    for where, spread in (("one file", False), ("as many files", True)):
        title = f"history: commit --each, {size} edits in {where}"
        row = Contender(title, partial(set_up, size, spread), 12)
        yield Comparison(Contender("a tenth of it", partial(set_up, size // 10, spread)), [row], 5)


def status(fixtures: Fixtures) -> Iterator[Comparison]:
    @cache
    def dirty_repository(files: int, edited: int) -> tuple[Sandbox, list[str]]:
        """With the paths that have changes. The user has changed five files and made one."""
        box = fixtures.copy_of(fixtures.many_files(files))
        contents = fixtures.sources.near(TYPICAL_SIZE, 1) * (edited + 4)
        documents = fixtures.documents(contents, fixtures.sources.suffix, box)
        make_edits(documents[:edited], 2)
        for document in documents[edited - 1 :]:
            type_a_line(document)
        box.put("notes.txt", b"the user's\n")
        # git reads again any file that is from the same second as the index.
        time.sleep(1)
        box.git("status")
        return box, [document.path for document in documents]

    def set_up(program: str, files: int, edited: int) -> Trial:
        box, paths = dirty_repository(files, edited)

        def trial(meter: Meter) -> None:
            output = meter.run(box, program, "status").decode()
            expect(all(path in output for path in [*paths, "notes.txt"]), "the changed files")

        return trial

    for files in (100, 10_000 // fixtures.shrink):
        for edited in (3, 100):
            title = f"history: status, {files:,} files and {edited} edited"
            row = Contender(title, partial(set_up, "git-hashline", files, edited), 1.5)
            baseline = Contender("`git status`", partial(set_up, "git", files, edited))
            yield Comparison(baseline, [row], 60)


def first_apply(fixtures: Fixtures) -> Iterator[Comparison]:
    def set_up(make: Maker, uncommitted: bool = False) -> Trial:
        contents = fixtures.sources.near(TYPICAL_SIZE, 1) * 2
        document, other = fixtures.documents(contents, fixtures.sources.suffix)
        # So that the trial does not also make the journal.
        make_edits([other], 1)
        if uncommitted:
            document.next_edit()
            document.box.put(document.path, document.content())
            document.box.hashline("read", document.path)
        lines, restore, edit = list(document.lines), restorer(document.box), make(document)

        def trial(meter: Meter) -> None:
            restore()
            document.lines = list(lines)
            edit(meter)

        return trial

    title = "history: first apply to a file"
    rows = [
        Contender(title, partial(set_up, trials.apply)),
        Contender(f"{title} that the user has changed", partial(set_up, trials.apply, True)),
    ]
    yield Comparison(Contender("`git apply`", partial(set_up, trials.git_apply)), rows, 50)


def comparisons(fixtures: Fixtures) -> Iterator[Comparison]:
    for part in (closed_edits, pending_edits, commit_each, status, first_apply):
        yield from part(fixtures)
