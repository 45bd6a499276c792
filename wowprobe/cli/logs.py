"""Where and how the command line writes logs."""

import json
import logging
import sys
from datetime import UTC, datetime
from typing import TextIO


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            **getattr(record, "fields", {"event": record.getMessage()}),
        }
        if record.exc_info:
            entry["exception"] = self.formatException(record.exc_info)
        return json.dumps(entry, default=str)


def hush() -> None:
    """For commands with many bots and progress of their own: no info line for each step."""
    logger = logging.getLogger("wowprobe")
    if logger.level == logging.INFO:
        logger.setLevel(logging.WARNING)


class _Stderr(logging.StreamHandler[TextIO]):
    """Looks the stream up for each line, as a progress bar puts its own in its place."""

    def emit(self, record: logging.LogRecord) -> None:
        self.stream = sys.stderr
        super().emit(record)


def start_logging(level: str, style: str) -> None:
    handler = _Stderr()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S")
    handler.setFormatter(_JsonFormatter() if style == "json" else text)
    logger = logging.getLogger("wowprobe")
    logger.handlers = [handler]
    logger.setLevel(level.upper())
