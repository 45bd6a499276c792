"""The game's MPQ archives, read as one folder in which patches hide what they replace."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wowprobe.dbc.paths import check_size, entries, find, read_bytes
from wowprobe.errors import InputError

_BASE = (
    *("base", "model", "terrain", "wmo", "misc", "dbc"),  # 1.12
    *("common", "common-2", "expansion", "lichking"),
)
_LOCALE_BASE = ("base-{}", "locale-{}", "expansion-locale-{}", "lichking-locale-{}")
_PATCH_SUFFIXES = ("", *(f"-{mark}" for mark in "0123456789abcdefghijklmnopqrstuvwxyz"))
_DELETED = 0x02000000


def archive_chain(data: Path) -> list[Path]:
    """The archives of a game's Data folder, from the weakest to the strongest."""
    locale = _locale(data)
    files = entries(data) | (entries(find(data, locale) or data) if locale else {})
    names = [*_BASE, *(name.format(locale) for name in _LOCALE_BASE)]
    for suffix in _PATCH_SUFFIXES:
        names += [f"patch{suffix}", f"patch-{locale}{suffix}"]
    return [files[f"{name}.mpq"] for name in names if f"{name}.mpq" in files]


def _locale(data: Path) -> str | None:
    """The language that the game is set to, if it is installed; otherwise the first that is."""
    installed = [
        name
        for name, folder in entries(data).items()
        if re.fullmatch("[a-z]{4}", name)
        and any(name in file and file.endswith(".mpq") for file in entries(folder))
    ]
    if len(installed) > 1 and (config := find(data.resolve().parent, "WTF/Config.wtf")):
        chosen = re.search(rb'set\s+locale\s+"([a-z]{4})"', read_bytes(config).lower())
        if chosen and chosen[1].decode() in installed:
            return chosen[1].decode()
    return installed[0] if installed else None


class Archives:
    """Files in a chain of archives. Each archive is opened when it is first searched."""

    def __init__(self, chain: Sequence[Path]) -> None:
        try:
            import mpq
        except ImportError:
            raise InputError(
                f"The game data in {chain[0].parent} is packed in MPQ archives. To read them, run: "
                'pip install "wowprobe[mpq]". Or give --data a folder of extracted DBC files.'
            ) from None
        self._mpq = mpq
        self._chain = chain
        self._open: dict[Path, Any] = {}

    def read(self, name: str) -> tuple[bytes, str] | None:
        name = name.replace("/", "\\")
        for path in reversed(self._chain):
            if path.is_dir():  # The game takes a folder that is named like an archive for one.
                if loose := find(path, name):
                    return read_bytes(loose), str(loose)
                continue
            try:
                if path not in self._open:
                    self._open[path] = self._mpq.Archive(path)
                if name not in self._open[path]:
                    continue
                file, where = self._open[path][name], f"{name} in {path}"
                if file.flags & _DELETED:
                    return None
                check_size(file.unpacked_size, where)
                return file.read(), where
            except self._mpq.LibmpqError as error:
                raise InputError(
                    f"Cannot read {path}: it is damaged or no MPQ archive ({error.message})."
                ) from None
        return None
