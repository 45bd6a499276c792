"""Speaking and hearing."""

from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Heard
from wowprobe.client.recording import without_password
from wowprobe.client.world.social.speech import Lines, as_speech, check_line, nobody_named, typed
from wowprobe.client.world.subject import Subject, handles
from wowprobe.errors import IgnoredError, RefusedError

if TYPE_CHECKING:
    from wowprobe.client.world import World
    from wowprobe.client.world.objects.sight import Target

_SERVER_NOTICES = {
    1: "Shutdown in {}",
    2: "Restart in {}",
    4: "Shutdown cancelled",
    5: "Restart cancelled",
}


class Chat(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self._is_deaf = False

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
        line, world = as_speech(text), self._world
        check_line(line)
        heard = Lines(world.guid, ends_at_echo=True)
        request = typed(world.me.language, line, kind, to)
        try:
            await world.requests.ask(
                "speak", "CMSG_MESSAGECHAT", request, heard.tests, settles=False
            )
        except IgnoredError:
            failure, reason = "The server did not pass the line on.", " ".join(heard.said)
            if reason:
                raise RefusedError(f"{failure} {reason}", reason=reason) from None
            raise IgnoredError(f"{failure} It gave no reason.") from None

    async def command(self, *lines: str) -> list[str]:
        """The same as `Bot.command`."""
        return await self._world.commands.run(*lines)

    def _ignore_answer(self) -> None:
        """The answer to a line that no script sent is no event."""
        self._is_deaf = True

    @handles("SMSG_PLAYED_TIME")
    def _on_marker(self, message: Any) -> None:
        self._is_deaf = False

    @handles("SMSG_MESSAGECHAT", "SMSG_GM_MESSAGECHAT")
    def _on_line(self, line: Any) -> None:
        guid = line.sender or 0
        if self._is_deaf and (line.kind == "system" or guid == self._world.guid):
            return
        text = without_password(line.text) if guid == self._world.guid else line.text
        kind = "party" if line.kind == "party_leader" else line.kind  # as before 12340

        def deliver(name: str) -> None:
            self._session.emit(Heard(kind, text, name, guid, line.channel))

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
        self._session.emit(Heard("system", nobody_named(message.name)))

    @handles("SMSG_MOTD")
    def _on_motd(self, message: Any) -> None:
        for line in message.lines:
            self._session.emit(Heard("system", line))

    @handles("SMSG_SERVER_MESSAGE")
    def _on_server_message(self, message: Any) -> None:
        text = _SERVER_NOTICES.get(message.kind, "{}").format(message.text or "")
        self._session.emit(Heard("server", text))
