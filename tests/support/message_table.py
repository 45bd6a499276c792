"""Writes docs/messages.md from the code: `python -m tests.support.message_table`."""

import ast
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

from wowprobe.client.world import World
from wowprobe.client.world.on_demand import OnDemand, Waker
from wowprobe.client.world.subject import Subject
from wowprobe.protocol.builds import BUILDS, WRATH
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.messages.movement import flag_orders, speed_orders

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "messages.md"
SIDES = ("client", "server")

_NOT_FEATURES = ("replay", "playback", "recording", "__init__")
_SENDERS = ("send", "tell", "report", "acknowledge", "_report")

_HEAD = """\
# Messages by build

The world messages that wowprobe has a layout for, with their opcodes. A dash means that the \
build lacks the message, or that wowprobe has no layout for it there; an action that needs such a \
message raises `UnsupportedError`. Any other opcode has a name but no fields: \
[`bot.messages`](scripting.md#raw-messages) gives its bytes.

`used by` names the modules of `wowprobe/client/` that send or act on a message. Where it is \
empty, the message is only decoded, for `wowprobe replay`, `bot.messages` and `bot.send`, and is \
not counted as used.

The layouts follow the source of vmangos (5875), cmangos (8606), and AzerothCore and TrinityCore \
(12340). [Not all](real-servers.md) have met a server. Where cores differ on one build, \
both forms are read.

This page is generated. After a change, run `python -m tests.support.message_table`.
"""


def _subclasses(kind):
    for child in kind.__subclasses__():
        yield child
        yield from _subclasses(child)


@cache
def users():
    """By side and message name: the client's modules that use it."""
    found = {side: defaultdict(set) for side in SIDES}
    on_demand = [part.kind for part in vars(World).values() if isinstance(part, OnDemand)]
    for subject in {*on_demand, *_subclasses(Subject)} - {Waker}:
        inherited = {row for base in subject.__bases__ for row in getattr(base, "_handlers", ())}
        for name, _ in set(subject._handlers) - inherited:
            if "MSG_" in name:  # the others are signals between subjects
                found["server"][name].add(subject.__module__.rpartition(".")[2])
    for order in (*speed_orders(WRATH).values(), *flag_orders(WRATH).values()):
        found["client"][order.ack].add("orders")
    for path in (ROOT / "wowprobe" / "client").rglob("*.py"):
        if path.stem not in _NOT_FEATURES:
            for side, name in _mentions(ast.parse(path.read_text(encoding="utf-8"))):
                found[side][name].add(path.stem)
    return found


def _mentions(tree):
    """A MSG_MOVE_ name goes both ways, so it counts as sent only where it is passed to a sender."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in _SENDERS:
            if node.args and str(name := getattr(node.args[0], "value", "")).startswith(
                "MSG_MOVE_"
            ):
                yield "client", name
        elif isinstance(node, ast.Constant) and re.fullmatch(r"[CS]?MSG_\w+", str(node.value)):
            if not node.value.startswith(("SMSG_", "MSG_MOVE_")):
                yield "client", node.value
            if not node.value.startswith(("CMSG_", "MSG_MOVE_")):
                yield "server", node.value


def used(build, side):
    return [name for name in getattr(world_codec(build), side) if users()[side].get(name)]


def page():
    def row(*cells):
        return f"| {' | '.join(map(str, cells))} |"

    lines = [_HEAD, row("", *BUILDS), row(*["---"] * 4)]
    for side in SIDES:
        lines.append(row(f"{side} messages used", *(len(used(b, side)) for b in BUILDS)))
    for side in SIDES:
        tables = [getattr(world_codec(build), side) for build in BUILDS]
        opcodes = {name: table[name].opcode for table in tables for name in table}
        lines += ["", f"## From the {side}", ""]
        lines += [row("message", *(b.number for b in BUILDS), "used by"), row(*["---"] * 5)]
        for name in sorted(opcodes, key=lambda name: (opcodes[name], name)):
            numbers = (f"0x{t[name].opcode:03X}" if name in t else "-" for t in tables)
            lines.append(row(f"`{name}`", *numbers, ", ".join(sorted(users()[side].get(name, ())))))
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
