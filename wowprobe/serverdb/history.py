"""Whether a database has had an update already, by its core's own bookkeeping."""

import hashlib
import re
from collections.abc import Set
from pathlib import Path

from wowprobe.errors import InputError
from wowprobe.serverdb.catalog import MIGRATIONS, UPDATES, VERSION
from wowprobe.serverdb.folders import is_archived
from wowprobe.serverdb.sql.store import Store

_MAX_BYTES = 64 * 2**20
"""A larger file is a dump."""

_REVISION = r"required_([a-z]?)(\d+)_(\d+)_"
_CMANGOS_STEP = re.compile(
    rb"(?im)^ALTER\s+TABLE\s+`?db_version`?\s+CHANGE\s+(?:COLUMN\s+)?`?required_\w+`?\s+`?(\w+)"
)
_VMANGOS_HEAD = re.compile(
    rb"(?i)DROP PROCEDURE IF EXISTS add_migration;\s+delimiter \?\?\s+"
    rb"CREATE PROCEDURE `add_migration`\(\)\s+BEGIN\s+DECLARE v INT DEFAULT 1;\s+"
    rb"SET v = \(SELECT COUNT\(\*\) FROM `migrations` WHERE `id` ?= ?'(\d+)'\);\s+IF v ?= ?0 THEN"
)
_VMANGOS_TAIL = re.compile(
    rb"(?i)\nEND IF;\s+END\?\?\s+delimiter ;\s+CALL add_migration\(\);\s+"
    rb"DROP PROCEDURE IF EXISTS add_migration;\s*"
)
_BRANCH_END = re.compile(rb"(?i)\n[ \t]*+(?:END\s+IF|ELSE)")


class History:
    """What the store's bookkeeping tables say now. `names` are those of all the files at hand."""

    def __init__(self, store: Store, names: Set[str]) -> None:
        self._store, self._names = store, names
        rows = [row for row, _ in store[UPDATES].rows()] if UPDATES in store.tables else []
        self._updates = {str(row.get("name")): row for row in rows}
        self._name_of = {str(row["hash"]).upper(): name for name, row in self._updates.items()}

    def listing(self, file: Path) -> str | None:
        """The table that lists this file as applied."""
        row = self._updates.get(file.name)
        if row and (not row["hash"] or (row.get("state") == "ARCHIVED" and is_archived(file))):
            return UPDATES
        try:
            if not file.is_file() or file.stat().st_size > _MAX_BYTES:  # A pipe can be read once.
                return None
            if self._updates:
                return UPDATES if self._has_hash(file, file.read_bytes()) else None
            with file.open("rb") as stream:
                start = stream.read(4096)
            if self._has_revision(start):
                return VERSION
            return MIGRATIONS if self._has_migration(file, start) else None
        except OSError as error:
            raise InputError(f"Cannot read {file}: {error.strerror}.") from None

    def _has_hash(self, file: Path, data: bytes) -> bool:
        """A file that changed is applied again. One that was only renamed is not."""
        # On Windows the updater reads in text mode, so either form may have been hashed.
        forms = {data, data.replace(b"\r\n", b"\n")}
        hashes = {hashlib.sha1(form, usedforsecurity=False).hexdigest().upper() for form in forms}
        if row := self._updates.get(file.name):
            return str(row["hash"]).upper() in hashes
        return any(self._name_of[h] not in self._names for h in hashes & self._name_of.keys())

    def _has_revision(self, start: bytes) -> bool:
        """Each cmangos update starts by renaming a column of `db_version` after itself."""
        table, step = self._store.tables.get(VERSION), _CMANGOS_STEP.search(start)
        if table is None or step is None:
            return False
        own, present = _revision(step[1].decode()), _revision(" ".join(table.schema.columns))
        return bool(own and present and own <= present)

    def _has_migration(self, file: Path, start: bytes) -> bool:
        """A vmangos migration guards itself. This only saves reading one of the usual form."""
        head = _VMANGOS_HEAD.match(start)
        if head is None or MIGRATIONS not in self._store.tables:
            return False
        if not self._store.query(f"SELECT 1 FROM {MIGRATIONS} WHERE id = '{head[1].decode()}'")[1]:
            return False
        data = file.read_bytes()
        end = _BRANCH_END.search(data, head.end())
        return bool(end and _VMANGOS_TAIL.fullmatch(data, end.start()))


def _revision(text: str) -> tuple[str, int, int] | None:
    match = re.search(_REVISION, text.lower())
    return (match[1], int(match[2]), int(match[3])) if match else None
