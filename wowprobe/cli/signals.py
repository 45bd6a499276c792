"""The ways in which a process is asked to end, apart from Ctrl-C."""

import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

_NAMES = ("SIGTERM", "SIGHUP", "SIGBREAK")
_CONSOLE_CLOSED = 2
"""Windows's CTRL_CLOSE_EVENT."""
_GRACE = 5.0
"""Seconds after which Windows ends a process whose console was closed."""

_callback: Callable[[], object] | None = None
_console_handler: object = None


def on_request_to_end(callback: Callable[[], object] | None) -> None:
    """Call it at SIGTERM, Ctrl-Break or a closed terminal, perhaps on another thread.

    With None these do nothing, which lets a run that has ended write its results.
    """
    global _callback
    _callback = callback
    for number in filter(None, (getattr(signal, name, None) for name in _NAMES)):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            with suppress(ValueError):  # not the main thread
                signal.signal(number, _on_signal)
    _watch_console()


def _on_signal(number: int, frame: object) -> None:
    if number == getattr(signal, "SIGHUP", None):
        # The shell sends a second one, which would cut the logouts short.
        signal.signal(number, signal.SIG_IGN)
    if _callback:
        _callback()


def _watch_console() -> None:
    """Windows ends the process as soon as the handler for a closed console returns."""
    if sys.platform == "win32":
        import ctypes

        global _console_handler

        def handle(event: int) -> bool:
            if event != _CONSOLE_CLOSED:
                return False
            if _callback:
                _callback()
            threading.Event().wait(_GRACE)
            return True

        if _console_handler is None:
            _console_handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(handle)
            ctypes.windll.kernel32.SetConsoleCtrlHandler(_console_handler, True)
