"""The package's logger: structlog in front of the standard `wowprobe` logger."""

import logging
from collections.abc import Callable, MutableMapping
from functools import cache
from typing import Any

from wowprobe.text import printable

_logger = logging.getLogger("wowprobe")


@cache
def _structured() -> Any:
    import structlog  # it brings rich and pygments, which a run that logs nothing is spared

    as_pairs = structlog.processors.LogfmtRenderer(bool_as_flag=False)

    def to_record(logger: Any, method: str, entry: MutableMapping[str, Any]) -> Any:
        """A readable line for any handler; the JSON formatter reads `record.fields` instead."""
        exc_info = entry.pop("exc_info", None)
        pairs = as_pairs(logger, method, {k: v for k, v in entry.items() if k != "event"})
        line = printable(f"{entry['event']} {pairs}".rstrip())
        return (line,), {"extra": {"fields": entry}, "exc_info": exc_info}

    return structlog.stdlib.BoundLogger(_logger, [to_record], {})


def _writer(method: str, level: int) -> Callable[..., None]:
    def write(event: str, **fields: object) -> None:
        if _logger.isEnabledFor(level):
            getattr(_structured(), method)(event, **fields)

    return write


class _Log:
    def __init__(self) -> None:
        self.debug = _writer("debug", logging.DEBUG)
        self.info = _writer("info", logging.INFO)
        self.warning = _writer("warning", logging.WARNING)
        self.error = _writer("error", logging.ERROR)
        self.exception = _writer("exception", logging.ERROR)


log = _Log()
