"""The fixtures `player`, `party`, `raid` and `place`: characters that are ready for a test."""

import zlib
from collections.abc import Iterable
from typing import Any

from wowprobe.checks.testbed import Testbed, all_of
from wowprobe.client.bot import Bot
from wowprobe.errors import InputError
from wowprobe.position import Position
from wowprobe.protocol.builds import Build
from wowprobe.protocol.races import Class, Race, is_horde, stock_pairs

Who = tuple[Race | None, Class | None]

_APART, _ROWS, _COLUMNS = 300, 100, 25
_IN_SIGHT = 50
"""Yards."""
_PARTY, _RAID = 5, 40
_RAID_LEVEL = 10
"""AzerothCore and TrinityCore make no raid of lower ones."""


def lonely_place(account: str, worker: int) -> Position:
    """West of the Eastern Kingdoms' last tile, where no world has ground, water or spawns.

    So it is the same level plain on every server. Runs that share a server differ in their
    accounts, and the workers of a run in their numbers.
    """
    row, column = divmod(
        (zlib.crc32(account.upper().encode()) + worker) % (_ROWS * _COLUMNS), _COLUMNS
    )
    return Position(0, -15_000.0 + row * _APART, 8000.0 + column * _APART, 100.0)


class Players:
    def __init__(self, testbed: Testbed, place: Position) -> None:
        self._testbed, self._place = testbed, place
        self._made: list[Bot] = []

    async def player(
        self,
        who: str = "",
        *,
        level: int | None = None,
        at: Position | str | None = None,
        **login: Any,
    ) -> Bot:
        """`who` is a race, a class or both. `at` is as for `gm.go_to`, or `start`."""
        [(race, class_)] = choose_pairs([parse(who)], self._testbed.build)
        return await self._make(race, class_, level, at, login)

    async def party(
        self, *members: str | int, level: int | None = None, at: Position | str | None = None
    ) -> list[Bot]:
        """Each member is as for `player`, or a number of any. The first leads."""
        return await self._group(members, level, at, _PARTY)

    async def raid(
        self, *members: str | int, level: int = _RAID_LEVEL, at: Position | str | None = None
    ) -> list[Bot]:
        return await self._group(members, level, at, _RAID)

    async def _make(
        self, race: Race, class_: Class, level: int | None, at: Position | str | None, login: Any
    ) -> Bot:
        [bot] = await self._testbed.bots(1, **{"race": str(race), "class_": str(class_), **login})
        await bot.gm._make_ordinary()
        if at != "start":
            await bot.gm.go_to(self._place if at is None else at)
        if level is not None:
            await bot.gm.set_level(level)
        await self._meet(bot)
        return bot

    async def _meet(self, bot: Bot) -> None:
        """TrinityCore shows a newcomer on a timer. Not all can be seen, so this never raises."""
        near = [
            other
            for other in self._made
            if other.online and other.position.distance_to(bot.position) < _IN_SIGHT
        ]
        self._made.append(bot)

        def have_met() -> bool:
            return all(o.objects.get(bot.me.guid) and bot.objects.get(o.me.guid) for o in near)

        await bot.gm._wait_for(have_met)

    async def _group(
        self, members: Iterable[str | int], level: int | None, at: Position | str | None, most: int
    ) -> list[Bot]:
        counted = [("", each) if isinstance(each, int) else (each, 1) for each in members]
        if not 2 <= (size := sum(max(count, 0) for _, count in counted)) <= most:
            kind = "raid" if most == _RAID else "party"
            raise InputError(f"A {kind} has 2 to {most} members, not {size}.")
        wanted = [parse(who) for who, count in counted for _ in range(count)]
        pairs = choose_pairs(wanted, self._testbed.build)
        leader, *others = bots = await all_of(self._make(*pair, level, at, {}) for pair in pairs)
        for other in others:
            await leader.group.invite(other.me.name)
            await other.group.accept()
            if most == _RAID and not leader.group.is_raid:
                await leader.group.make_raid()
        await all_of(bot.barrier() for bot in bots)
        return bots


def parse(who: str) -> Who:
    """As `night elf druid`, `orc` or `mage`."""
    if not isinstance(who, str):
        raise InputError(f'Give a race, a class or both, as "orc shaman", not {who!r}.')
    words = who.lower().replace("_", " ").split()
    for cut in range(len(words) + 1):
        race, class_ = " ".join(words[:cut]), " ".join(words[cut:])
        if race in ("", *map(str, Race)) and class_ in ("", *map(str, Class)):
            return Race.named(race) if race else None, Class.named(class_) if class_ else None
    races, classes = ", ".join(map(str, Race)), ", ".join(map(str, Class))
    raise InputError(f"{who!r} is not a race ({races}), a class ({classes}), or one of each.")


def choose_pairs(wanted: list[Who], build: Build) -> list[tuple[Race, Class]]:
    """What is left open is filled in so that all are of one side: the Alliance, if they can be."""
    for horde in (False, True):
        pairs = [_pair(race, class_, horde, build) for race, class_ in wanted]
        if all(pairs):
            return [pair for pair in pairs if pair]
    names = ", ".join(" ".join(str(word) for word in who if word) or "any" for who in wanted)
    raise InputError(f"In build {build}, neither side can be: {names}.")


def _pair(
    race: Race | None, class_: Class | None, horde: bool, build: Build
) -> tuple[Race, Class] | None:
    if race and class_:  # a server may allow more than the game does
        return (race, class_) if is_horde(race) == horde else None
    fitting = (
        pair
        for pair in stock_pairs(build)
        if is_horde(pair[0]) == horde and race in (None, pair[0]) and class_ in (None, pair[1])
    )
    return next(fitting, None)
