"""What a failed test leaves behind: each bot's recording, and its last events."""

import asyncio
import re
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wowprobe.client.assertions.watch import LastEvents
from wowprobe.client.events import Event
from wowprobe.client.recording import KeptLines
from wowprobe.errors import WowprobeError
from wowprobe.files import write_atomically
from wowprobe.text import command_line, printable

_LAST_EVENTS, _LONGEST_NAME = 10, 80


def folder_name(test_id: str) -> str:
    """A parameter may hold anything, and the checksum keeps ids apart that read alike here."""
    words = re.sub(r"[^A-Za-z0-9_]+", "-", test_id.partition("::")[2] or test_id)
    return f"{words[:_LONGEST_NAME].strip('-')}-{zlib.crc32(ascii(test_id).encode()):08x}"


class Trace:
    """Of one session. `options` are for its login, and keep the test's own listeners."""

    def __init__(self, name: str, options: dict[str, Any]) -> None:
        self.name = name
        self._now = asyncio.get_running_loop().time
        self._began = self._now()
        self._traffic = KeptLines()
        self._events = LastEvents(_LAST_EVENTS)
        self._record = options.get("record")
        self._listener: Callable[[Event], object] | None = options.get("on_event")
        self.options = {**options, "on_event": self._on_event}
        if self._record is None or callable(self._record):
            self.options["record"] = self._on_line

    def keep(self, folder: Path, data: str | None) -> list[str]:
        """Writes the recording, and returns what to print. It hides no failure by raising."""
        events = [line for _, line in self._events.lines]
        lines = [printable(f"The last events of {self.name}:"), *events] if events else []
        path = folder / (re.sub(r"[^\w-]", "_", self.name) + ".jsonl")
        if self._traffic:
            try:
                write_atomically(path, "".join(self._traffic))
            except WowprobeError as error:
                return [*lines, printable(f"The recording was not kept. {error}")]
        elif self._record is None or callable(self._record):  # it never connected
            return lines
        else:
            path = Path(self._record)
        command = ["wowprobe", "replay", str(path), "--html", str(path.with_suffix(".html"))]
        if data is not None:
            command += ["--data", data]
        return [*lines, printable(f"To see it all: {command_line(command)}")]

    def _on_line(self, line: str) -> None:
        self._traffic.add(line)
        if self._record is not None:
            self._record(line)

    def _on_event(self, event: Event) -> None:
        if not event.chatty:
            self._events.add(self._now() - self._began, event)
        if self._listener is not None:
            self._listener(event)
