"""The dungeons and raids that the bot is bound to."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from wowprobe.client.requests import always, refused
from wowprobe.client.world.arguments import index_of
from wowprobe.client.world.subject import Subject, handles
from wowprobe.protocol import reasons

if TYPE_CHECKING:
    from wowprobe.client.world import World

_DIFFICULTIES = ("normal", "heroic")


@dataclass(frozen=True, slots=True)
class Lockout:
    map: int
    instance: int
    resets_in: int
    """Seconds."""


class Instances(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.is_saved = False
        """Whether the bot has any lockout, as of its last change of map."""
        self.difficulty = _DIFFICULTIES[0]

    async def lockouts(self) -> list[Lockout]:
        answers = {"SMSG_RAID_INSTANCE_INFO": always}
        reply = await self._world.requests.ask(
            "list lockouts", "CMSG_REQUEST_RAID_INFO", {}, answers, settles=False
        )
        rows = reply.fields.lockouts
        return [Lockout(row.map, row.instance & 0xFFFFFFFF, row.seconds) for row in rows]

    async def reset(self) -> list[int]:
        """Reset the dungeons of the bot, or of the group that it leads. Returns their maps."""
        done: list[int] = []
        failed: list[Any] = []
        watched = {
            "SMSG_INSTANCE_RESET": lambda message: done.append(message.map),
            "SMSG_INSTANCE_RESET_FAILED": failed.append,
        }
        await self._world.requests.ask("reset", "CMSG_RESET_INSTANCES", {}, watched, silence=None)
        if failed:
            reason = reasons.RESET.of(self._session.build, failed[0].reason)
            raise refused(f"reset map {failed[0].map}", reason)
        return done

    async def set_difficulty(self, difficulty: str) -> None:
        """`normal` or `heroic`, for dungeons. Servers do not say if they have taken it."""
        number = index_of(difficulty, _DIFFICULTIES, "difficulty")
        fields, request = {"difficulty": number}, "MSG_SET_DUNGEON_DIFFICULTY"
        reply = await self._world.requests.ask(
            "set the difficulty", request, fields, {request: always}, silence=None
        )
        if not reply.name:
            self.difficulty = _DIFFICULTIES[number]
        elif reply.fields.difficulty != number:
            raise refused(
                "set the difficulty", reasons.Reason(f"the server keeps it at {self.difficulty}")
            )

    @handles("SMSG_UPDATE_INSTANCE_OWNERSHIP")
    def _on_ownership(self, message: Any) -> None:
        self.is_saved = bool(message.saved)

    @handles("MSG_SET_DUNGEON_DIFFICULTY")
    def _on_difficulty(self, message: Any) -> None:
        self.difficulty = _DIFFICULTIES[bool(message.difficulty)]
