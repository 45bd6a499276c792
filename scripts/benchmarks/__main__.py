"""Runs the benchmarks, and prints one table."""

import argparse
import importlib
import logging
import sys
from dataclasses import astuple
from pathlib import Path

from wowprobe.cli import output

NAMES = ("decoding", "geometry", "zones", "routes", "startup", "crowd", "walking", "reconnects")
_ON_REQUEST = ("portals",)
"""These need a real server."""
_SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
_NEEDS = {"geometry": "--data", "routes": "--navmesh"}


def _shared(name: str) -> Path | None:
    return _SHARED / name if (_SHARED / name).exists() else None


def main() -> None:
    parser = argparse.ArgumentParser("scripts/bench")
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES + _ON_REQUEST)}"
    )
    parser.add_argument("--data", type=Path, help="the real AreaTrigger.dbc of build 5875")
    parser.add_argument("--navmesh", type=Path, help="a 1.12 server's data folder, with mmaps")
    parser.add_argument("--bots", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=20, help="of each steady walk")
    parser.add_argument("--crowd", type=int, default=32, help="bots that see each other")
    parser.add_argument("--rounds", type=int, default=3, help="of crowd and portals")
    parser.add_argument("--live", action="store_true", help="crowd on the server of WOWPROBE_*")
    options = parser.parse_args()
    if unknown := set(options.names) - {*NAMES, *_ON_REQUEST}:
        parser.error(f"there is no benchmark {unknown.pop()!r}")
    data = options.data or _shared("dbc/5875")
    arguments = {
        "geometry": (data,),
        "routes": (options.navmesh or _shared("navmesh"),),
        "crowd": (options.live, options.crowd, options.seconds, options.rounds),
        "portals": (options.rounds,),
        "walking": (data, options.bots, options.seconds),
    }
    logging.getLogger("wowprobe").setLevel(logging.ERROR)
    rows = []
    for name in options.names or NAMES:
        if name in _NEEDS and arguments[name] == (None,):
            output.line(f"{name}: left out, as it needs {_NEEDS[name]}", err=True)
            continue
        output.line(f"{name} ...", err=True)
        rows += importlib.import_module(f"benchmarks.{name}").run(*arguments.get(name, ()))
    header = ("measure", "wowprobe", "baseline", "result", "target", "")
    output.table(header, ((*astuple(row)[:-1], row.verdict) for row in rows))
    sys.exit(not all(row.met for row in rows))


if __name__ == "__main__":
    main()
