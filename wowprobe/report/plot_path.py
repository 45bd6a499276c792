"""The way that a recording's character went."""

import math

from wowprobe.client.replay import Replay
from wowprobe.files import StrPath
from wowprobe.position import Position


async def walked(recording: StrPath, build: int | str) -> list[list[Position]]:
    """Its positions, in stretches. A new one starts wherever the server placed the character."""
    replay, placed_at = Replay(recording, build=build), -math.inf
    stretches: list[list[Position]] = []
    async for _ in replay:
        if replay.bot is None or (body := replay.bot._world.body).jumped_at == -math.inf:
            continue
        at, last = body.position, stretches[-1][-1] if stretches else None
        if last is None or at.distance_to(last) > 0:
            if last is None or body.jumped_at != placed_at or at.map != last.map:
                stretches.append([])
            stretches[-1].append(at)
        placed_at = body.jumped_at
    return stretches
