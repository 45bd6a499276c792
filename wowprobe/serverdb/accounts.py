"""SQL that makes test accounts. It is safe to run twice, and changes no account of anyone else."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from wowprobe.errors import InputError
from wowprobe.protocol import srp
from wowprobe.serverdb.mysql import DatabaseUrl, connect

MARK = "made-by-wowprobe@example.invalid"
"""The e-mail address by which we know our own accounts."""

_NAME = re.compile(r"[A-Za-z0-9_.@-]{1,16}")


@dataclass(frozen=True)
class _Schema:
    binary: bool
    """Salt and verifier are bytes in wire order, and not big-endian hex."""
    access: tuple[str, str] | None
    """The columns of `account_access` for the account and its level; or `account.gmlevel`."""


_SCHEMAS = {
    "vmangos": _Schema(False, ("id", "gmlevel")),
    "cmangos": _Schema(False, None),
    "mangos": _Schema(False, None),
    "trinitycore": _Schema(True, ("AccountID", "SecurityLevel")),
    "azerothcore": _Schema(True, ("id", "gmlevel")),
}


def checked_names(names: Sequence[str]) -> list[str]:
    """In upper case, as servers store them. These characters need no escaping in any SQL mode."""
    for name in names:
        if not _NAME.fullmatch(name):
            raise InputError(
                f"Cannot make the account {name!r}: a name has up to 16 letters, digits or _ . @ -"
            )
    return [name.upper() for name in names]


def statements(
    core: str, names: Sequence[str], password: str, security: int, expansion: int
) -> list[str]:
    """The last one lists the names that somebody else's accounts have."""
    schema, names = _SCHEMAS[core], checked_names(names)
    listed = ", ".join(f"'{name}'" for name in names)
    ours = f"username IN ({listed}) AND email = '{MARK}'"
    sql = [line for name in names for line in _account(schema, name, password, expansion)]
    if schema.access is None:
        sql.append(f"UPDATE account SET gmlevel = {security:d} WHERE {ours}")
    else:
        account, level = schema.access
        sql += [
            f"DELETE FROM account_access WHERE {account} IN (SELECT id FROM account WHERE {ours})",
            f"INSERT INTO account_access ({account}, {level}, RealmID)"
            f" SELECT id, {security:d}, -1 FROM account WHERE {ours}",
        ]
    foreign = f"username IN ({listed}) AND NOT email <=> '{MARK}'"
    return [*sql, f"SELECT username AS not_made_by_wowprobe FROM account WHERE {foreign}"]


def apply(url: DatabaseUrl, sql: Sequence[str]) -> list[str]:
    """Run `statements`. Returns the names that were left alone."""
    with connect(url, writable=True) as cursor:
        if not cursor.execute("SHOW TABLES LIKE 'account'"):
            raise InputError(
                f"{url} has no `account` table. Give the login database, such as realmd."
            )
        for statement in sql:
            cursor.execute(statement)
        return [row[0] for row in cursor.fetchall()]


def _account(schema: _Schema, name: str, password: str, expansion: int) -> list[str]:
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
