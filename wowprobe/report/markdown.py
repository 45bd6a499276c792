"""Keeps text from tables and servers as text in GitHub's Markdown."""

import re

from wowprobe.text import printable

_PIECE = re.compile(
    r"(?P<code>`\w+`)|(?P<word>[\w@#:/.%+=?-]+)|[\\`*\[\]<>|~$]|&(?=#?\w+;)",
)
_ACTIVE = re.compile(r"(?i)@\w|#\d|://|www\.|:[\w+-]+:|gh-\d")
"""Mentions, links and emoji. GitHub finds these after it has undone escapes, but not in code."""
_EMPHASIS = re.compile(r"(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)((?<!\d)[#+=-]|(?<=\d)[.)](?= |$))")


def markdown_text(value: object) -> str:
    """One line for a paragraph, a list or a table's cell, but not for a block of HTML.

    It uses no entities, so it also reads well unrendered. A `name` in backticks stays code.
    """
    return _BLOCK_START.sub(r"\1\\\2", _PIECE.sub(_escaped, printable(str(value)).strip()))


def _escaped(piece: re.Match[str]) -> str:
    if piece["code"]:
        return piece[0]
    if not piece["word"]:
        return f"\\{piece[0]}"
    return f"`{piece[0]}`" if _ACTIVE.search(piece[0]) else _EMPHASIS.sub(r"\\_", piece[0])
