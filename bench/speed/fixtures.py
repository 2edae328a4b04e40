"""The repositories that rows run in. The large ones are built once and kept."""

import shutil
import sys
from collections.abc import Callable
from itertools import count, cycle, islice
from pathlib import Path

from sandbox import Sandbox, encoded
from speed.document import Document
from speed.peers import Peers
from speed.servers import McpServer
from speed.sources import Sources

TYPICAL_SIZE = 13_000
EDITS_IN_A_COMMIT = 100
RARE_WORD = "a_word_in_one_file"


def commit_all(box: Sandbox, *paths: str) -> None:
    box.git("add", "--", *paths or ["."])
    box.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "Add files")


class Fixtures:
    def __init__(self, program: Path, scratch: Path, sources: Sources, shrink: int) -> None:
        """`shrink` divides the size of the large fixtures."""
        self.program, self.scratch, self.sources, self.shrink = program, scratch, sources, shrink
        self.peers = Peers(scratch / "peers")
        self._numbers = count()

    def fresh(self) -> Sandbox:
        return Sandbox(self.program, self.scratch / "fresh" / str(next(self._numbers)))

    def copy_of(self, original: Sandbox) -> Sandbox:
        root = self.scratch / "fresh" / str(next(self._numbers))
        box = Sandbox(self.program, shutil.copytree(original.root, root))
        box.git("update-index", "-q", "--refresh")
        return box

    def discard_fresh(self) -> None:
        shutil.rmtree(self.scratch / "fresh", ignore_errors=True)

    def documents(
        self, contents: list[bytes], suffix: str, box: Sandbox | None = None
    ) -> list[Document]:
        """Committed, and read whole once."""
        box = box or self.fresh()
        names = [f"file{next(self._numbers)}{suffix}" for _ in contents]
        documents = [Document(box, name, content) for name, content in zip(names, contents)]
        commit_all(box, *names)
        box.hashline("read", *names)
        return documents

    def typical(self, box: Sandbox | None = None) -> Document:
        return self.documents(self.sources.near(TYPICAL_SIZE, 1), self.sources.suffix, box)[0]

    def _kept(self, kind: str, size: int, build: Callable[[Sandbox], None]) -> Sandbox:
        root = self.scratch / "kept" / f"{self.sources.name}-{kind}-{size}"
        done = root / ".git" / "built"
        if not done.exists():
            print(f"building {root}", file=sys.stderr)
            shutil.rmtree(root, ignore_errors=True)
            build(Sandbox(self.program, root))
            done.touch()
        return Sandbox(self.program, root)

    def many_files(self, size: int) -> Sandbox:
        def build(box: Sandbox) -> None:
            for number in range(size):
                box.put(f"d{number // 2500}/d{number // 50}/{number}.txt", b"%d\n" % (number % 997))
            commit_all(box)

        return self._kept("files", size, build)

    def source_tree(self, size: int) -> Sandbox:
        """The sources, in as many copies as it takes."""

        def build(box: Sandbox) -> None:
            for number, (path, content) in enumerate(islice(cycle(self.sources.files), size)):
                box.put(f"copy{number // len(self.sources.files)}/{path}", content)
            box.put("rare.txt", f"{RARE_WORD}\n".encode())
            commit_all(box)

        return self._kept("tree", size, build)

    def history(self, size: int) -> Sandbox:
        """After the first commit, one recorded edit in each, spread over twenty files."""

        def build(box: Sandbox) -> None:
            contents = self.sources.near(TYPICAL_SIZE, 20)
            documents = self.documents(contents, self.sources.suffix, box)
            for document in islice(cycle(documents), size):
                box.hashline("apply", "--commit", stdin=encoded(document.next_request()))
            box.git("gc", "-q")

        return self._kept("history", size, build)

    def journal(self, size: int) -> Sandbox:
        """With this many edits on record, all in one typical file, and committed in batches."""

        def build(box: Sandbox) -> None:
            content = self.sources.near(TYPICAL_SIZE, 1)[0]
            document = Document(box, f"busy{self.sources.suffix}", content)
            commit_all(box)
            server = McpServer(box)
            for number in range(1, size + 1):
                server.edit(document)
                if number % EDITS_IN_A_COMMIT == 0 or number == size:
                    box.hashline("commit", "-m", "Rename calls")
                    document.check_in_git("HEAD")
            box.git("gc", "-q")

        return self._kept("closed", size, build)

    def edited_before(self, edits: int) -> Document:
        """The file of `journal`, read whole once, in a copy of that repository."""
        box, path = self.copy_of(self.journal(edits)), f"busy{self.sources.suffix}"
        document = Document(box, path, (box.root / path).read_bytes(), edits)
        box.hashline("read", path)
        return document
