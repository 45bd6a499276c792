"""`wowprobe --help`, against importing one module of wow-world-messages."""

import subprocess
import sys
import time
from collections.abc import Iterator

from benchmarks.rows import Row, faster


def run() -> Iterator[Row]:
    commands = (["-m", "wowprobe", "--help"], ["-c", "import wow_world_messages.vanilla"])
    best = [float("inf")] * 2
    for _ in range(7):
        for index, command in enumerate(commands):
            start = time.perf_counter()
            subprocess.run([sys.executable, *command], check=True, capture_output=True)
            best[index] = min(best[index], time.perf_counter() - start)
    yield faster("wowprobe --help", *(seconds * 1000 for seconds in best), 2, "ms")
