"""`mysql://` URLs and connections. The password never appears in a message."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, unquote, urlencode

from wowprobe.errors import InputError, ServerError, UnreachableError
from wowprobe.protocol.address import Address, parse_address

if TYPE_CHECKING:
    from pymysql.cursors import Cursor

_PORT = 3306
_UNKNOWN_DATABASE = 1049
_ACCESS_DENIED = (1044, 1045, 1698)
_URL = re.compile(r"(?is)(?:mysql|mariadb)://([^:]+?)(?::(.*))?@([^@/]+)/([^@/?]+)/?(?:\?([^@]*))?")
_TLS_MODES = ("disabled", "preferred", "required", "verify_ca", "verify_identity")

LENIENT = "SET SESSION sql_mode = ''"
"""MySQL's own mode refuses the zero dates that some cores have as defaults, and others change how
a table's definition is quoted."""


@dataclass(frozen=True)
class DatabaseUrl:
    address: Address
    database: str
    user: str
    password: str = field(default="", repr=False)
    tls: str = "preferred"
    authority: str = ""
    """A file with the certificate that has signed the server's."""

    def __str__(self) -> str:
        return f"mysql://{self.user}@{self.address}/{self.database}"

    @property
    def with_options(self) -> str:
        """As it has to be typed, but for the password."""
        options = {
            "ssl-mode": "" if self.tls == "preferred" else self.tls,
            "ssl-ca": self.authority,
        }
        query = urlencode({key: value for key, value in options.items() if value}, safe="/")
        return f"{self}?{query}" if query else str(self)


def is_url(text: str) -> bool:
    """Also true of a mistyped URL, which must not be echoed as the name of a missing file."""
    # Of a path, only a Windows drive has a colon, and a slash follows that.
    return bool(re.search(r"(?is)://|(?:mysql|mariadb):|:(?![/\\]).*@", text))


def parse_url(text: str) -> DatabaseUrl:
    """`mysql://USER[:PASSWORD]@HOST[:PORT]/DATABASE`. With no password, MYSQL_PWD gives it."""
    match = _URL.fullmatch(text.strip())
    try:
        if match is None:
            raise InputError
        address = parse_address(match[3], _PORT)
    except InputError:  # Any part of a malformed URL may be the password.
        raise InputError(
            "A database URL is malformed. Write mysql://USER@HOST/DATABASE, or in full "
            "mysql://USER:PASSWORD@HOST:PORT/DATABASE."
        ) from None
    password = os.environ.get("MYSQL_PWD", "") if match[2] is None else unquote(match[2])
    return DatabaseUrl(address, unquote(match[4]), unquote(match[1]), password, *_tls(match[5]))


def _tls(query: str | None) -> tuple[str, str]:
    """`ssl-mode` and `ssl-ca`, as MySQL's own client has them."""
    pairs = parse_qsl(query or "", keep_blank_values=True)
    options = {key.lower().replace("_", "-"): value for key, value in pairs}
    authority = options.pop("ssl-ca", "")
    mode = options.pop("ssl-mode", "verify_ca" if authority else "preferred")
    mode = mode.lower().replace("-", "_")
    if options or mode not in _TLS_MODES:  # they are not shown: this may be part of a password
        raise InputError(
            "A database URL has an unknown option. After its `?` come ssl-ca=FILE and ssl-mode="
            f"MODE, joined by `&`. The modes are {', '.join(_TLS_MODES)}."
        )
    return mode, authority


def _tls_options(url: DatabaseUrl) -> dict[str, Any]:
    import ssl

    if url.tls in ("disabled", "preferred"):
        return {"ssl_disabled": url.tls == "disabled"}
    try:
        context = ssl.create_default_context(cafile=url.authority or None)
    except OSError as error:
        raise InputError(f"Cannot read the ssl-ca of {url}: {error.strerror}.") from None
    context.check_hostname = url.tls == "verify_identity"
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT  # which MySQL's own certificates do not meet
    if url.tls == "required":
        context.verify_mode = ssl.CERT_NONE
    return {"ssl": context}


@contextmanager
def connect(url: DatabaseUrl, *, writable: bool = False, timeout: float = 15) -> Iterator["Cursor"]:
    """A cursor in one transaction, which is committed if the block ends well.

    Unless `writable`, the server itself refuses any change. PyMySQL's errors become ours.
    """
    import pymysql

    try:
        with pymysql.connect(
            host=url.address.host,
            port=url.address.port,
            user=url.user,
            password=url.password.encode(),
            database=url.database,
            charset="utf8mb4",
            connect_timeout=timeout,
            read_timeout=timeout,
            write_timeout=timeout,
            init_command=None if writable else "SET SESSION TRANSACTION READ ONLY",
            **_tls_options(url),
        ) as connection:
            cursor = connection.cursor()
            cursor.execute(LENIENT)
            yield cursor
            connection.commit()
    except pymysql.MySQLError as error:
        code, reason = (*error.args, 0, "")[:2] if len(error.args) > 1 else (0, str(error))
        if code == _UNKNOWN_DATABASE:
            raise InputError(f"{url}: the server has no database {url.database!r}.") from None
        if code in _ACCESS_DENIED:
            hint = "Check the user's rights, and the password in the URL or in MYSQL_PWD."
            raise ServerError(f"{url} refused us: {reason}. {hint}") from None
        kind = UnreachableError if code in (2002, 2003) else ServerError
        raise kind(f"Cannot use the database {url}: {reason}.") from None
