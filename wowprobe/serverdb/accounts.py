"""SQL that makes test accounts. It is safe to run twice, and changes no account of anyone else."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from wowprobe.cores import Core, core_by_login_database
from wowprobe.cores.traits import Accounts
from wowprobe.errors import InputError, WowprobeError
from wowprobe.protocol import srp
from wowprobe.protocol.builds import Build
from wowprobe.serverdb.mysql import LENIENT, DatabaseUrl, connect

if TYPE_CHECKING:
    from pymysql.cursors import Cursor

MARK = "made-by-wowprobe@example.invalid"
"""The e-mail address by which we know our own accounts."""

_NAME = re.compile(r"[A-Za-z0-9_.@-]{1,16}")


def checked_names(names: Sequence[str]) -> list[str]:
    """In upper case, as servers store them. These characters need no escaping in any SQL mode."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"Cannot make the account {name!r}: a name has up to 16 letters, digits or _ . @ -"
            )
    return [name.upper() for name in names]


def recognise(url: DatabaseUrl, named: Core, build: Build) -> Core:
    """The core of this login database. One that the user `named` has to fit its columns."""
    with connect(url) as cursor:
        cursor.execute(
            "SELECT table_name, column_name FROM information_schema.columns"
            " WHERE table_schema = DATABASE() AND table_name IN ('account', 'account_access')"
        )
        columns = {f"{table}.{column}".lower() for table, column in cursor.fetchall()}
    if "account.username" not in columns:
        raise InputError(f"{url} has no `account` table. Give the login database, such as realmd.")
    found = core_by_login_database(columns, build)
    if found is None:
        raise InputError(
            f"The accounts in {url} are of no core that wowprobe knows. Make them on the server's"
            " console, with `account create` and `account set gmlevel`."
        )
    if not named.is_guess and found.accounts != named.accounts:
        raise InputError(
            f"{url} is a login database of {found.name}, not of {named.name}. Check --core."
        )
    return found if named.is_guess else named


def statements(
    core: Core, names: Sequence[str], password: str, security: int, expansion: int
) -> list[str]:
    """The last one lists the names that somebody else's accounts have."""
    schema, names = core.accounts, checked_names(names)
    ours = _ours(names)
    sql = [
        LENIENT,
        *(line for name in names for line in _account(schema, name, password, expansion)),
    ]
    if schema.access is None:
        sql.append(f"UPDATE account SET gmlevel = {security:d} WHERE {ours}")
    else:
        account, level = schema.access
        sql += [
            _drop_access(account, ours),
            f"INSERT INTO account_access ({account}, {level}, RealmID)"
            f" SELECT id, {security:d}, -1 FROM account WHERE {ours}",
        ]
    foreign = f"{_named(names)} AND NOT email <=> '{MARK}'"
    return [*sql, f"SELECT username AS not_made_by_wowprobe FROM account WHERE {foreign}"]


def apply(url: DatabaseUrl, core: Core, names: Sequence[str], sql: Sequence[str]) -> list[str]:
    """Run `statements`. Returns the names that were left alone."""
    new: list[str] = []
    try:
        with connect(url, writable=True) as cursor:
            taken = _existing(cursor, names)
            new = [name for name in checked_names(names) if name not in taken]
            for statement in sql:
                cursor.execute(statement)
            return [row[0] for row in cursor.fetchall()]
    except BaseException:
        if new:
            with suppress(WowprobeError):
                _remove(url, core.accounts, new)
        raise


def _existing(cursor: "Cursor", names: Sequence[str]) -> set[str]:
    cursor.execute(f"SELECT username FROM account WHERE {_named(checked_names(names))}")
    return {name.upper() for (name,) in cursor.fetchall()}


def _remove(url: DatabaseUrl, schema: Accounts, names: Sequence[str]) -> None:
    """Some cores keep accounts in MyISAM tables, where a failure rolls nothing back."""
    if schema.access is not None:
        with suppress(WowprobeError), connect(url, writable=True) as cursor:
            cursor.execute(_drop_access(schema.access[0], _ours(names)))
    with connect(url, writable=True) as cursor:
        cursor.execute(f"DELETE FROM account WHERE {_ours(names)}")


def _named(names: Sequence[str]) -> str:
    listed = ", ".join(f"'{name}'" for name in names)
    return f"username IN ({listed})"


def _ours(names: Sequence[str]) -> str:
    return f"{_named(names)} AND email = '{MARK}'"


def _drop_access(column: str, accounts: str) -> str:
    return f"DELETE FROM account_access WHERE {column} IN (SELECT id FROM account WHERE {accounts})"


def _account(schema: Accounts, name: str, password: str, expansion: int) -> list[str]:
    salt = srp.new_salt()
    verifier = srp.to_wire(srp.verifier(name, password, salt))
    if schema.binary:
        values = {"salt": f"X'{salt.hex()}'", "verifier": f"X'{verifier.hex()}'"}
    else:
        values = {"s": f"'{salt[::-1].hex().upper()}'", "v": f"'{verifier[::-1].hex().upper()}'"}
    values["expansion"] = f"{expansion:d}"
    changes = ", ".join(f"{column} = {value}" for column, value in values.items())
    return [
        f"INSERT INTO account (username, email, {', '.join(values)})"
        f" SELECT '{name}', '{MARK}', {', '.join(values.values())} FROM DUAL"
        f" WHERE NOT EXISTS (SELECT 1 FROM account WHERE username = '{name}')",
        f"UPDATE account SET {changes} WHERE username = '{name}' AND email = '{MARK}'",
    ]
