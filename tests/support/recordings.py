"""The recordings of a real vmangos."""

import json

from tests.support.shared import SHARED, shared

NAMES = sorted(path.stem for path in (SHARED / "recordings").glob("*.jsonl")) or ["absent"]


def recording(name):
    """The first line, and the messages with `body` and `header` as bytes."""
    about, *lines = map(json.loads, shared(f"recordings/{name}.jsonl").read_text().splitlines())
    for line in lines:
        line["body"] = bytes.fromhex(line["body_hex"])
        line["header"] = bytes.fromhex(line["wire_header_hex"])
    return about, lines
