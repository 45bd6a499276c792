"""A whole probe of the real server that the WOWPROBE_* variables name, beside the release's."""

import json
import statistics
from collections.abc import Iterator
from typing import Any

from benchmarks.release import python, trees
from benchmarks.rows import Row

BOTS, CASES_A_SECOND = 16, 15


def _verdicts(report: dict[str, Any]) -> dict[tuple[int, str], str]:
    return {(probe["trigger"], probe["case"]): probe["status"] for probe in report["probes"]}


def run(rounds: int) -> Iterator[Row]:
    command = ["-m", "wowprobe", "probe", f"--bots={BOTS}", "--json"]
    with trees() as both:
        pairs = [[json.loads(python(t, command, {}).stdout) for t in both] for _ in range(rounds)]
    ours, theirs = (
        statistics.median(len(report["probes"]) / report["seconds"] for report in side)
        for side in zip(*pairs, strict=True)
    )
    rates = (f"{ours:.1f}/s", f"{theirs:.1f}/s", f"{ours / theirs:.2f}x", f"{CASES_A_SECOND}/s")
    yield Row(f"{len(pairs[0][0]['probes'])} portal cases", *rates, ours >= CASES_A_SECOND)
    before = {case: was for case, was in _verdicts(pairs[0][1]).items() if was != "skipped"}
    same = sum(all(_verdicts(now).get(c) == was for now, _ in pairs) for c, was in before.items())
    yield Row("the same verdicts", str(same), str(len(before)), "", "all", same == len(before))
