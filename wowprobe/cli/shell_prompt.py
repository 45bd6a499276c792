"""The shell's prompt. It stays open while lines run, one after another, behind it."""

import asyncio
import logging
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import typer
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.patch_stdout import patch_stdout

from wowprobe.cli import output
from wowprobe.cli.shell_lines import Lines
from wowprobe.client.recording import _ACCOUNT_COMMAND
from wowprobe.errors import WowprobeError
from wowprobe.log import log
from wowprobe.text import printable

QUIT = ("quit", "exit")
_MOST_WAITING = 1000


class _Interrupted(Exception):
    """Ctrl-C. As KeyboardInterrupt it would end the event loop."""


class _Words(Completer):
    def __init__(self, lines: Lines) -> None:
        self._lines = lines

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        *before, begun = re.split(r"\s+", document.text_before_cursor.lstrip())
        for word in self._lines.completions(before):
            if word.lower().lstrip('"').startswith(begun.lower().lstrip('"')):
                yield Completion(printable(word), -len(begun))


class _History(FileHistory):
    def store_string(self, string: str) -> None:
        """Commands such as `.account create` take a password, and are not kept."""
        if not _ACCOUNT_COMMAND.search(re.sub(r"(?i)\bcommand\s+", ".", string)):
            super().store_string(string)


def _history() -> History:
    path = Path(typer.get_app_dir("wowprobe")) / "shell-history"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
    except OSError:
        return InMemoryHistory()
    return _History(path)


class Prompt:
    def __init__(self, lines: Lines) -> None:
        self._lines = lines
        self._waiting: asyncio.Queue[str] = asyncio.Queue(_MOST_WAITING)
        self._session: PromptSession[str] = PromptSession(
            self._label,
            history=_history(),
            completer=_Words(lines),
            complete_while_typing=False,
            interrupt_exception=_Interrupted,
            reserve_space_for_menu=4,
        )

    async def converse(self) -> None:
        """Until the user quits."""
        output.line("Type `help` for the commands. Tab completes, and Ctrl-D logs out.")
        worker, warned = asyncio.create_task(self._work()), False
        try:
            with _above_the_prompt():
                while True:
                    typed = await self._read()
                    for line in filter(None, map(str.strip, typed.splitlines())):
                        if line.lower() == "stop":
                            worker = await self._restart(worker)
                        elif line.lower() not in QUIT:
                            await self._waiting.put(line)
                            warned = False
                        elif await self._may_quit(warned):
                            return
                        else:
                            warned = True
        finally:
            worker.cancel()

    async def _read(self) -> str:
        try:
            return await self._session.prompt_async(set_exception_handler=False)
        except _Interrupted:
            return "stop"
        except EOFError:
            return "quit"

    async def _may_quit(self, warned: bool) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._waiting.join(), 1)
            editor = self._lines.editor
            if warned or not (editor.unsaved or editor.draft):
                return True
            output.line("There are zones that are not saved. `zone save`, or quit again.")
            return False
        if not warned:
            output.line("A line is still running. Wait for it, or quit again.")
        return warned

    async def _work(self) -> None:
        while True:
            line = await self._waiting.get()
            try:
                await self._lines.run(line)
            except WowprobeError as error:
                output.error(str(error))
            except Exception:
                log.exception("The line failed")
            finally:
                self._waiting.task_done()
                self._session.app.invalidate()

    async def _restart(self, worker: "asyncio.Task[None]") -> "asyncio.Task[None]":
        worker.cancel()
        await asyncio.wait([worker])
        self._waiting = asyncio.Queue(_MOST_WAITING)
        return asyncio.create_task(self._work())

    def _label(self) -> str:
        draft = self._lines.editor.draft
        return printable(self._lines.bot.me.name + (f" [{draft['name']}]" if draft else "")) + "> "


@contextmanager
def _above_the_prompt() -> Iterator[None]:
    """Events and logs are printed over the line that is being typed, not into it."""
    handlers = logging.getLogger("wowprobe").handlers
    streams = [handler for handler in handlers if isinstance(handler, logging.StreamHandler)]
    with patch_stdout(raw=True):
        before = [handler.setStream(sys.stderr) for handler in streams]
        try:
            yield
        finally:
            for handler, stream in zip(streams, before, strict=True):
                handler.setStream(stream or handler.stream)
