"""One account of a sweep, and the temporary character that it has in the world."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AsyncExitStack, contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from wowprobe.causes import CauseCode
from wowprobe.client.bot import Bot
from wowprobe.client.controls import Controls
from wowprobe.client.login import character_screen
from wowprobe.client.recording import KeptLines
from wowprobe.client.temporary import NO_DATA, Access, temporary_bot
from wowprobe.cores import Core
from wowprobe.errors import (
    ActionError,
    DeadlineError,
    LoginRefusedError,
    RefusedError,
    ServerError,
    UnsupportedError,
    WowprobeError,
)
from wowprobe.position import Position
from wowprobe.protocol.builds import get_build
from wowprobe.protocol.races import Class, Race
from wowprobe.sweeping.characters import Pair, Wish

T = TypeVar("T")

_ANYONE, _USUAL = Wish(), (Race.HUMAN, Class.WARRIOR)
_MOST_LOGINS = 8
_TURNS = count(1)


class SetupError(WowprobeError):
    """Our preparations failed, which says nothing about the subject of the check."""

    def __init__(
        self, code: CauseCode, message: str, *, by_design: bool = False, by_chance: bool = False
    ) -> None:
        super().__init__(message)
        self.code = code
        self.by_design = by_design
        """Whether this check just cannot be made here, and so is skipped."""
        self.by_chance = by_chance or code == "no-rights"
        """As `Result.by_chance`."""


def cannot(why: str, code: CauseCode = "cannot-try", *, by_chance: bool = False) -> SetupError:
    """For a skip."""
    return SetupError(code, why, by_design=True, by_chance=by_chance)


class Worker:
    bot: Bot

    def __init__(self, access: Access, account: str, login_options: Mapping[str, Any]) -> None:
        self.account = account
        self.fellows: Sequence[Worker] = ()
        """The others of its run."""
        self.traffic: list[str] = []
        """The recording of the present session."""
        self.used_up = False
        """Whether the character has gained something that no command takes away for sure."""
        self.acted_at = 0
        """Its turn, when it last did what its check is about. The latest is blamed for a crash."""
        # Unless a kind gives data, its bots set nothing off, wherever an NPC stands.
        self._access, self._options = access, {"data": NO_DATA, **login_options}
        self._pair: Pair = _USUAL
        self._session: AsyncExitStack | None = None
        self._kept: dict[Callable[..., Any], Any] = {}

    @property
    def team(self) -> str | None:
        """That of the character which is fit for another check, if there is one."""
        is_fit = self._session is not None and self.bot.online and not self.used_up
        return self.bot.me.team if is_fit else None

    @property
    def place(self) -> Position | None:
        """Where that character has got to. None while it is where all new ones start."""
        return self.bot.position if self.team and self.bot.position != self.home else None

    def use_core(self, core: Core) -> None:
        """For the logins to come."""
        if not core.is_guess:
            self._access = replace(self._access, core=core.name)

    def suits(self, wish: Wish) -> bool:
        """Whether its character does, or else the one that it would make unasked."""
        return wish.fits(*(self._pair if self.team else _USUAL))

    async def log_in(
        self, wish: Wish = _ANYONE, waiting: Callable[[], Counter[Wish]] = Counter
    ) -> None:
        """Be in the world with a fit character of this kind; with a new one, if need be."""
        if self.team is not None and self.suits(wish):
            return
        await self.log_out()
        self._pair = wish.best(get_build(self._access.build), waiting()) or _USUAL
        for tries in range(1, _MOST_LOGINS + 1):
            try:
                await self._enter()
                return
            except ServerError as error:
                # cmangos can lose a login that follows a logout at once.
                is_slow = isinstance(error, DeadlineError) and tries < _MOST_LOGINS
                if isinstance(error, LoginRefusedError) or (
                    tries > 1 and not (is_slow and await self._is_answering())
                ):
                    raise

    async def _is_answering(self) -> bool:
        """A server whose character database is behind is slow to let us in, but has not gone."""
        access = self._access
        with suppress(WowprobeError):
            if witness := next((fellow for fellow in self.fellows if fellow.team), None):
                await witness.controls.round_trip()
                return True
        with suppress(WowprobeError):
            async with character_screen(
                access.server, self.account, access.password, **access.options
            ):
                return True
        return False

    async def _enter(self) -> None:
        self.traffic = traffic = KeptLines(is_budget=True)
        self.used_up, self._kept, session = False, {}, AsyncExitStack()
        race, class_ = map(str, self._pair)
        options = {**self._options, "race": race, "class_": class_, "record": traffic.add}
        entering = temporary_bot(self._access, self.account, **options)
        self.bot = await session.enter_async_context(entering)
        self._session, self.home = session, self.bot.position
        self.controls = Controls(self.bot)
        self.gm = self.controls.gm

    async def log_out(self) -> None:
        session, self._session = self._session, None
        if session is not None:
            await session.aclose()

    def kept(self, make: Callable[["Worker"], T]) -> T:
        """What a kind keeps about the present character. It is made once for each."""
        if make not in self._kept:
            self._kept[make] = make(self)
        made: T = self._kept[make]
        return made

    def note_action(self) -> None:
        self.acted_at = next(_TURNS)

    async def check_rights(self) -> None:
        try:
            await self.gm.check_rights()
        except RefusedError as error:
            level = self.controls.core.accounts.security
            raise LoginRefusedError(
                f"The account {self.account} lacks GM rights. {error} Give it level {level}, or"
                " make accounts with `wowprobe accounts`."
            ) from None

    @contextmanager
    def setting_up(self, code: CauseCode, *, by_design: bool = False) -> Iterator[None]:
        """A command that fails in this block raises a SetupError."""
        try:
            yield
        except (ActionError, UnsupportedError) as error:
            if isinstance(error, RefusedError) and self.gm.is_unavailable(error):
                level = self.controls.core.accounts.security
                text = f"{error} It needs an account of level {level}."
                raise SetupError("no-rights", text, by_design=by_design) from None
            raise SetupError(code, str(error), by_design=by_design) from None
