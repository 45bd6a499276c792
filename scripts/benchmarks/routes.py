"""Routes on real tiles: their speed, and how they agree with Detour's answers."""

import asyncio
import json
import statistics
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.rows import Row
from benchmarks.walking import apart
from wowprobe import NavMesh, load_navmesh
from wowprobe.cli.running import run as run_command

_TO_THE_SHIP = (36, (-14.6, -385.5, 62.5), (-87.4, -819.9, 39.3))
_TO_THE_DOOR = (0, (-8949.95, -132.49, 83.53), (-11208.5, 1679.0, 24.4))
_ROUNDS = 9


def _milliseconds(
    mesh: NavMesh | Path, trip: tuple[int, tuple[float, ...], tuple[float, ...]]
) -> float:
    """With a folder for the mesh, no tile is loaded yet."""
    start = time.process_time()
    route = (load_navmesh(mesh) if isinstance(mesh, Path) else mesh).route(*trip)
    if not route.complete:
        raise SystemExit(f"These tiles lack the benchmark's route. {route.problem}")
    return (time.process_time() - start) * 1000


async def _longest_hold_up(folder: Path) -> float:
    """The most CPU time between two turns of the loop, while several bots plan from cold."""
    mesh = load_navmesh(folder)
    plans = asyncio.gather(*(mesh.plan(*trip) for trip in (_TO_THE_DOOR, _TO_THE_SHIP) * 4))
    longest = 0.0
    while not plans.done():
        start = time.thread_time()
        await asyncio.sleep(0)
        longest = max(longest, time.thread_time() - start)
    await plans
    return longest * 1000


def _hold_ups(folder: Path, runner: Callable[..., float]) -> list[float]:
    return [runner(_longest_hold_up(folder)) for _ in range(_ROUNDS)]


def _under(measure: str, times: list[float], target: float, *, worst: bool = False) -> Row:
    figure = max(times) if worst else statistics.median(times)
    spread = f"{min(times):.3g} to {max(times):.3g} ms"
    return Row(measure, f"{figure:.3g} ms", "", spread, f"under {target:g} ms", figure < target)


def _share(measure: str, answers: list[bool], target: float) -> Row:
    share = sum(answers) / len(answers)
    count = f"{sum(answers):,} of {len(answers):,}"
    return Row(measure, count, "Detour", f"{share:.1%}", f"{target:.0%}", share >= target)


def _agreement(folder: Path) -> Iterator[Row]:
    reachable, lengths = [], []
    for file in sorted(folder.glob("oracle/*-*.jsonl")):
        mesh = load_navmesh(folder / file.stem.rpartition("-")[0])
        for pair in map(json.loads, file.read_text().splitlines()):
            if not pair["borderline"]:
                route = mesh.route(pair["map"], pair["start"], pair["end"])
                reachable.append(route.complete == bool(pair["reachable"]))
                if route.complete and pair["reachable"]:
                    lengths.append(abs(route.length - pair["length"]) <= pair["length"] / 10)
    if reachable:
        yield _share("pairs with the same reachability", reachable, 0.99)
        yield _share("routes within 10% of the length", lengths, 0.98)


def run(folder: Path) -> Iterator[Row]:
    """`folder` is a server's data folder, or holds several of them and Detour's answers."""
    tiles = folder / "mangos-v4" if (folder / "oracle").is_dir() else folder
    mesh = load_navmesh(tiles)
    mesh.route(*_TO_THE_SHIP)
    warm = [_milliseconds(mesh, _TO_THE_SHIP) for _ in range(10 * _ROUNDS)]
    yield _under("a route across the Deadmines", warm, 5)
    cold = [_milliseconds(tiles, _TO_THE_DOOR) for _ in range(_ROUNDS)]
    yield _under("Northshire to their door, from cold", cold, 500)
    for where, runner in (("a command", run_command), ("a script", asyncio.run)):
        held = apart(_hold_ups, tiles, runner)
        yield _under(f"the longest hold-up by planning, in {where}", held, 20, worst=True)
    yield from _agreement(folder)
