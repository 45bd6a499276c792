"""Speaking, hearing and GM commands."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Heard
from wowprobe.client.recording import without_password
from wowprobe.client.stream import settle
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import ActionError, InputError
from wowprobe.protocol.messages.chat import MAX_CHAT_BYTES
from wowprobe.text import printable

if TYPE_CHECKING:
    from wowprobe.client.world import World
    from wowprobe.client.world.objects import Target

_COMMAND = re.compile(r"\.[^.]|![^!]")
_COMMAND_FAILED = re.compile(
    r"This command is not available to you|There is no such (sub)?command|Incorrect syntax"
    r"|(Subc|C)ommand '.*' (does not exist|is ambiguous)|Target map or coordinates is invalid"
)
_USAGE = re.compile(r"Syntax: |### USAGE: ")
"""A command that has a help text answers with that, and nothing else, when it cannot run."""
_SPOKEN = "It took the line for speech, as it does when an account may not use the command."
_SERVER_NOTICES = {
    1: "Shutdown in {}",
    2: "Restart in {}",
    4: "Shutdown cancelled",
    5: "Restart cancelled",
}
_UNTIL_UPDATED = 3
"""Round trips. A command runs after the first, and the fields it changed follow the second."""


def is_command(text: str) -> bool:
    """Whether a server takes this line for a command. Two dots, or two marks, are speech."""
    return _COMMAND.match(text) is not None


def check_line(text: str) -> None:
    """Raise InputError for a line that a server would drop without a word."""
    if not text.strip():
        raise InputError("A line of chat cannot be empty.")
    if printable(text) != text:
        raise InputError("A line of chat cannot hold a line break or another control character.")
    if len(text.encode()) > MAX_CHAT_BYTES:
        raise InputError(f"A line of chat has at most {MAX_CHAT_BYTES} bytes.")


def as_speech(text: str) -> str:
    """`text` so that a server only repeats it: no command, no link, no control character."""
    text = printable(text).replace("|", "||")
    return text[0] + text if is_command(text) else text


def _failure(typed: list[str], replies: list[str]) -> str | None:
    asked_for_help = any("help".startswith(line[1:].lower().partition(" ")[0]) for line in typed)
    for reply in replies:
        if _COMMAND_FAILED.match(reply) or (_USAGE.match(reply) and not asked_for_help):
            return reply
    return None


class Chat(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._turn = asyncio.Lock()  # answers name no request, so there is one at a time

    async def say(self, text: str) -> None:
        await self.speak("say", text)

    async def yell(self, text: str) -> None:
        await self.speak("yell", text)

    async def whisper(self, player: str, text: str) -> None:
        await self.speak("whisper", text, to=player)

    async def tell_group(self, text: str) -> None:
        await self.speak("raid" if self._world.group.is_raid else "party", text)

    async def emote(self, emote: str | int, target: "Target | None" = None) -> None:
        """Make a gesture: `wave`, `dance`, or any row of EmotesText.dbc by its id."""
        await self._world.emotes.perform(emote, target)

    async def speak(self, kind: str, text: str, to: str | None = None) -> None:
        """Send a line of this kind, and wait until the server repeats it. It is never a command."""
        line, session = as_speech(text), self._session
        check_line(line)
        echo: asyncio.Future[bool] = session.loop.create_future()

        async with self._turn:
            await self._world.body.wait_ready()
            with self._collecting() as replies, self._on_echo(lambda _: settle(echo, True)):
                self._type(line, kind, to)
                self._world.barrier.after(lambda: settle(echo, False), _UNTIL_UPDATED)
                repeated = await session.wait(echo, "the server to repeat the line")
        if not repeated:
            reason = " ".join(replies) or "It gave no reason."
            raise ActionError(f"The server did not pass the line on. {reason}")

    async def command(self, *lines: str, trips: int = _UNTIL_UPDATED) -> list[str]:
        """Run GM commands, and return the lines of their replies. The dot may be left out."""
        typed = [line if line.startswith((".", "!")) else f".{line}" for line in lines]
        for line in typed:
            check_line(line)
            if not is_command(line):
                raise InputError(f"{line!r} is not a command.")
        echoes: list[str] = []
        async with self._turn:
            await self._world.body.wait_ready()  # a command is dropped between maps
            with self._collecting() as replies, self._on_echo(echoes.append):
                for line in typed:
                    self._type(line)
                await self._world.barrier.wait(trips)
        spoken = any(line in echoes for line in typed)
        if failure := _SPOKEN if spoken else _failure(typed, replies):
            names = ", ".join(line.split()[0] for line in typed)  # an argument may be a password
            raise ActionError(f"The server refused {names}: {failure}")
        return replies

    def _type(self, text: str, kind: str = "say", to: str | None = None) -> None:
        language = self._world.me.language
        self._session.send("CMSG_MESSAGECHAT", kind=kind, language=language, to=to, text=text)

    @contextmanager
    def _on_echo(self, then: Callable[[str], object]) -> Iterator[None]:
        """During the block, call `then` with each line of the bot's that the server repeats."""

        def listen(line: Any) -> None:
            own = line.sender == self._world.guid and line.kind != "system"
            if own or line.kind == "whisper_sent":
                then(line.text)

        with ExitStack() as stops:
            for name in ("SMSG_MESSAGECHAT", "SMSG_GM_MESSAGECHAT"):
                stops.callback(self._session.handlers.add(name, listen))
            yield

    @contextmanager
    def _collecting(self) -> Iterator[list[str]]:
        """The server's own lines during the block. A notice often repeats one, and is left out."""
        lines: list[str] = []

        def collect(heard: Heard) -> None:
            if heard.kind == "system" or (heard.kind == "notice" and heard.text not in lines):
                lines.append(heard.text)

        stop = self._session.listeners.add(Heard, collect)
        try:
            yield lines
        finally:
            stop()

    @handles("SMSG_MESSAGECHAT", "SMSG_GM_MESSAGECHAT")
    def _on_line(self, line: Any) -> None:
        guid = line.sender or 0
        text = without_password(line.text) if guid == self._world.guid else line.text

        def deliver(name: str) -> None:
            self._session.emit(Heard(line.kind, text, name, guid, line.channel))

        name = line.sender_name or line.get("gm_name")
        if name or not guid or line.kind == "system":
            deliver(name or "")
        else:
            self._world.names.look_up(guid, deliver)

    @handles("SMSG_NOTIFICATION")
    def _on_notice(self, message: Any) -> None:
        self._session.emit(Heard("notice", message.text))

    @handles("SMSG_CHAT_PLAYER_NOT_FOUND")
    def _on_nobody(self, message: Any) -> None:
        self._session.emit(Heard("system", f"No player named {message.name} is online."))

    @handles("SMSG_MOTD")
    def _on_motd(self, message: Any) -> None:
        for line in message.lines:
            self._session.emit(Heard("system", line))

    @handles("SMSG_SERVER_MESSAGE")
    def _on_server_message(self, message: Any) -> None:
        text = _SERVER_NOTICES.get(message.kind, "{}").format(message.text or "")
        self._session.emit(Heard("server", text))
