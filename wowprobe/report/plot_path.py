"""The way that a recording's character went."""

import math

from wowprobe.client.controls import Controls
from wowprobe.client.replay import Replay
from wowprobe.files import StrPath
from wowprobe.position import Position


async def walked(recording: StrPath, build: int | str) -> list[list[Position]]:
    """Its positions, in stretches. A new one starts wherever the server placed the character."""
    replay, placed_at = Replay(recording, build=build), -math.inf
    stretches: list[list[Position]] = []
    async for _ in replay:
        if replay.bot is None or (placed := Controls(replay.bot).placed_at) == -math.inf:
            continue
        at, last = replay.bot.position, stretches[-1][-1] if stretches else None
        if last is None or at.distance_to(last) > 0:
            if last is None or placed != placed_at or at.map != last.map:
                stretches.append([])
            stretches[-1].append(at)
        placed_at = placed
    return stretches
