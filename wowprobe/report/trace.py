"""A recording as one self-contained page: a timeline, and a map of the chosen moment."""

import base64
import gzip
import hashlib
from collections.abc import Iterable
from importlib.resources import files
from itertools import accumulate, islice
from pathlib import Path
from typing import Any
from urllib.parse import quote

import msgspec

from wowprobe.client.events import jsonable
from wowprobe.client.footage import Footage, Track
from wowprobe.client.replay import Replay
from wowprobe.errors import WowprobeError
from wowprobe.files import StrPath, write_atomically
from wowprobe.log import log
from wowprobe.report.pages import templates
from wowprobe.report.plot_scene import outline
from wowprobe.report.trace_rows import Timeline
from wowprobe.sweeping.model import Report
from wowprobe.text import printable
from wowprobe.triggers.table import TriggerTable

_MOST_TRACES, _MOST_TRACED_BYTES = 50, 20 * 2**20
_PART = 2000
"""Rows whose details are packed together. The page opens once it has those in view."""
_AROUND = 200.0
"""Yards from the bot's way within which volumes are drawn."""


async def trace_page(
    recording: StrPath, *, data: StrPath | None = None, build: int | str = 5875
) -> str:
    replay = Replay(recording, data=data, build=build)
    timeline = Timeline(replay)
    await timeline.read()
    footage, rows = timeline.footage, timeline.rows
    content = {
        "rows": [(row.t_ms, row.kind, row.name, row.is_fault) for row in rows],
        "part": _PART,
        "bot": _track(footage.own),
        "others": [_track(track) for track in footage.others],
        "volumes": _volumes(footage, replay._data.triggers if replay._data else None),
    }
    details = ([row.detail for row in rows[at : at + _PART]] for at in range(0, len(rows), _PART))
    folder = files(__package__) / "templates"
    script = "\n".join((folder / name).read_text("utf-8") for name in ("trace_map.js", "trace.js"))
    return (
        templates()
        .get_template("trace.html")
        .render(
            name=Path(recording).name,
            character=footage.own.name,
            build=replay._build,
            content=_packed(content),
            details=map(_packed, details),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def to_trace(report: Report) -> list[str]:
    """The recordings of the first faults, as many as take half a minute or so."""
    kept = (fault[0].recording for fault in report.faults)
    first = list(islice((file for file in kept if file and Path(file).is_file()), _MOST_TRACES))
    totals = accumulate(Path(file).stat().st_size for file in first)
    return first[: max(sum(total <= _MOST_TRACED_BYTES for total in totals), 1)]


async def write_traces(
    recordings: Iterable[str], page: Path, data: StrPath | None
) -> dict[str, str]:
    """In a folder beside the page. Returns each recording's link."""
    folder, links = page.with_name(f"{page.stem}-traces"), dict[str, str]()
    for recording in recordings:
        name = f"{len(links) + 1}-{Path(recording).stem}.html"
        try:
            write_atomically(folder / name, await trace_page(recording, data=data))
        except WowprobeError as error:
            log.warning("A trace was not written", reason=str(error))
        else:
            links[recording] = quote(f"{folder.name}/{name}", errors="surrogateescape")
    return links


def _packed(value: object) -> str:
    """So the page is a tenth the size, and no text of the server's stands in its markup."""
    packed = gzip.compress(msgspec.json.encode(value), compresslevel=6, mtime=0)
    return base64.b64encode(packed).decode()


def _track(track: Track) -> dict[str, Any]:
    name = printable(track.name or f"{track.kind} {track.entry or ''}".strip())
    about = {"guid": f"0x{track.guid:X}", "kind": track.kind, "entry": track.entry, "name": name}
    return {**about, "until": track.until, "frames": jsonable(track.frames)}


def _volumes(footage: Footage, triggers: TriggerTable | None) -> list[dict[str, Any]]:
    cells = {(f.map, f.x // _AROUND, f.y // _AROUND) for f in footage.own.frames}
    near = {(m, x + dx, y + dy) for m, x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
    return [
        {"id": row.id, "map": row.map, "outline": jsonable(outline(row))}
        for row in triggers or ()
        if (row.map, row.x // _AROUND, row.y // _AROUND) in near
    ]
