"""Which subjects a change to the tables touches."""

from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass

from wowprobe.serverdb.model import Origin


def touched(
    before: Mapping[int, object], after: Mapping[int, object], *, by_line: bool = True
) -> set[int]:
    """Those whose rows differ, in the sense of `differ`."""
    ids = before.keys() | after.keys()
    return {id for id in ids if differ(before.get(id), after.get(id), by_line=by_line)}


def differ(old: object, new: object, *, by_line: bool = True) -> bool:
    """Whether a value differs or, if `by_line`, a file has written one of its rows anew.

    The second finds a change to a column that is not read, and one that the tables already had.
    """
    if old == new:
        return False
    if isinstance(new, Origin):
        return by_line and new.line is not None
    olds, news = _parts(old), _parts(new)
    if type(old) is not type(new) or not news or len(olds) != len(news):
        return True
    return any(differ(*pair, by_line=by_line) for pair in zip(olds, news, strict=True))


def newly_written(old: object, new: object) -> Origin | None:
    """The first line of a file that wrote a row of `new`, and none of `old`."""
    known = set(_origins(old))
    return next((each for each in _origins(new) if each.line and each not in known), None)


def _origins(value: object) -> Iterator[Origin]:
    if isinstance(value, Origin):
        yield value
    else:
        for part in _parts(value):
            yield from _origins(part)


def _parts(value: object) -> list[object]:
    if is_dataclass(value):
        return [getattr(value, each.name) for each in fields(value)]
    return list(value) if isinstance(value, list | tuple) else []
