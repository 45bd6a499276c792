"""A sandbox of AzerothCore where all start in one place and see each other. Kill it to end it."""

import asyncio
import json
import sys
from pathlib import Path

import wowprobe
from wowprobe.sandbox import character_screen

_ALL = 1000


async def main(data: Path) -> None:
    character_screen._TOGETHER = _ALL
    async with wowprobe.Sandbox(build=12340, core="azerothcore") as realm:
        realm.settings.most_in_sight = _ALL
        (data / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        print(json.dumps({"address": realm.address}), flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
