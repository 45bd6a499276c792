"""The package's logger: structlog in front of the standard `wowprobe` logger."""

import logging
from typing import Any

import structlog
from structlog.typing import EventDict

from wowprobe.text import printable

_as_pairs = structlog.processors.LogfmtRenderer(bool_as_flag=False)


def _to_record(logger: Any, method: str, entry: EventDict) -> Any:
    """A readable line for any handler; the JSON formatter reads `record.fields` instead."""
    exc_info = entry.pop("exc_info", None)
    pairs = _as_pairs(logger, method, {k: v for k, v in entry.items() if k != "event"})
    line = printable(f"{entry['event']} {pairs}".rstrip())
    return (line,), {"extra": {"fields": entry}, "exc_info": exc_info}


log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("wowprobe"),
    processors=[structlog.stdlib.filter_by_level, _to_record],
    wrapper_class=structlog.stdlib.BoundLogger,
    cache_logger_on_first_use=True,
)
