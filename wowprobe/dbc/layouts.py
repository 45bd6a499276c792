"""What the columns of a DBC table mean. The file does not say, and it differs by build."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wowprobe.protocol.builds import BUILDS, Build

Kind = Literal["int", "float", "text", "localized"]


class Column(NamedTuple):
    field: int
    kind: Kind


@dataclass(frozen=True)
class Layout:
    build: Build
    fields: int
    columns: Mapping[str, Column]

    @property
    def locales(self) -> int:
        """How many fields a localized text takes, one for each language."""
        return self.build.pick(8, 16, 16)


_PerBuild = int | tuple[int, int, int]


def _layouts(fields: _PerBuild, /, **columns: tuple[_PerBuild, Kind]) -> tuple[Layout, ...]:
    def of(build: Build, value: _PerBuild) -> int:
        return value if isinstance(value, int) else build.pick(*value)

    return tuple(
        Layout(
            build,
            of(build, fields),
            {name: Column(of(build, index), kind) for name, (index, kind) in columns.items()},
        )
        for build in BUILDS
    )


def _named_places(fields: _PerBuild, **more: tuple[_PerBuild, Kind]) -> tuple[Layout, ...]:
    return _layouts(
        fields,
        id=(0, "int"),
        map=(1, "int"),
        x=(2, "float"),
        y=(3, "float"),
        z=(4, "float"),
        name=(5, "localized"),
        **more,
    )


LAYOUTS: Mapping[str, tuple[Layout, ...]] = {
    "areatrigger": _layouts(
        10,
        id=(0, "int"),
        map=(1, "int"),
        x=(2, "float"),
        y=(3, "float"),
        z=(4, "float"),
        radius=(5, "float"),
        length=(6, "float"),
        width=(7, "float"),
        height=(8, "float"),
        yaw=(9, "float"),
    ),
    "map": _layouts(
        (42, 125, 66),
        id=(0, "int"),
        directory=(1, "text"),
        type=(2, "int"),
        name=((4, 4, 5), "localized"),
        zone=((19, 27, 22), "int"),
    ),
    "areatable": _layouts(
        (25, 35, 36),
        id=(0, "int"),
        map=(1, "int"),
        parent=(2, "int"),
        explore_bit=(3, "int"),
        flags=(4, "int"),
        level=(10, "int"),
        name=(11, "localized"),
    ),
    "chrclasses": _layouts((17, 58, 60), id=(0, "int"), name=((5, 4, 4), "localized")),
    "chrraces": _layouts(
        (29, 69, 69), id=(0, "int"), faction=(2, "int"), name=((17, 14, 14), "localized")
    ),
    "factiontemplate": _layouts(14, id=(0, "int"), faction=(1, "int"), enemies=(5, "int")),
    "skilllineability": _layouts(
        (15, 15, 14),
        id=(0, "int"),
        skill=(1, "int"),
        spell=(2, "int"),
        races=(3, "int"),
        classes=(4, "int"),
    ),
    "skillraceclassinfo": _layouts(
        8, id=(0, "int"), skill=(1, "int"), races=(2, "int"), classes=(3, "int"), flags=(4, "int")
    ),
    "taxinodes": _named_places(
        (16, 24, 24), horde_mount=((14, 22, 22), "int"), alliance_mount=((15, 23, 23), "int")
    ),
    "taxipath": _layouts(4, id=(0, "int"), start=(1, "int"), end=(2, "int"), fare=(3, "int")),
    "taxipathnode": _layouts(
        (9, 11, 11),
        id=(0, "int"),
        path=(1, "int"),
        index=(2, "int"),
        map=(3, "int"),
        x=(4, "float"),
        y=(5, "float"),
        z=(6, "float"),
        flags=(7, "int"),
        delay=(8, "int"),
    ),
    "worldsafelocs": _named_places((14, 22, 22)),
}
"""By the table's name in lower case; one layout for each build."""
