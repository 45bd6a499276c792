"""GM commands, and telling the core by the server's answer to one."""

import re
from collections.abc import Sequence
from functools import cache

from wowprobe.client.world.social.speech import Lines, check_line, is_command, typed
from wowprobe.client.world.subject import Subject
from wowprobe.cores import core_by_banner
from wowprobe.cores.traits import Replies
from wowprobe.errors import InputError, RefusedError

_SPOKEN = "It took the line for speech, as it does when an account may not use the command."


class Commands(Subject):
    async def run(self, *lines: str, sight: bool = True) -> list[str]:
        """Returns the server's lines once the state shows the effect. The dot may be left out.

        Without `sight`, the objects around a place that it leads to may be yet to come.
        """
        commands = [line if line.startswith((".", "!")) else f".{line}" for line in lines]
        for line in commands:
            check_line(line)
            if not is_command(line):
                raise InputError(f"{line!r} is not a command.")
        world, heard = self._world, Lines(self._world.guid)
        requests = [typed(world.me.language, line) for line in commands]
        await world.requests.ask(
            "run a command", "CMSG_MESSAGECHAT", requests, heard.tests, silence=None, sight=sight
        )
        spoken = any(line in heard.echoes for line in commands)
        failure = _SPOKEN if spoken else _failure(commands, heard.said, self._session.core.replies)
        if failure:
            names = ", ".join(line.split()[0] for line in commands)  # the rest may be a password
            raise RefusedError(f"The server refused {names}: {failure}", reason=failure)
        return heard.said

    def is_unavailable(self, error: RefusedError) -> bool:
        """Whether a command failed because there is none such, or for lack of rights."""
        unavailable = _pattern(self._session.core.replies.unavailable)
        return error.reason == _SPOKEN or bool(unavailable.match(error.reason))

    async def ask_core(self) -> str | None:
        """The name of the core that the server says it is, if it is one that we know."""
        try:
            core = core_by_banner(await self.run(".server info"), self._session.build)
        except RefusedError:
            return None
        return core.name if core else None

    async def accept_whispers(self) -> None:
        """As a whisper to oneself, which nobody hears if the server takes it for speech."""
        world, line = self._world, self._session.core.commands.accept_whispers
        if line is not None:
            world.chat._ignore_answer()
            request = typed(world.me.language, line, "whisper", world.name)
            await world.requests.tell("CMSG_MESSAGECHAT", **request)


@cache
def _pattern(alternatives: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(alternatives))


def _failure(commands: Sequence[str], said: Sequence[str], replies: Replies) -> str | None:
    failures = replies.unavailable + replies.failed
    if not any("help".startswith(line[1:].lower().partition(" ")[0]) for line in commands):
        failures += replies.usage
    return next((line.strip() for line in said if _pattern(failures).match(line.strip())), None)
