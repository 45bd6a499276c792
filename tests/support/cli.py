"""Runs the command line in this process, as a shell would."""

import contextlib
import io
import json
import logging
import os
import signal
import sys
from dataclasses import dataclass
from unittest import mock

from wowprobe.cli import main


@dataclass
class Result:
    code: int
    out: str
    err: str

    def json(self):
        return json.loads(self.out)

    def events(self):
        return [json.loads(line) for line in self.out.splitlines()]


def wowprobe(*arguments, **environment):
    """Keywords are set as WOWPROBE_* variables. From an async test, call it in a thread."""
    out, err, code = io.StringIO(), io.StringIO(), 0
    variables = {f"WOWPROBE_{name.upper()}": str(value) for name, value in environment.items()}
    logger = logging.getLogger("wowprobe")
    with (
        mock.patch.object(sys, "argv", ["wowprobe", *map(str, arguments)]),
        mock.patch.object(sys, "stdin", io.StringIO()),
        mock.patch.dict(os.environ, variables),
        mock.patch.object(logger, "handlers", []),
        mock.patch.object(logging, "lastResort", logging.lastResort),
        mock.patch.object(signal, "signal", lambda number, _: signal.getsignal(number)),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
    ):
        try:
            main()
        except SystemExit as stop:
            code = stop.code or 0
        finally:
            logger.setLevel(logging.NOTSET)
    return Result(code, out.getvalue(), err.getvalue())
