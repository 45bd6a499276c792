"""`wowprobe dbc`."""

import math
from itertools import islice
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wowprobe.cli import output
from wowprobe.cli.inputs import game_data
from wowprobe.cli.options import DATA, Json, group, with_settings
from wowprobe.errors import InputError

if TYPE_CHECKING:
    from wowprobe.config.settings import Settings

app = group("Look into the game's DBC tables.")

_MOST_ALIGNED_CELLS = 20_000
"""Aligning takes about a second for this many. Spell.dbc has over ten million."""


@app.command()
@with_settings(*DATA)
def show(
    settings: "Settings",
    name: Annotated[str, typer.Argument(metavar="NAME", help="The table, such as Map.")],
    id: Annotated[int | None, typer.Option("--id", help="Only the rows with this id.")] = None,
    limit: Annotated[int | None, typer.Option(min=0, help="At most this many rows.")] = None,
    as_json: Json = False,
) -> None:
    """Print any DBC table. Those that wowprobe knows have named, typed columns."""
    data = game_data(settings)
    table = data.table(name)
    if table is None:
        raise InputError(f"There is no table {name!r} with the game data at {data.path}.")
    wanted = table if id is None else table.rows_with_id(id)
    rows = [{key: tidy(value) for key, value in row.items()} for row in islice(wanted, limit)]
    if id is not None and not rows and limit != 0:
        raise InputError(f"{table.where} has no row with the id {id}.")
    if as_json:
        columns = {key: column.kind for key, column in table.columns.items()}
        output.document({"file": table.where, "columns": columns, "rows": rows})
    elif len(rows) * len(table.columns) <= _MOST_ALIGNED_CELLS:
        output.table(list(table.columns), [list(row.values()) for row in rows])
    else:
        output.line(" | ".join(table.columns))
        for row in rows:
            output.line(" | ".join(map(str, row.values())))


def tidy(value: Any) -> Any:
    """A 32-bit float without the digits that widening added; one that is not finite, as text."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.7g}") if math.isfinite(value) else str(value)
