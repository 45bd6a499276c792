"""`HOST[:PORT]`, as users type it and as realm lists carry it."""

from typing import NamedTuple
from urllib.parse import urlsplit

from wowprobe.errors import InputError

LOGON_PORT = 3724
WORLD_PORT = 8085


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


def parse_address(text: str, default_port: int = LOGON_PORT) -> Address:
    """White space around either part is dropped: realm rows pasted into SQL often have some."""
    tidy = ":".join(part.strip() for part in text.split(":"))
    try:
        parts = urlsplit(f"//{tidy}")
        host, port = parts.hostname, parts.port
        if not host or parts.netloc != tidy or "@" in tidy or " " in tidy:
            raise ValueError
        host.encode("idna")
    except ValueError:
        shown = text.rpartition("@")[2]  # whatever stands before an @ may be a password
        raise InputError(
            f"{shown!r} is not an address. Write HOST or HOST:PORT, with a port up to 65535."
        ) from None
    return Address(host, default_port if port is None else port)
