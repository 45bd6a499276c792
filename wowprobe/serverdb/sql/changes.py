"""UPDATE and DELETE. Each becomes a SELECT of the rows meant, so joins and limits work as well."""

from collections.abc import Iterable, Set

from sqlglot import exp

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
                if new:
                    plans.append((store[name], new, self._select(queries, alias, new.values())))
            for table, new, rows in plans:
                for id, values in rows.items():
                    given = dict(zip(new, values, strict=True))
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
        if not new:
            return {}
        select = parse(f"SELECT 1 FROM {quote(table.name)} WHERE rowid = {id}")
        select.set("expressions", list(new.values()))
        return dict(zip(new, queries.select(select)[1][0], strict=True))


def _assignments(
    table: Table, items: Iterable[exp.Expr], chain: bool = True
) -> dict[str, exp.Expr]:
    """The new value of each column. In MySQL, an assignment sees those to its left."""
    new: dict[str, exp.Expr] = {}

    def current(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column) and node.name.lower() in new and not node.parent_select:
            return exp.paren(new[node.name.lower()])
        return node

    for item in items:
        column, value = table.schema.column(_assigned(item).name.lower()), item.expression
        if value.sql().upper() == "DEFAULT":
            value = exp.convert(column.default)
        new[column.name] = value.transform(current) if chain else value
    return {name: value for name, value in new.items() if name in table.held}


def _assigned(item: exp.Expr) -> exp.Column:
    if not isinstance(item, exp.EQ | exp.PropertyEQ) or not isinstance(item.this, exp.Column):
        raise SqlError("its SET should be a list of `column = value`, with commas between")
    return item.this


def _joined(table: exp.Table) -> list[exp.Expr]:
    return [table, *(join.this for join in table.args.get("joins") or ())]
