"""Runs scripts as one MySQL session would, as far as they concern the tables that we follow."""

import sqlite3
from collections.abc import Iterator, Set
from contextlib import contextmanager

from wowprobe.serverdb.catalog import BOOKKEEPING, MIGRATIONS, VERSION, Catalog
from wowprobe.serverdb.sql import procedures, shortcuts, tables, variables
from wowprobe.serverdb.sql.inserts import insert
from wowprobe.serverdb.sql.queries import Queries
from wowprobe.serverdb.sql.script import (
    CREATE_TABLE,
    INSERT_INTO,
    Procedure,
    Script,
    failure,
    matters,
)
from wowprobe.serverdb.sql.store import Store, explained
from wowprobe.serverdb.sql.syntax import (
    NAME,
    TABLE,
    BeyondError,
    SqlError,
    Statement,
    Unknown,
    any_name,
    bracketed,
    excerpt,
    masked,
    name,
    needs_of,
    pattern,
    reworded,
    without_comments,
)

_MAX_CALL_DEPTH = 8
_MAX_NESTED = 100_000
"""Statements that one CALL runs through further calls, whose number multiplies with their depth."""
_ALTER = pattern(rf"ALTER\s+(?:(?:IGNORE|ONLINE)\s+)*TABLE\b\s*(?:IF\s+EXISTS\b\s*)?{TABLE}")
_EMPTY = pattern(rf"(?:TRUNCATE\b\s*(?:TABLE\b\s*)?|DELETE\s+FROM\b\s*){TABLE}")
_DROP = pattern(r"DROP\s+(?:TEMPORARY\s+)?TABLES?\b\s*(?:IF\s+EXISTS\b)?")
_RENAME = pattern(r"RENAME\s+TABLES?\b")
_CALL = pattern(rf"CALL\b\s*{TABLE}\s*")
_NO_EFFECT = pattern(
    r"(?:LOCK|UNLOCK|ANALYZE|OPTIMIZE|REPAIR|CHECK|CHECKSUM|FLUSH|SHOW|DESC|DESCRIBE|EXPLAIN"
    r"|GRANT|REVOKE|USE|DROP\s+(?:INDEX|VIEW|PROCEDURE|FUNCTION|TRIGGER|DATABASE)"
    r"|CREATE\b[^(]*?\b(?:INDEX|VIEW|DATABASE))\b"
)
_WRITE = (
    r"(?<!`)\b(?:INSERT|REPLACE|UPDATE|DELETE|TRUNCATE|(?:ALTER|DROP|CREATE)\s+TABLE)\s+"
    r"(?:(?:IGNORE|INTO|FROM|TABLE)\s+)*"
    rf"(?:{NAME}\.)?`?"
)


_PREPARE = pattern(rf"PREPARE\b\s*({NAME})\s*FROM\b\s*(.+)")
_EXECUTE = pattern(rf"EXECUTE\b\s*(?:IMMEDIATE\b\s*(?P<text>.+)|(?P<name>{NAME}))")
_ONE_TARGET = pattern(rf"(?:UPDATE|DELETE\s+FROM)\b\s*{TABLE}\s*(?:(?:SET|WHERE)\b|$)")
_GUARD = pattern(any_name((MIGRATIONS, VERSION)))
_READS = ("SET", "SELECT", "DECLARE")


class MoreTablesError(Exception):
    """A statement reads tables that were passed over. Start again, with this catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog


class Session:
    def __init__(self, store: Store) -> None:
        self.warnings: list[str] = []
        self._store = store
        self._required = store.catalog.required.keys()
        self._required_write = pattern(rf"{_WRITE}{any_name(self._required)}(?!`?\s*[=.])")
        self._queries = Queries(store)
        self._followed = self._queries.followed
        self._procedures: dict[str, Procedure] = {}
        self._prepared: dict[str, str | SqlError] = {}
        self._temporary: set[str] = set()
        self._called: set[str] = set()
        self._depth = self._nested = self._writes = 0
        self._uncommitted = self._write_in_string = False
        self._held_back_by: str | None = None

    def run(self, script: Script) -> str | None:
        """Run it over a connection of its own, as every updater does.

        If it is a migration whose own guard let it do nothing, returns the table that it asked.
        """
        self._reconnect()
        self._followed |= script.tables
        self.warnings += script.warnings
        for step in script.steps:
            if isinstance(step, Statement):
                self.execute(step)
            else:
                self._procedures[step.name] = step
        self._store.created |= script.created
        for step in script.steps:
            if isinstance(step, Procedure) and step.name not in self._called and _guard(step):
                self.warnings.append(
                    f"{step.origin}: this migration is never called, so it does nothing. The file"
                    " is cut off, or lacks CALL"
                )
        return self._held_back_by

    def _reconnect(self) -> None:
        for table in self._temporary:
            self._store.drop(table)
        for state in (self._temporary, self._called, self._prepared, self._queries.variables):
            state.clear()
        self._store.mode.set()
        self._uncommitted = self._write_in_string = False
        self._held_back_by = None

    def execute(self, statement: Statement) -> None:
        self._nested = self._nested + (self._depth > 1) if self._depth else 0
        try:
            if self._nested > _MAX_NESTED:
                raise BeyondError(f"its calls pass the limit of {_MAX_NESTED:,} statements")
            self._dispatch(statement)
        except SqlError as error:
            self._ask_for_more(error)
            raise failure(statement.origin, error) from None
        except RecursionError:
            raise failure(statement.origin, SqlError("this is nested too deeply")) from None

    def holds(self, test: str) -> bool:
        if plain := self._queries.as_it_stands(test):
            return bool(self._store.query(f"SELECT {plain}")[1][0][0])
        return bool(self._queries.value(f"CASE WHEN {test} THEN 1 ELSE 0 END"))

    def doubt(self, statement: Statement, cause: SqlError) -> None:
        """A statement may or may not run. That is an error only if it could matter."""
        text = statement.text
        verb = _verb(text)
        variables.forget(statement, self._queries, cause)
        self._writes += 1
        self._write_in_string |= verb != "EXECUTE" and self._hides_write(text)
        if prepare := _PREPARE.match(text):
            self._prepared[name(prepare[1])] = cause
        elif verb == "EXECUTE" and (self._write_in_string or self._hides_write(text)):
            raise cause
        elif call := _CALL.match(text):
            callee = self._procedures.get(name(call["table"]))
            if callee and any(
                self._targets(p.text) or "CALL" in p.text.upper() for p in callee.body
            ):
                raise cause
        elif verb not in _READS and not _NO_EFFECT.match(text):
            if (head := _ALTER.match(text)) and tables.only_indexes(text[head.end() :]):
                return
            if (targets := self._targets(text)) & self._required:
                raise cause
            self._give_up(targets, statement, cause)

    def _hides_write(self, text: str) -> bool:
        """Whether a string in it names a required table, and so may become a statement on one."""
        required = pattern(any_name(self._required))
        return len(required.findall(text)) > len(required.findall(masked(text)))

    def _targets(self, text: str) -> set[str]:
        """The followed tables that a statement may write to."""
        if head := INSERT_INTO.match(text) or _ONE_TARGET.match(text):
            return {name(head["table"])} & self._followed
        return self._named(masked(text))

    def _dispatch(self, statement: Statement) -> None:
        text, store = statement.text, self._store
        plain, verb = "" if statement.is_rows else masked(text), _verb(text)
        if second := self._required_write.search(plain, len(verb)):
            raise SqlError(f"a `;` is missing before {excerpt(text[second.start() :])}")
        if verb in _READS:
            self._write_in_string |= self._hides_write(text)
            variables.assign(statement, self._queries)
        elif verb in ("PREPARE", "EXECUTE"):
            self._write_in_string |= self._hides_write(text)
            self._from_string(statement)
        elif verb == "FETCH":
            self._fetch(statement)
        elif verb == "SIGNAL":
            if not pattern(r"SQLSTATE\s+(?:VALUE\s+)?'01").search(text):  # a warning
                raise SqlError(f"the script stops itself here, with {excerpt(text)}")
        elif verb in ("START", "BEGIN", "COMMIT", "ROLLBACK"):
            if verb == "ROLLBACK" and self._uncommitted:
                raise BeyondError("ROLLBACK cannot be applied: its effect depends on the engine")
            self._uncommitted = False
        elif verb in ("SOURCE", "\\."):
            raise SqlError("SOURCE is not followed. Give that file to --tables instead")
        elif call := _CALL.match(text):
            self._call(name(call["table"]), statement.after(call.end()))
        elif head := INSERT_INTO.match(text) or CREATE_TABLE.match(text):
            if (target := name(head["table"])) in self._followed:
                if head.groupdict().get("temporary") and target not in store.tables:
                    self._temporary.add(target)
                if verb == "CREATE" or target in self._required or target in store.tables:
                    with self._writing({target}, statement):
                        (tables.create if verb == "CREATE" else insert)(statement, self._queries)
        elif head := _ALTER.match(text):
            target = name(head["table"])
            renames = pattern(r"\bRENAME\b(?!\s+(?:COLUMN|INDEX|KEY)\b)").search(plain)
            if target in self._followed or renames:
                with self._writing(self._named(plain) if renames else {target}, statement):
                    tables.alter(target, text[head.end() :], self._queries)
        elif head := _EMPTY.fullmatch(text):
            with self._writing({target := name(head["table"])}, statement):
                if target in self._required:
                    store.check_possible(target)
                if table := store.tables.get(target):
                    table.clear()
        elif head := _DROP.match(text):
            with self._writing(self._named(plain), statement):
                tables.drop(text[head.end() :], store)
        elif head := _RENAME.match(text):
            with self._writing(self._named(plain), statement):
                tables.rename(text[head.end() :], self._queries)
        elif not _NO_EFFECT.match(plain):
            self._change(statement, verb, self._targets(text))

    def _change(self, statement: Statement, verb: str, named: set[str]) -> None:
        change = None
        with self._writing(named, statement):
            if verb not in ("UPDATE", "DELETE"):
                words = excerpt(statement.text)
                raise BeyondError(f"{words} is not a statement that wowprobe knows")
            present = named & (self._required | self._store.tables.keys())
            if present and not shortcuts.apply_plain(statement, self._queries):
                from wowprobe.serverdb.sql.changes import Change

                change = Change(statement, self._store)
        if change:
            with self._writing(set(change.targets.values()), statement):
                change.apply(self._queries, self._followed)

    def _from_string(self, statement: Statement) -> None:
        if prepare := _PREPARE.fullmatch(statement.text):
            self._prepared[name(prepare[1])] = self._computed(prepare[2])
            return
        text: str | SqlError = BeyondError("its form is not understood")
        if match := _EXECUTE.fullmatch(statement.text):
            text = self._computed(match["text"]) if match["text"] else text
            text = self._prepared.get(name(match["name"] or ""), text)
        if isinstance(text, str):
            built = Statement(without_comments(text).strip().rstrip("; "), statement.origin)
            if matters(built, self._followed):
                self._dispatch(built)
        elif self._write_in_string:
            raise reworded(text, f"cannot follow a statement that is built in a string: {text}")

    def _computed(self, expression: str) -> str | SqlError:
        try:
            return str(self._queries.value(expression))
        except SqlError as error:
            return error

    def _fetch(self, statement: Statement) -> None:
        """A cursor's handler may set any of the procedure's variables."""
        scope = self._queries.variables
        unknown = Unknown(f"line {statement.line} reads a cursor", {})
        scope.update({variable: unknown for variable in scope if not variable.startswith("@")})

    def _named(self, text: str) -> set[str]:
        return {found.lower() for found in pattern(any_name(self._followed)).findall(text)}

    @contextmanager
    def _writing(self, targets: Set[str], statement: Statement) -> Iterator[None]:
        """A failure on a required table is an error. Any other table is just given up."""
        required = sorted(targets & self._required)
        self._uncommitted |= bool(required)
        self._writes += 1
        try:
            yield
        except (SqlError, sqlite3.Error) as error:
            if required:
                message = f"cannot apply this statement on `{required[0]}`: {explained(error)}"
                raise reworded(error, message) from None
            self._give_up(targets, statement, error)

    def _ask_for_more(self, error: Exception) -> None:
        if wider := self._store.catalog.widened(needs_of(error)):
            raise MoreTablesError(wider)

    def _give_up(self, targets: Set[str], statement: Statement, error: Exception) -> None:
        store, catalog = self._store, self._store.catalog
        for target in sorted((targets & self._followed) - {MIGRATIONS} - store.lost.keys()):
            table, is_outline = store.tables.get(target), catalog.is_outline(target)
            if table is None and target in catalog.optional:
                continue
            if target in catalog.details and not is_outline:
                self._ask_for_more(error)
            columns = shortcuts.assigned(statement.text)
            if table and is_outline and columns and not columns & table.keyed:
                table.unreadable |= columns  # An old name is better than no table.
                continue
            store.drop(target)
            needs = {**needs_of(error), **({target: frozenset()} if is_outline else {})}
            store.lost[target] = Unknown(f"{statement.origin}: {error}", needs)
            if target in catalog.details or target in BOOKKEEPING:
                self.warnings.append(f"Going on without `{target}`. {statement.origin}: {error}")

    def _call(self, called: str, arguments: Statement) -> None:
        procedure = self._procedures.get(called)
        if procedure is None:
            message = f"{arguments.origin}: passing over CALL, as no input defines `{called}`"
            self.warnings.append(message)
            return
        if self._depth >= _MAX_CALL_DEPTH:
            raise SqlError(f"procedures call each other over {_MAX_CALL_DEPTH} deep")
        self._called.add(called)
        given = list(filter(None, bracketed(arguments.text, 0)[0])) if arguments.text else []
        if len(given) != len(procedure.parameters):
            raise SqlError(f"`{called}` takes {len(procedure.parameters)} arguments")
        scope = self._queries.variables
        outer = {key: value for key, value in scope.items() if not key.startswith("@")}
        for parameter, text in zip(procedure.parameters, given, strict=True):
            variables.bind([parameter], text, arguments, self._queries)
        tables.start_migrations(self._store)
        self._depth += 1
        writes = self._writes
        try:
            procedures.run(procedure.body, self)
        except SqlError as error:
            self._ask_for_more(error)
            raise failure(procedure.origin, error) from None
        if writes == self._writes:
            self._held_back_by = self._held_back_by or _guard(procedure)
        self._depth -= 1
        for key in [key for key in scope if not key.startswith("@")]:
            del scope[key]
        scope.update(outer)


def _verb(text: str) -> str:
    match = pattern(r"\w+|\\\.").match(text)
    return match[0].upper() if match else ""


def _guard(procedure: Procedure) -> str | None:
    """The table that a migration asks whether to run."""
    found = (_GUARD.search(masked(piece.text)) for piece in procedure.body if not piece.is_rows)
    return next((match[0].lower() for match in found if match), None)
