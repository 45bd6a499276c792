"""Bots that see each other, against those of the first release: their logins, CPU and memory."""

import json
import statistics
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from benchmarks.release import python, trees
from benchmarks.rows import Row, at_most
from benchmarks.walking import server

LOGINS = 60
_SCRIPT = str(Path(__file__).with_name("crowd_script.py"))


@contextmanager
def _sandbox() -> Iterator[Mapping[str, str]]:
    with tempfile.TemporaryDirectory() as data, server("-m", "benchmarks.crowd_realm", data) as at:
        values = {"SERVER": at, "ACCOUNT": "bot", "PASSWORD": "sandbox", "BUILD": "12340"}
        yield {f"WOWPROBE_{name}": value for name, value in {**values, "DATA": data}.items()}


def _rows(settings: Mapping[str, str], bots: int, seconds: float, rounds: int) -> Iterator[Row]:
    with trees() as both:

        def once(tree: Path, count: int, seconds: float) -> dict[str, float]:
            return json.loads(python(tree, [_SCRIPT, str(count), str(seconds)], settings).stdout)

        once(both[0], max(bots, LOGINS), 0)  # this makes the characters
        logins = [[once(tree, LOGINS, 0) for tree in both] for _ in range(rounds)]
        walks = [[once(tree, bots, seconds) for tree in both] for _ in range(rounds)]
    if (seen := min(run["seen"] for pair in walks for run in pair)) < bots - 1:
        raise SystemExit(f"A bot saw only {seen} others. Put the characters in one place.")

    def medians(pairs: list[list[dict[str, float]]], name: str, scale: float) -> list[float]:
        sides = zip(*pairs, strict=True)
        return [statistics.median(run[name] for run in side) * scale for side in sides]

    crowd = f"{bots} walking bots that see each other"
    yield at_most(f"CPU of {crowd}", *medians(walks, "walking", 1000), 0.6, "ms/s")
    yield at_most("memory of a bot in that crowd", *medians(walks, "bot", 1e-3), 1, "KB")
    yield at_most("memory of their process", *medians(walks, "process", 1e-6), 1, "MB")
    yield at_most(
        f"CPU for {LOGINS} logins, from the start", *medians(logins, "logins", 1), 0.5, "s"
    )
    ours, theirs = medians(logins, "waited", 1)
    yield Row(
        "time for them", f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}x", "", True
    )


def run(live: bool, bots: int, seconds: float, rounds: int) -> Iterator[Row]:
    """With `live`, the WOWPROBE_* variables name the server, and accounts with a number added."""
    if live:
        yield from _rows({}, bots, seconds, rounds)
        return
    with _sandbox() as settings:
        yield from _rows(settings, bots, seconds, rounds)
