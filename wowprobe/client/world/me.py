"""The bot's own character, as the server describes it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from wowprobe.client.events import LevelChanged, RestChanged
from wowprobe.client.world.subject import Subject
from wowprobe.protocol import fields as flags
from wowprobe.protocol.fields import update_fields
from wowprobe.protocol.races import Class, Race, is_horde, language

if TYPE_CHECKING:
    from wowprobe.client.world import World


class Me(Subject):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.fields: dict[int, int] = {}
        """The raw update fields, by index. One that is absent is 0."""
        self._at = update_fields(world.session.build)

    @property
    def guid(self) -> int:
        return self._world.guid

    @property
    def name(self) -> str:
        return self._world.name

    @property
    def level(self) -> int:
        return self.fields.get(self._at.level, 0)

    @property
    def health(self) -> int:
        return self.fields.get(self._at.health, 0)

    @property
    def max_health(self) -> int:
        return self.fields.get(self._at.max_health, 0)

    @property
    def race(self) -> str:
        return Race.describe(self._identity(0))

    @property
    def class_(self) -> str:
        return Class.describe(self._identity(1))

    @property
    def team(self) -> str:
        return "horde" if is_horde(self._identity(0)) else "alliance"

    @property
    def language(self) -> int:
        return language(self._identity(0))

    @property
    def is_gm(self) -> bool:
        """Whether GM mode is on."""
        return self._has(flags.PLAYER_GM)

    @property
    def is_resting(self) -> bool:
        return self._has(flags.PLAYER_RESTING)

    @property
    def is_ghost(self) -> bool:
        return self._has(flags.PLAYER_GHOST)

    @property
    def is_alive(self) -> bool:
        return self.health > 0 and not self.is_ghost

    @property
    def is_rooted(self) -> bool:
        return self._world.body.rooted

    @property
    def speeds(self) -> Mapping[str, float]:
        """Yards a second, by kind: `run`, `walk`, `swim` and so on."""
        return dict(self._world.body.speeds)

    def update(self, changes: Mapping[int, int], *, created: bool) -> None:
        first, level, resting = not self.fields, self.level, self.is_resting
        if created:
            self.fields.clear()
        self.fields.update(changes)
        if not first and self.level != level:
            self._session.emit(LevelChanged(self.level))
        if not first and self.is_resting != resting:
            self._session.emit(RestChanged(self.is_resting))

    def _has(self, flag: int) -> bool:
        return bool(self.fields.get(self._at.player_flags, 0) & flag)

    def _identity(self, byte: int) -> int:
        return self.fields.get(self._at.unit_bytes, 0) >> 8 * byte & 0xFF
