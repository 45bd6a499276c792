"""Lines of chat as text: what is a command, what a server drops, and what it says in return."""

import re
from typing import Any

from wowprobe.client.requests import Tests
from wowprobe.errors import InputError
from wowprobe.protocol.messages.chat import MAX_CHAT_BYTES
from wowprobe.text import printable

_COMMAND = re.compile(r"\.[^.]|![^!]")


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


def typed(language: int, text: str, kind: str = "say", to: str | None = None) -> dict[str, Any]:
    """The fields of CMSG_MESSAGECHAT."""
    return {"kind": kind, "language": language, "to": to, "text": text}


def nobody_named(name: str) -> str:
    return f"No player named {name} is online."


class Lines:
    """What comes while a line of the bot's is being answered. `tests` go to `Requests.ask`."""

    def __init__(self, speaker: int, *, ends_at_echo: bool = False) -> None:
        self.said: list[str] = []
        """The server's own lines. A notice often repeats one, and is left out."""
        self.echoes: list[str] = []
        """The bot's lines that it has repeated."""
        self._speaker, self._ends_at_echo = speaker, ends_at_echo
        self.tests: Tests = {
            "SMSG_MESSAGECHAT": self._on_line,
            "SMSG_GM_MESSAGECHAT": self._on_line,
            "SMSG_NOTIFICATION": self._on_notice,
            "SMSG_CHAT_PLAYER_NOT_FOUND": lambda m: self.said.append(nobody_named(m.name)),
        }

    def _on_line(self, line: Any) -> bool:
        if line.kind == "system":
            self.said.append(line.text)
        elif line.sender == self._speaker or line.kind == "whisper_sent":
            self.echoes.append(line.text)
            return self._ends_at_echo
        return False

    def _on_notice(self, notice: Any) -> None:
        if notice.text not in self.said:
            self.said.append(notice.text)
