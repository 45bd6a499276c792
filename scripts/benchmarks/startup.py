"""`wowprobe --help`, against importing one module of wow-world-messages."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.rows import Row, faster


def run() -> Iterator[Row]:
    commands = (["-m", "wowprobe", "--help"], ["-c", "import wow_world_messages.vanilla"])
    rounds: list[list[float]] = [[], []]
    for _ in range(7):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            rounds[index].append(time.perf_counter() - start)
    yield faster("wowprobe --help", *(statistics.median(s) * 1000 for s in rounds), 2, "ms")
