"""UPDATE and DELETE. Each becomes a SELECT of the rows meant, so joins and limits work as well."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from sqlglot import exp

from wowprobe.serverdb.sql.functions import NOTE, RECALL
from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.store import Store, Table, quote
from wowprobe.serverdb.sql.syntax import SqlError, Statement, Value, pattern
from wowprobe.serverdb.sql.translate import parse

_MODIFIERS = pattern(r"^(UPDATE|DELETE)\b((?:\s+(?:LOW_PRIORITY|QUICK|IGNORE)\b)*)")


class Change:
    """One parsed statement. `targets` gives the tables that it writes to, by their alias."""

    def __init__(self, statement: Statement, store: Store) -> None:
        self._origin = statement.origin
        modifiers = _MODIFIERS.match(statement.text)
        self._ignore = bool(modifiers and "IGNORE" in modifiers[2].upper())
        self._tree = tree = parse(_MODIFIERS.sub(r"\1", statement.text))
        using = tree.args.get("using")
        self._source = using[0] if using else tree.this
        if not isinstance(tree, exp.Update | exp.Delete) or not isinstance(self._source, exp.Table):
            raise SqlError("its syntax is not understood")
        self._tables = {t.alias_or_name.lower(): t.name.lower() for t in _joined(self._source)}
        self._sets: dict[str, list[exp.Expr]] = {}
        if isinstance(tree, exp.Delete):
            listed = tree.args.get("tables") or _joined(tree.this)
            self._sets = {table.alias_or_name.lower(): [] for table in listed}
        elif not tree.expressions:
            raise SqlError("it sets nothing")
        for item in tree.expressions:
            self._sets.setdefault(self._owner(_assigned(item), store), []).append(item)
        if unknown := self._sets.keys() - self._tables.keys():
            raise SqlError(f"it names no table `{min(unknown)}`")
        self.targets = {alias: self._tables[alias] for alias in self._sets}

    def apply(self, queries: Queries, followed: Set[str]) -> None:
        store = queries.store
        targets = {alias: name for alias, name in self.targets.items() if name in followed}
        if isinstance(self._tree, exp.Update):
            plans = []
            for alias, name in targets.items():
                new = _assignments(store[name], self._sets[alias], len(self._tables) == 1)
                if new.columns:
                    plans.append((store[name], new, self._select(queries, alias, new.computed)))
            for table, new, rows in plans:
                for id, values in rows.items():
                    given = new.values(values)
                    table.update(id, given, self._origin, "IGNORE" if self._ignore else "ABORT")
            return
        for name in store.catalog.required.keys() & targets.values():
            store.check_possible(name)
        # Of a table that has not come up yet, there is nothing to delete.
        present = {alias: name for alias, name in targets.items() if name in store.tables}
        for name, ids in [(n, self._select(queries, alias, ())) for alias, n in present.items()]:
            store[name].delete(ids)

    def _owner(self, column: exp.Column, store: Store) -> str:
        owners = [
            alias
            for alias, name in self._tables.items()
            if name in store.tables and column.name.lower() in store[name].schema.columns
        ]
        unseen = [alias for alias, name in self._tables.items() if name not in store.tables]
        return column.table.lower() or next(iter(owners or unseen or self._tables))

    def _select(
        self, queries: Queries, alias: str, values: Iterable[exp.Expr]
    ) -> dict[int, list[Value]]:
        select = exp.select(exp.column("rowid", alias), *values).from_(self._source.copy())
        for clause in ("where", "order", "limit"):
            if given := self._tree.args.get(clause):
                select.set(clause, given.copy())
        return {id: rest for id, *rest in queries.select(select)[1] if isinstance(id, int)}


class Upsert:
    """The assignments after ON DUPLICATE KEY UPDATE. `alias` names the row that was offered."""

    def __init__(self, text: str, alias: str | None) -> None:
        self._items, self._alias = parse(f"UPDATE t SET {text}").expressions, alias

    def merge(
        self, table: Table, id: int, row: dict[str, Value], queries: Queries
    ) -> dict[str, Value]:
        """The new values for the row with this rowid."""

        def offered(node: exp.Expr) -> exp.Expr:
            if isinstance(node, exp.Anonymous) and node.name.upper() in ("VALUES", "VALUE"):
                column = "".join(part.name for part in node.expressions if part)
            elif isinstance(node, exp.Column) and node.table.lower() == self._alias:
                column = node.name
            else:
                return node
            if (name := table.schema.column(column.lower()).name) not in row:
                return exp.column(name)  # It is not kept, so a query that reads it fails.
            return exp.paren(exp.convert(row[name]))

        new = _assignments(table, [item.transform(offered) for item in self._items])
        if not new.columns:
            return {}
        select = parse(f"SELECT 1 FROM {quote(table.name)} WHERE rowid = {id}")
        select.set("expressions", new.computed)
        return new.values(queries.select(select)[1][0])


class _Assignments(NamedTuple):
    columns: list[str]
    computed: list[exp.Expr]
    """To be selected in this order. The last ones are the new values of the columns."""

    def values(self, row: Sequence[Value]) -> dict[str, Value]:
        return dict(zip(self.columns, row[-len(self.columns) :], strict=True))


def _assignments(table: Table, items: Iterable[exp.Expr], chain: bool = True) -> _Assignments:
    """In MySQL, an assignment sees those to its left.

    Their values are noted and recalled. To put their expressions in would double with each `a=a+a`.
    """
    steps: list[tuple[str, exp.Expr, set[int]]] = []
    latest: dict[str, int] = {}

    def recalled(step: int) -> exp.Expr:
        return exp.Anonymous(this=RECALL, expressions=[exp.convert(steps[step][0])])

    def current(node: exp.Expr, reads: set[int]) -> exp.Expr:
        if isinstance(node, exp.Column) and node.name.lower() in latest and not node.parent_select:
            reads.add(latest[node.name.lower()])
            return recalled(latest[node.name.lower()])
        return node

    for item in items:
        column, value = table.schema.column(_assigned(item).name.lower()), item.expression
        if value.sql().upper() == "DEFAULT":
            value = exp.convert(column.default)
        reads: set[int] = set()
        steps.append((column.name, value.transform(current, reads) if chain else value, reads))
        latest[column.name] = len(steps) - 1
    results = {name: step for name, step in latest.items() if name in table.held}
    if not any(steps[step][2] for step in results.values()):
        return _Assignments(list(results), [steps[step][1] for step in results.values()])
    needed = set(results.values())
    for step in reversed(range(len(steps))):
        needed |= steps[step][2] if step in needed else set()
    notes = [
        exp.Anonymous(this=NOTE, expressions=[exp.convert(name), value])
        for name, value, _ in (steps[step] for step in sorted(needed))
    ]
    return _Assignments(list(results), [*notes, *map(recalled, results.values())])


def _assigned(item: exp.Expr) -> exp.Column:
    if not isinstance(item, exp.EQ | exp.PropertyEQ) or not isinstance(item.this, exp.Column):
        raise SqlError("its SET should be a list of `column = value`, with commas between")
    return item.this


def _joined(table: exp.Table) -> list[exp.Expr]:
    return [table, *(join.this for join in table.args.get("joins") or ())]
