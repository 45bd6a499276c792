"""The bot's own character, as the server describes it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from wowprobe.client.events import Event, LevelChanged, RestChanged
from wowprobe.client.requests import always
from wowprobe.client.world.character.reputation import Standing
from wowprobe.client.world.character.surroundings import Area
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.client.world.objects.stats import Stats, read_stats
from wowprobe.client.world.objects.vitals import Vitals
from wowprobe.client.world.subject import OWN_CHANGES, OWN_FIELDS, Subject, handles
from wowprobe.position import Position
from wowprobe.protocol import fields as flags
from wowprobe.protocol.guid import Guid
from wowprobe.protocol.races import is_horde, language

if TYPE_CHECKING:
    from wowprobe.client.world import World


_STANCES = {0: "standing", 1: "sitting", 3: "sleeping", 7: "dead", 8: "kneeling"}
"""The rest are ways to sit on a chair."""
_WEAPON, _ARMOR = 2, 4
_PROFICIENCIES = {
    _WEAPON: (
        *("axes", "two-handed axes", "bows", "guns", "maces", "two-handed maces", "polearms"),
        *("swords", "two-handed swords", "", "staves", "", "", "fist weapons", "", "daggers"),
        *("thrown", "", "crossbows", "wands", "fishing poles"),
    ),
    _ARMOR: ("", "cloth", "leather", "mail", "plate", "", "shields", "librams", "idols", "totems"),
}


@dataclass(frozen=True, slots=True)
class Skill:
    id: int
    name: str | None
    """None unless the game data has SkillLine.dbc."""
    value: int
    max_value: int


@dataclass(frozen=True)
class XpGained(Event):
    xp: int
    victim: Guid | None


@dataclass(frozen=True)
class MoneyChanged(Event):
    money: int
    change: int


class Me(Subject, Vitals):
    def __init__(self, world: "World") -> None:
        super().__init__(world)
        self.fields: dict[int, int] = world.own_fields
        """The raw update fields, by index. One that is absent is 0."""
        self._proficiencies: dict[int, int] = {}

    @property
    def guid(self) -> Guid:
        return Guid(self._world.guid)

    @property
    def name(self) -> str:
        return self._world.name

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
    def is_rooted(self) -> bool:
        return self._world.body.rooted

    @property
    def speeds(self) -> Mapping[str, float]:
        """Yards a second, by kind: `run`, `walk`, `swim` and so on."""
        return dict(self._world.body.speeds)

    @property
    def stats(self) -> Stats:
        return read_stats(self._at, self.fields, is_player=True)

    @property
    def minions(self) -> list[Creature]:
        """The creatures in sight that the bot has summoned or charmed: pet, guardians, totems."""
        creatures = (obj for obj in self._world.objects if isinstance(obj, Creature))
        return [creature for creature in creatures if creature.owner_guid == self.guid]

    @property
    def xp(self) -> int:
        return self.fields.get(self._at.xp, 0)

    @property
    def next_level_xp(self) -> int:
        return self.fields.get(self._at.next_level_xp, 0)

    @property
    def money(self) -> int:
        """Copper."""
        return self.fields.get(self._at.money, 0)

    @property
    def skills(self) -> Mapping[int, Skill]:
        names, found = self._world.game.skills, {}
        for at in self._at.skills:
            if id := self.fields.get(at, 0) & 0xFFFF:
                most, value = divmod(self.fields.get(at + 1, 0), 0x10000)
                found[id] = Skill(id, names.get(id), value, most)
        return found

    @property
    def proficiencies(self) -> frozenset[str]:
        """The kinds of weapon and armor that the bot can use."""
        return frozenset(
            name
            for kind, mask in self._proficiencies.items()
            for bit, name in enumerate(_PROFICIENCIES.get(kind, ()))
            if name and mask >> bit & 1
        )

    @property
    def reputation(self) -> list[Standing]:
        """With the factions that the bot has met."""
        return self._world.reputation.standings()

    @property
    def zone(self) -> Area | None:
        return self._world.surroundings.describe(self._world.surroundings.zone)

    @property
    def area(self) -> Area | None:
        """From the terrain, where the game data has it; else the last that the server named."""
        world, here = self._world, self._world.surroundings
        found = world.data and world.game.areas.at(world.data, world.body.position, here.zone)
        return here.describe(found or here.named_area)

    @property
    def explored(self) -> list[Area]:
        """Empty unless the game data has AreaTable.dbc, which says what the server's bits mean."""
        words, data = self._at.explored, self._world.data
        bits = sum(self.fields.get(at, 0) << 32 * n for n, at in enumerate(words))
        rows = data.areas.values() if data else ()
        return [
            Area(r.id, r.name) for r in rows if r.explore_bit >= 0 and bits >> r.explore_bit & 1
        ]

    @property
    def home(self) -> Position | None:
        """Where the hearthstone leads."""
        return self._world.surroundings.home

    @property
    def weather(self) -> str:
        return self._world.surroundings.weather

    @property
    def world_states(self) -> Mapping[int, int]:
        """The zone's counters, such as a battleground's score."""
        return self._world.surroundings.world_states()

    @property
    def game_time(self) -> datetime | None:
        return self._world.surroundings.game_time()

    @property
    def stance(self) -> str:
        """`standing`, `sitting`, `sleeping`, `kneeling` or `dead`."""
        return _STANCES.get(self.fields.get(self._at.stand_state, 0) & 0xFF, "sitting")

    async def sit(self) -> None:
        await self._take_stance(1)

    async def stand(self) -> None:
        await self._take_stance(0)

    async def server_time(self) -> datetime:
        """The clock of the server's machine."""
        answers = {"SMSG_QUERY_TIME_RESPONSE": always}
        reply = await self._world.requests.ask(
            "ask the time", "CMSG_QUERY_TIME", {}, answers, settles=False
        )
        return datetime.fromtimestamp(reply.fields.time, UTC)

    async def _take_stance(self, state: int) -> None:
        def taken(*message: object) -> bool:
            return self.stance == _STANCES[state]

        if not taken():
            request, answers = "CMSG_STANDSTATECHANGE", {"SMSG_STANDSTATE_UPDATE": taken}
            doing = "sit" if state else "stand"
            await self._world.requests.ask(doing, request, {"state": state}, answers, until=taken)

    @handles(OWN_FIELDS)
    def _on_fields(self, update: tuple[dict[int, int], bool]) -> None:
        changes, created = update
        at, old = self._world.at, self.fields
        lives = old.get(at.health) and changes.get(at.health, 1)
        if lives and not created and at.noticed.isdisjoint(changes):
            old.update(changes)
            return
        first, told = not old, (old.keys() | changes.keys() if created else changes.keys())
        before = {
            index: old.get(index, 0)
            for index in at.noticed.intersection(told)
            if old.get(index, 0) != changes.get(index, 0)
        }
        if created:
            old.clear()
        old.update(changes)
        if not first:
            self._notice(before)
        self._world.death.notice()

    def _notice(self, before: Mapping[int, int]) -> None:
        at = self._at
        if at.level in before:
            self._session.emit(LevelChanged(self.level))
        if at.player_flags in before:
            rested = bool(before[at.player_flags] & flags.PLAYER_RESTING)
            if rested != self.is_resting:
                self._session.emit(RestChanged(self.is_resting))
        if at.money in before:
            self._session.emit(MoneyChanged(self.money, self.money - before[at.money]))
        self._announce(OWN_CHANGES, before)

    @handles("SMSG_LOG_XPGAIN")
    def _on_xp(self, gain: Any) -> None:
        self._session.emit(XpGained(gain.xp, Guid(gain.victim) or None))

    @handles("SMSG_SET_PROFICIENCY")
    def _on_proficiency(self, message: Any) -> None:
        self._proficiencies[message.class_] = message.subclasses

    @handles("SMSG_STANDSTATE_UPDATE")
    def _on_stance(self, message: Any) -> None:
        if self.fields:
            at = self._at.stand_state
            self.fields[at] = self.fields.get(at, 0) & ~0xFF | message.state
