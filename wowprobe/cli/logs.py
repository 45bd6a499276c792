"""Where and how the command line writes logs."""

import json
import logging
import re
import sys
from collections import Counter
from datetime import UTC, datetime
from typing import TextIO

_MOST_REPEATS = 20
_secrets: set[re.Pattern[str]] = set()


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


class _Discreet(logging.Formatter):
    def __init__(self, plain: logging.Formatter) -> None:
        super().__init__()
        self._plain = plain

    def format(self, record: logging.LogRecord) -> str:
        text = self._plain.format(record)
        for secret in _secrets:
            text = secret.sub("***", text)
        return text


class _Throttle(logging.Filter):
    """Lets a warning through a few times a minute, and then says how many it held back."""

    def __init__(self) -> None:
        super().__init__()
        self._minute = 0.0
        self._counts: Counter[str] = Counter()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno < logging.WARNING:
            return True
        if abs(record.created - self._minute) > 60:
            counts, self._counts, self._minute = self._counts, Counter(), record.created
            for line, count in counts.items():
                if count > _MOST_REPEATS:
                    text = "Left out %d more of: %s"
                    logging.getLogger("wowprobe").warning(text, count - _MOST_REPEATS, line)
        fields = getattr(record, "fields", None)
        # Our warnings count by their sentence. An error counts with its details, as of a check.
        if fields and record.levelno == logging.WARNING:
            line = fields["event"]
        else:
            line = str(record.msg).partition("\n")[0]
        self._counts[line] += 1
        return self._counts[line] <= _MOST_REPEATS


def conceal(secret: str) -> None:
    """Keep it out of the log, whichever library writes the line."""
    # Each layer of quoting adds backslashes.
    letters = (re.escape(letter) for letter in secret.replace("\\", ""))
    _secrets.add(re.compile(r"\\*".join(letters) or re.escape(secret)))


def start_logging(level: str, style: str) -> None:
    handler = _Stderr()
    text = logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%H:%M:%S")
    handler.setFormatter(_Discreet(_JsonFormatter() if style == "json" else text))
    handler.addFilter(_Throttle())
    logger = logging.getLogger("wowprobe")
    logger.handlers = [handler]
    logger.setLevel(level.upper())
    logging.lastResort = handler  # for the warnings of libraries
