"""Keeps text from servers and files from acting on whatever shows it."""

import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_URL_PASSWORD = re.compile(r"(://?[^:/@\s]{1,256}:)\S{1,1024}@")


def without_passwords(message: str) -> str:
    """For a message that repeats what was typed, which may be a database's URL out of place."""
    return _URL_PASSWORD.sub(r"\1***@", message)


def printable(text: str) -> str:
    """`text` on one line, with control and direction characters spelled out as escapes."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)
