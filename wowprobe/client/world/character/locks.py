"""Opening what has a lock. The game does not click it: it casts the spell that the lock names."""

from wowprobe.client.requests import cannot
from wowprobe.client.world.character.bags import ItemLike
from wowprobe.client.world.character.spellbook import SpellLike
from wowprobe.client.world.character.spells import Cast
from wowprobe.client.world.game_tables import LockWay
from wowprobe.client.world.objects.kinds import GameObject, Item
from wowprobe.client.world.objects.sight import Target
from wowprobe.client.world.subject import Subject
from wowprobe.errors import InputError, RefusedError
from wowprobe.protocol.fields import OBJECT_LOCKED

_BY_KEY, _BY_SKILL, _BY_SPELL = 1, 2, 3
_UNLOCK, _CLOSE = 1, 2
_LOCKPICKING = 1
_OPENERS = {
    5: ("Opening", (3365,)),
    13: ("Opening", (6478, 22810)),
    12: ("Opening", (6477,)),
    10: ("Opening", (6247,)),
    17: ("Opening", (21651,)),
    21: ("Opening", (61437,)),
    14: ("Attacking", (8386,)),
    2: ("Herb Gathering", (50300, 28695, 11993, 3570, 2368, 2366)),
    _LOCKPICKING: ("Pick Lock", (1804,)),
    3: ("Mining", (50310, 29354, 10248, 3564, 2576, 2575)),
    4: ("Disarm Trap", (1842,)),
    8: ("Closing", (6233,)),
    11: ("Closing", (6246,)),
    18: ("Closing", (21652,)),
}
"""By a row of LockType.dbc: the name of the game's spell for it, and its ids, best first."""


class Locks(Subject):
    async def open(
        self, target: Target, *, spell: SpellLike | None = None, key: ItemLike | None = None
    ) -> Cast | None:
        """Do what a right click does to a game object, or pick the lock of an item.

        Returns the cast that opened it, or None if it needs none. Loot is then in `loot.window`.
        """
        world = self._world
        obj = world.objects.seen(target, "open")
        if not isinstance(obj, GameObject | Item):
            raise cannot(f"open {obj}", "it is neither a game object nor an item")
        if spell is not None and key is not None:
            raise InputError("Give a spell or a key, not both.")
        await world.names.fetch([obj._key])
        cast: Cast | None
        if spell is not None:
            cast = await self._cast(spell, obj)
        elif key is not None:
            cast = await self._turn(await world.inventory.get(key), obj)
        else:
            cast = await self._open_as_the_game_would(obj)
        if isinstance(obj, GameObject) and "CMSG_GAMEOBJ_REPORT_USE" in self._session.codec.client:
            await world.requests.tell("CMSG_GAMEOBJ_REPORT_USE", guid=obj.guid)
        if isinstance(obj, Item) and not (
            world.loot.window and world.loot.window.source == obj.guid
        ):
            await world.loot.open(obj)  # some cores only unlock it
        return cast

    async def _open_as_the_game_would(self, obj: GameObject | Item) -> Cast | None:
        world, picking = self._world, [LockWay(_BY_SKILL, _LOCKPICKING, _UNLOCK)]
        if isinstance(obj, Item):
            return await self._open_by(obj, picking)
        lock = obj._info.lock if obj._info else 0
        # Servers let Opening open a locked chest. It is the game that does not offer to.
        is_locked = obj.fields.get(world.at.object_flags, 0) & OBJECT_LOCKED
        if lock and lock not in world.game.locks:
            return await (self._open_by(obj, picking) if is_locked else self._try_each(obj, lock))
        ways = world.game.locks[lock] if lock else ()
        if not (ways or is_locked):
            await world.objects.use(obj)
            return None
        if obj.is_active and (closing := [way for way in ways if way.action == _CLOSE]):
            return await self._open_by(obj, closing)
        if is_locked:
            return await self._open_by(obj, [way for way in ways if way.action == _UNLOCK])
        return await self._open_by(obj, sorted(ways, key=lambda way: way.action))

    async def _open_by(self, obj: GameObject | Item, ways: list[LockWay]) -> Cast | None:
        """The first of these that the bot has the means for."""
        needs = []
        for kind, index, _ in ways:
            if kind == _BY_SPELL:
                return await self._cast(index, obj)
            if kind == _BY_KEY:
                if key := self._world.inventory.find(index):
                    return await self._turn(key, obj)
                needs.append(f"item {index}")
            elif spell := self._opener(index):
                return await self._cast(spell, obj)
            elif index in _OPENERS:
                name, ids = _OPENERS[index]
                needs.append(f"{name} (spell {ids[-1]})")
            else:
                needs.append(f"a spell for lock type {index}")
        raise cannot(f"open {obj}", f"it needs {' or '.join(needs)}" if needs else "it is locked")

    async def _try_each(self, obj: GameObject, lock: int) -> Cast:
        """A server turns down a spell that does not fit the lock before the cast begins."""
        for lock_type in _OPENERS:
            if spell := self._opener(lock_type):
                try:
                    return await self._cast(spell, obj)
                except RefusedError as error:
                    if error.reason != "invalid target":
                        raise
        raise cannot(
            f"open {obj}",
            f"no spell of the bot's fits lock {lock}, and the game data has no such row of"
            " Lock.dbc to say what does. Give a `spell` or a `key`",
        )

    def _opener(self, lock_type: int) -> int | None:
        _, ids = _OPENERS.get(lock_type, ("", ()))
        return next((id for id in ids if id in self._world.spells), None)

    async def _cast(self, spell: SpellLike, obj: GameObject | Item) -> Cast:
        spells = self._world.spells
        chosen = spells.get(spell)
        silence = "" if chosen in spells else "the spell is not known"
        doing = f"open {obj} with {chosen}"
        return await spells._cast(doing, "CMSG_CAST_SPELL", {"spell": chosen.id}, obj, silence)

    async def _turn(self, key: Item, obj: GameObject | Item) -> Cast | None:
        """A key that has no spell only has to be carried."""
        inventory = self._world.inventory
        if isinstance(obj, GameObject) and (await inventory.details(key)).use_spell is None:
            await self._world.objects.use(obj)
            return None
        return await inventory.use(key, obj)
