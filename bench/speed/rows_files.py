"""`read` and `apply` on one file, by size, beside git and the peers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from speed import trials
from speed.document import Document
from speed.fixtures import Fixtures
from speed.measure import Comparison, Contender, Trial, Unavailable
from speed.servers import McpServer
from speed.sources import Sources

FILES_PER_SIZE = 5
LARGEST_REAL_FILE = 1_000_000


@dataclass(frozen=True)
class Size:
    name: str
    size: int
    rounds: int
    read: float
    mcp_read: float
    unchecked_apply: float
    apply: float
    mcp_edit: float


SIZES = [
    Size("13 KB", 13_000, 200, 2, 0.2, 2.5, 3.3, 0.7),
    Size("100 KB", 100_000, 100, 2, 0.4, 2.5, 7, 0.8),
    Size("10 MB", 10_000_000, 15, 1.5, 1, 1.5, 1.5, 1.5),
]


def comparisons_at(fixtures: Fixtures, sources: Sources, size: Size) -> Iterator[Comparison]:
    def documents() -> list[Document]:
        if size.size > sum(len(content) for _, content in sources.files):
            raise Unavailable("the folder has too little source")
        if size.size > LARGEST_REAL_FILE:
            return fixtures.documents([sources.joined(size.size)], sources.suffix)
        return fixtures.documents(sources.near(size.size, FILES_PER_SIZE), sources.suffix)

    def each(make: Callable[..., Trial], *options: str) -> Callable[[], Trial]:
        return lambda: trials.in_turn(make(document, *options) for document in documents())

    def served(make: Callable[[McpServer, Document], Trial]) -> Callable[[], Trial]:
        def set_up() -> Trial:
            made = documents()
            server = McpServer(made[0].box)
            return trials.in_turn(make(server, document) for document in made)

        return set_up

    def together(make: Callable[[list[Document]], list[Trial]]) -> Callable[[], Trial]:
        return lambda: trials.in_turn(make(documents()))

    def row(name: str, set_up: Callable[[], Trial], target: float | None = None) -> Contender:
        bounded = None if name.startswith(("peer", "floor")) else size.size
        return Contender(f"{sources.name} {size.name}: {name}", set_up, target, bounded)

    reads = [
        row("read", each(trials.read), size.read),
        row("read, new version", each(trials.read_new_version), size.read),
        row("read through `git hashline`", each(trials.read, "git", "hashline")),
        row("read --json", each(trials.read_json)),
        row("MCP read", served(trials.read_page), size.mcp_read),
    ]
    yield Comparison(Contender("`git hash-object`", each(trials.hash_object)), reads, size.rounds)
    edits = [
        row("apply, syntax off", each(trials.apply, "--syntax=off"), size.unchecked_apply),
        row("apply", each(trials.apply), size.apply),
        row("apply, two places", each(trials.apply_two), size.apply),
        row("MCP edit", served(trials.edit), size.mcp_edit),
        row("floor: write, sync and rename", each(trials.replace_durably)),
        row("peer `apply_patch`", together(fixtures.peers.apply_patch)),
        row("peer `@oh-my-pi/hashline`, in process", together(fixtures.peers.oh_my_pi)),
    ]
    if size.size <= LARGEST_REAL_FILE:
        edits.insert(3, row("apply, a block", together(trials.apply_block)))
    yield Comparison(Contender("`git apply`", each(trials.git_apply)), edits, size.rounds)


def comparisons(fixtures: Fixtures, sources: Sources) -> Iterator[Comparison]:
    for size in SIZES:
        yield from comparisons_at(fixtures, sources, size)
