"""Times contenders against a baseline, in turns, and prints one table row for each."""

import os
import random
import shutil
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from sandbox import Sandbox

MEGABYTE = 1_000_000
# A comparison ends early once it has taken this long and has had this many rounds.
PATIENCE_SECONDS, FEWEST_ROUNDS = 20, 5
# The share of a round's time that the host may take from a virtual machine.
MOST_STOLEN = 0.1
HEADER = """\
| Row | Median | Baseline | Its median | Ratio | Target | Peak memory |
|---|--:|---|--:|--:|--:|--:|"""


class Unavailable(Exception):
    """A contender cannot run here, for the reason given."""


def expect(holds: bool, what: str) -> None:
    if not holds:
        raise RuntimeError(f"wrong result: {what}")


class Meter:
    """Adds up the time of what one trial runs through it. The rest of the trial is free."""

    # Room for any output, so that no allocation is timed.
    _buffer = memoryview(bytearray(b" " * (128 * MEGABYTE)))

    def __init__(self) -> None:
        self.seconds = 0.0

    def run(self, box: Sandbox, *words: str, stdin: bytes = b"") -> bytes:
        """From the spawn to the exit, with the output read from a pipe as an agent's shell does."""
        program = shutil.which(words[0], path=box.environment["PATH"]) or words[0]
        os.chdir(box.root)
        source, errors = os.memfd_create("input"), os.memfd_create("errors")
        os.pwrite(source, stdin, 0)
        reader, writer = os.pipe()
        streams = [(os.POSIX_SPAWN_DUP2, fd, n) for n, fd in enumerate((source, writer, errors))]
        size = 0
        start = time.perf_counter()
        child = os.posix_spawn(program, words, box.environment, file_actions=streams)
        os.close(writer)
        while got := os.readv(reader, [self._buffer[size:]]):
            size += got
        _, status = os.waitpid(child, 0)
        self.seconds += time.perf_counter() - start
        complaint = os.pread(errors, 4096, 0).decode(errors="replace")
        for descriptor in (source, errors, reader):
            os.close(descriptor)
        expect(status == 0, f"{' '.join(words)} failed: {complaint}")
        return bytes(self._buffer[:size])

    def hashline(self, box: Sandbox, *words: str, stdin: bytes = b"") -> bytes:
        return self.run(box, box.program, *words, stdin=stdin)


class MemoryMeter(Meter):
    """Goes through GNU time, because a child's peak starts at its parent's size."""

    peak = 0

    def run(self, box: Sandbox, *words: str, stdin: bytes = b"") -> bytes:
        with tempfile.NamedTemporaryFile() as report:
            output = super().run(box, "time", "-f%M", "-o", report.name, *words, stdin=stdin)
            self.peak = max(self.peak, 1024 * int(report.read()))
        return output


Trial = Callable[[Meter], object]


@dataclass(frozen=True)
class Contender:
    name: str
    # Builds what the trial needs, so that a row that is filtered out costs nothing.
    set_up: Callable[[], Trial]
    target: float | None = None
    # The size of the file, where the promise on memory applies.
    file_size: int | None = None
    # The most peak memory, as a multiple of the baseline's.
    memory_target: float | None = None


@dataclass(frozen=True)
class Comparison:
    baseline: Contender
    rows: list[Contender]
    rounds: int


Round = dict[Contender, float]


def seconds_of(trial: Trial) -> float:
    meter = Meter()
    trial(meter)
    return meter.seconds


def peak_bytes(trial: Trial) -> int:
    meter = MemoryMeter()
    trial(meter)
    return meter.peak


def peak_of(trial: Trial, row: Contender, baseline: Trial) -> str:
    if shutil.which("time") is None:
        return "needs GNU time"
    peak = peak_bytes(trial)
    text = f"{peak / MEGABYTE:.0f} MB" if peak else ""
    over = row.file_size is not None and peak > 4 * row.file_size + 20 * MEGABYTE
    if row.memory_target:
        ratio = peak / peak_bytes(baseline)
        text += f", {ratio:.2f}x"
        over |= ratio > row.memory_target
    return text + " **missed**" * over


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f} ms"


def is_quiet() -> bool:
    """Whether nothing but this process wants a core, once what a trial woke has settled."""
    load = Path("/proc/loadavg")
    for _ in range(20):
        if load.read_text().split()[3].startswith("1/"):
            return True
        time.sleep(0.001)
    return False


def stolen_seconds() -> float:
    """How long the host of a virtual machine has kept its cores waiting so far."""
    return int(Path("/proc/stat").read_text().split()[8]) / os.sysconf("SC_CLK_TCK")


def take_turns(trials: dict[Contender, Trial], rounds: int) -> tuple[list[Round], list[Round]]:
    """The rounds that had the machine to themselves, and the others."""
    quiet: list[Round] = []
    disturbed: list[Round] = []
    rng = random.Random(1)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while len(quiet) < rounds:
        if len(quiet) + len(disturbed) >= FEWEST_ROUNDS and time.monotonic() > deadline:
            break
        times: Round = {}
        alone = is_quiet()
        start, stolen = time.monotonic(), stolen_seconds()
        for contender in rng.sample(list(trials), len(trials)):
            times[contender] = seconds_of(trials[contender])
        alone &= stolen_seconds() - stolen <= MOST_STOLEN * (time.monotonic() - start)
        (quiet if alone and is_quiet() else disturbed).append(times)
    return quiet, disturbed


def compare(baseline: Contender, rows: list[Contender], rounds: int) -> None:
    trials: dict[Contender, Trial] = {}
    for row in rows:
        try:
            trials[row] = row.set_up()
        except Unavailable as reason:
            print(f"| {row.name} | skipped: {reason} | | | | | |")
    if not trials:
        return
    trials[baseline] = baseline.set_up()
    for trial in trials.values():
        seconds_of(trial)
    os.sync()
    quiet, disturbed = take_turns(trials, rounds)
    enough = len(quiet) >= min(rounds, FEWEST_ROUNDS)
    kept = quiet if enough else quiet + disturbed
    base = median(times[baseline] for times in kept)
    for row in filter(trials.__contains__, rows):
        seconds = [times[row] for times in kept]
        ratio = median(seconds) / base
        target = f"{row.target:g}x{' **missed**' * (ratio > row.target)}" if row.target else ""
        name = row.name if enough else f"{row.name} (machine busy)"
        cells = [name, milliseconds(median(seconds)), baseline.name, milliseconds(base)]
        cells += [f"{ratio:.{3 if ratio < 0.1 else 2}f}x", target]
        cells.append(peak_of(trials[row], row, trials[baseline]))
        print(f"| {' | '.join(cells)} |", flush=True)
