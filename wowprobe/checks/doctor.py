"""Checks that a server is ready for probes, and names what to change where it is not."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeVar

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.server_view import server_view, stored_position
from wowprobe.client.login import list_realms
from wowprobe.client.logon import Realm
from wowprobe.client.temporary import Access
from wowprobe.errors import LoginRefusedError, RefusedError, ServerError, WardenError
from wowprobe.log import log
from wowprobe.sweeping.worker import Worker

T = TypeVar("T")
Step = Literal["data", "logon", "world", "warden", "core", "gm rights", "movement", "volumes"]

_RETRY = 1.0
_WARDEN_DELAY = 1.0
"""Seconds to listen for it. vmangos starts Warden 0.2 s into a session."""
_NO_SUCH_QUEST = 9_999_999
_SAMPLE = 3


@dataclass(frozen=True)
class Check:
    name: Step
    status: Literal["ok", "warning", "failed"]
    message: str
    by_server: bool = False
    """Whether it failed because the server was unreachable or refused us."""


async def examine(
    access: Access, accounts: Sequence[str], known: Knowledge, wait: float
) -> AsyncIterator[Check]:
    """For up to `wait` seconds, a server that is not up yet is tried again."""
    deadline = asyncio.get_running_loop().time() + wait
    yield _data(known)
    worker = Worker(access, accounts[0], {"data": known.data})
    step: Step = "logon"
    worker.use_core(known.core)
    async with AsyncExitStack() as stack:
        stack.push_async_callback(_leave, worker)
        try:
            for account in accounts:
                realms = await _patiently(partial(_realms, access, account, known), deadline)
            names = ", ".join(f"{realm.name} at {realm.address}" for realm in realms) or "none"
            yield Check(
                step, "ok", f"{len(accounts)} of {len(accounts)} accounts. Realms: {names}."
            )
            step = "world"
            await _patiently(worker.log_in, deadline)
            yield Check(
                step, "ok", f"A new character entered at {known.place(worker.bot.position)}."
            )
            worker.controls.send_triggers("off")
            await worker.bot.stay(_WARDEN_DELAY)
            stays = worker.controls.core.warden.always_starts
            text = "It is left unanswered." if stays else "The server did not start it."
            yield Check("warden", "ok", text)
            step = "core"
            yield await _core(worker)
            step = "gm rights"
            rights = await _rights(worker)
            yield rights
            if rights.status != "failed":
                step = "movement"
                yield await _movement(worker)
                if check := await _same_volumes(worker, known):
                    yield check
        except ServerError as error:
            name: Step = "warden" if isinstance(error, WardenError) else step
            yield Check(name, "failed", str(error), by_server=True)


async def _leave(worker: Worker) -> None:
    with suppress(WardenError):  # a session raises it again as it ends, and its check has said it
        await worker.log_out()


async def _realms(access: Access, account: str, known: Knowledge) -> list[Realm]:
    core = None if known.core.is_guess else known.core.name
    who = (access.server, account, access.password)
    return await list_realms(*who, build=access.build, timeout=access.timeout, core=core)


async def _patiently(attempt: Callable[[], Awaitable[T]], deadline: float) -> T:
    clock, told = asyncio.get_running_loop().time, False
    while True:
        try:
            return await attempt()
        except ServerError as error:
            if clock() >= deadline or (isinstance(error, LoginRefusedError) and error.permanent):
                raise
            if not told:
                log.warning("Waiting for the server", reason=str(error))
            told = True
        await asyncio.sleep(min(_RETRY, deadline - clock()))


def _data(known: Knowledge) -> Check:
    if not known.triggers:
        return Check("data", "warning", "None is set, so no portal will fire. Give --data.")
    tables = known.tables
    rows = f" The tables have {len(tables.teleports)} teleports and {len(tables.inns)} inns."
    return Check("data", "ok", f"{len(known.triggers)} triggers.{rows if tables.teleports else ''}")


async def _core(worker: Worker) -> Check:
    told, said = worker.controls.core, await worker.gm.ask_core()
    if not told.is_guess and said not in (None, told.name):
        text = f"The server says that it is {said}, but --core or the tables say {told.name}."
        return Check("core", "warning", text)
    if (core := worker.controls.core).is_guess:
        return Check(
            "core", "warning", f"It is not known, and taken for {core.title}. Give --core."
        )
    untried = " What wowprobe knows of it is from its source, and has met no real server."
    return Check("core", "ok", f"{core.title}.{'' if core.tried else untried}")


async def _rights(worker: Worker) -> Check:
    try:
        await worker.check_rights()
        await worker.gm.run(worker.controls.core.commands.add_quest.format(quest=_NO_SUCH_QUEST))
    except LoginRefusedError as error:
        return Check("gm rights", "failed", str(error))
    except RefusedError as error:
        if worker.gm.is_unavailable(error):
            level = worker.controls.core.accounts.security
            text = f"Enough for portals. Explore quests need an account of level {level}."
            return Check("gm rights", "warning", text)
    return Check("gm rights", "ok", "The set-up commands are allowed.")


async def _movement(worker: Worker) -> Check:
    bot = worker.bot
    await bot.walk_to(bot.position.x + 2, bot.position.y, bot.position.z)
    await bot.barrier()
    stored = await stored_position(worker)
    if stored is None:
        return Check(
            "movement",
            "warning",
            f"`{worker.controls.core.commands.where}` gave no position to compare. Check --core.",
        )
    if stored.distance_to(bot.position) > 0.1:
        text = f"The bot is at {bot.position}, but the server has {stored}. Check its anti-cheat."
        return Check("movement", "failed", text)
    return Check("movement", "ok", "The server followed a walk of 2 yd.")


async def _same_volumes(worker: Worker, known: Knowledge) -> Check | None:
    """A sample, to catch data that belongs to another server."""
    volumes = list(known.triggers)
    sample = volumes[len(volumes) // (2 * _SAMPLE) :: max(len(volumes) // _SAMPLE, 1)][:_SAMPLE]
    views = [(volume, await server_view(worker, volume.id)) for volume in sample]
    if not any(view for _, view in views):
        return None
    differ = [
        str(volume.id)
        for volume, view in views
        if view and not (view.center and view.center.distance_to(volume.center) < 1)
    ]
    if differ:
        text = (
            f"Of {len(views)} sampled volumes, the server lacks or has moved {', '.join(differ)}."
            " Check that --data is what this server's players have."
        )
        return Check("volumes", "warning", text)
    return Check("volumes", "ok", f"{len(views)} sampled volumes are where the server has them.")
