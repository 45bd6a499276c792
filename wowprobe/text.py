"""Keeps text from servers and files from acting on whatever shows it."""

import re
import shlex
import sys
from collections.abc import Iterable

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_URL_PASSWORD = re.compile(r"(://?[^:/@\s]{1,256}:)\S{1,1024}@")


def without_passwords(message: str) -> str:
    """For a message that repeats what was typed, which may be a database's URL out of place."""
    return _URL_PASSWORD.sub(r"\1***@", message)


def printable(text: str) -> str:
    """`text` on one line, with control and direction characters spelled out as escapes."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def command_line(words: Iterable[str]) -> str:
    """A command to paste into this system's shell."""
    return " ".join(map(_windows_word, words)) if sys.platform == "win32" else shlex.join(words)


def _windows_word(word: str) -> str:
    """Double quotes suit cmd and PowerShell. A word that they would expand suits PowerShell."""
    if re.fullmatch(r"[\w:./\\-][\w:./\\@=+-]*", word):
        return word
    if re.search('[$`%"\u201c-\u201e]', word):
        return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", word) + "'"
    return '"' + re.sub(r"\\+$", r"\g<0>\g<0>", word) + '"'
