"""Which subjects a change to the tables touches."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass

from wowprobe.serverdb.model import Origin


def touched(before: Mapping[int, object], after: Mapping[int, object]) -> set[int]:
    """Those whose rows differ, or were written anew by a file.

    The second finds a change that the tables before it already had.
    """
    ids = {id for id in before.keys() | after.keys() if before.get(id) != after.get(id)}
    return {id for id in ids if _plain(before.get(id)) != _plain(after.get(id))}


def _plain(value: object) -> object:
    """Without the names of databases: two of them may hold the same row."""
    if isinstance(value, Origin):
        return None if value.line is None else value
    if is_dataclass(value):
        return [_plain(getattr(value, each.name)) for each in fields(value)]
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value
