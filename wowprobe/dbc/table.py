"""One DBC file: a header, rows of equal size, and a block of the texts that the rows point to."""

import struct
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from wowprobe.dbc.layouts import Column, Kind, Layout
from wowprobe.errors import InputError

MAX_ROWS = 1_000_000
_BATCH = 1024
_HEADER = struct.Struct("<4s4I")


class Table:
    """A checked DBC file. Of the `layouts` given, the one with its number of fields applies."""

    def __init__(self, content: bytes, where: str, layouts: Sequence[Layout] = ()) -> None:
        self.where = where
        if not content.startswith(b"WDBC"):
            found = f"starts with {content[:4]!r}, not WDBC" if content else "is empty"
            raise InputError(f"{where} is not a DBC file of these builds: it {found}.")
        if len(content) < _HEADER.size:
            raise InputError(f"{where} is cut off inside its header. Extract it again.")
        _, rows, self.fields, row_size, text_size = _HEADER.unpack_from(content)
        if rows > MAX_ROWS:
            raise InputError(f"{where} claims {rows:,} rows; the limit is {MAX_ROWS:,}.")
        if rows and not 0 < self.fields <= row_size:
            raise InputError(f"{where} is damaged: {self.fields} fields in {row_size} bytes.")
        texts = _HEADER.size + rows * row_size
        if len(content) != texts + text_size:
            fault = "is cut off" if len(content) < texts + text_size else "is damaged"
            raise InputError(
                f"{where} {fault}: its header promises {texts + text_size:,} bytes, "
                f"and it has {len(content):,}. Extract it again."
            )
        # A few tables pack fields of one byte. Their rows are shown byte by byte.
        packed = row_size != 4 * self.fields
        self.layout = next((x for x in layouts if x.fields == self.fields and not packed), None)
        if layouts and self.layout is None:
            expected = " or ".join(dict.fromkeys(str(layout.fields) for layout in layouts))
            raise InputError(
                f"{where} has {self.fields} fields in {row_size} bytes a row, where this table "
                f"has {expected} of 4 bytes each. It is another table, or from another build."
            )
        self._count: int = rows
        self._width: int = (row_size if packed else self.fields) if rows or layouts else 0
        # Not numpy, as every login reads a table, and that import costs as much as 30 logins.
        self._cells = memoryview(content)[_HEADER.size : texts].cast("B" if packed else "i")
        self._texts = content[texts:]

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row, by column name."""
        for start in range(0, len(self), _BATCH):
            yield from self._rows(start, start + _BATCH)

    def rows_with_id(self, id: int) -> Iterator[dict[str, Any]]:
        """The rows whose first field is `id`."""
        for number, found in enumerate(self._cells[:: self._width or 1]):
            if found == id:
                yield from self._rows(number, number + 1)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        """The layout's columns. With no layout they are numbered, and their kinds guessed."""
        if self.layout:
            return self.layout.columns
        return {str(i): Column(i, self._guess(i)) for i in range(self._width)}

    def column(self, name: str) -> list[Any]:
        """One column's values. A localized text is in the first language that has it."""
        return self._decode(self._cells, *self.columns[name])

    def _rows(self, start: int, stop: int) -> Iterator[dict[str, Any]]:
        cells = self._cells[start * self._width : stop * self._width]
        columns = [self._decode(cells, *column) for column in self.columns.values()]
        for values in zip(*columns, strict=True):
            yield dict(zip(self.columns, values, strict=True))

    def _decode(self, cells: memoryview, index: int, kind: Kind) -> list[Any]:
        values: list[Any]
        width = self._width
        if kind == "localized" and self.layout:
            languages = (cells[index + slot :: width] for slot in range(self.layout.locales))
            slots = zip(*languages, strict=True)
            values = [next(filter(None, map(self._text, row)), "") for row in slots]
        elif kind == "text":
            values = list(map(self._text, cells[index::width]))
        else:
            values = (cells.cast("B").cast("f") if kind == "float" else cells)[
                index::width
            ].tolist()
        return values

    def _text(self, offset: int) -> str:
        if offset == 0:
            return ""
        end = self._texts.find(0, offset)
        if offset < 0 or end < 0:
            raise InputError(f"{self.where} is damaged: a row's text lies outside the file.")
        return self._texts[offset:end].decode(errors="replace")

    def _guess(self, index: int) -> Kind:
        import numpy as np

        cells = np.asarray(self._cells)[index :: self._width]
        used = np.unique(cells[cells != 0])
        if index == 0 or cells.itemsize == 1 or not used.size:
            return "int"
        texts = np.frombuffer(self._texts, "u1")
        # 1 is where the first text starts, but a column of only 0 and 1 is far more often a flag.
        inside = used[0] > 0 and 1 < used[-1] < len(texts)
        if inside and not texts[used - 1].any() and not texts[-1]:
            return "text"
        sizes = np.abs(used.view("<f4"))
        return "float" if ((sizes > 1e-9) & (sizes < 1e9)).all() else "int"
