"""An object's 64-bit identity. Its top bits say what kind of object it is."""

_KINDS = {
    0x000: "player",
    0x400: "item",
    0x470: "item",
    0xF11: "game object",
    0xF12: "game object",
    0x1FC: "game object",
    0xF13: "creature",
    0xF14: "creature",
    0xF15: "creature",
    0xF10: "dynamic object",
    0xF50: "corpse",
}
_EARLY_CORPSE = 0xF101
_WITH_ENTRY = (0xF11, 0xF12, 0xF13, 0xF14, 0xF15)


class Guid(int):
    """It equals, and hashes as, the plain number."""

    __slots__ = ()

    @property
    def kind(self) -> str:
        return "corpse" if self >> 48 == _EARLY_CORPSE else _KINDS.get(self >> 52, "unknown")

    @property
    def is_transport(self) -> bool:
        """Whether it is a boat or a zeppelin. A lift is not."""
        return self >> 52 == 0x1FC

    @property
    def is_pet(self) -> bool:
        """A hunter's pet has the entry of the wild creature."""
        return self >> 52 == 0xF14

    @property
    def counter(self) -> int:
        """The object's own number. On 12340 cores, a spawn's is not that of its row."""
        return self & (0xFFFFFF if self >> 52 in _WITH_ENTRY else 0xFFFFFFFF)

    def __repr__(self) -> str:
        return f"Guid(0x{self:X})"

    def __str__(self) -> str:
        return int.__repr__(self)
