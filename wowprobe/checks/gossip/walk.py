"""Clicking through an NPC's menus."""

from collections import deque

from wowprobe.checks.gossip import judge
from wowprobe.checks.npcs import RELOAD, Fault
from wowprobe.checks.visits import visit
from wowprobe.client.world.npcs.menus import Menu, Option
from wowprobe.errors import ActionError
from wowprobe.serverdb.gossip import Talker
from wowprobe.serverdb.menus import GossipMenu, GossipOption
from wowprobe.sweeping.worker import SetupError, Worker

Path = tuple[Option, ...]


class Walk:
    """Each harmless option of each menu once. It goes no further where a menu has a fault."""

    def __init__(self, worker: Worker, talker: Talker, flags: int) -> None:
        self._worker, self._talker, self._flags = worker, talker, flags
        self.faults: list[Fault] = []
        self.clicked = self.spared = 0
        self.seen: dict[str, str] = {}

    async def run(self) -> None:
        first = self._talker.menus[0]
        window = await self._open(())
        assert window is not None
        waiting: deque[tuple[Path, GossipMenu, Menu, bool]] = deque([((), first, window, True)])
        reached = {first.id}
        while waiting:
            path, menu, window, is_for_all = waiting.popleft()
            for option in window.options:
                rows = judge.rows_of(option, menu)
                # Rows may share their words, and the window does not say which it shows.
                if not (rows and all(judge.is_harmless(row, self._talker) for row in rows)):
                    self.spared += 1
                    continue
                if not (found := await self._follow((*path, option), rows)):
                    continue
                row, opened = found
                is_fixed = is_for_all and not any(each.is_conditional for each in rows)
                if is_fixed and row.menu:
                    self.seen[f"option {row.id} of menu {menu.id}"] = f"menu {row.menu}"
                if row.menu and row.menu not in reached:
                    reached.add(row.menu)
                    waiting.append(((*path, option), self._talker.menu(row.menu), opened, is_fixed))

    async def _follow(
        self, path: Path, rows: list[GossipOption]
    ) -> tuple[GossipOption, Menu] | None:
        """The row that explains where the last click leads, and the window there."""
        self.clicked += 1
        for _ in range(2):  # the NPC may have walked on
            window = await self._open(path)
            faults = [self._faults(row, window) for row in rows]
            if window and [] in faults:
                return rows[faults.index([])], window
        way = " > ".join(judge.quoted(option.text) for option in path)
        self.faults += [f._replace(text=f"After {way}: {f.text}") for f in min(faults, key=len)]
        return None

    def _faults(self, row: GossipOption, window: Menu | None) -> list[Fault]:
        kind = judge.WINDOWS.get(row.type, "gossip")
        if window is None or window.kind != kind:
            wanted = f"menu {row.menu}" if row.menu else f"the {kind} window"
            came = f"a {window.kind} window" if window else "nothing"
            text = f"{row.origin} leads to {wanted}, but {came} opens. {RELOAD}"
            return [Fault("leads-elsewhere" if window else "leads-nowhere", text, row.origin)]
        if not row.menu:
            return []
        menu = self._talker.menu(row.menu)
        faults = list(judge.text_faults(menu, window, row.origin))
        if wrong := next((fault for fault in faults if fault.code == "wrong-text"), None):
            text = f"{row.origin} leads to menu {menu.id}. {wrong.text}"
            return [Fault("leads-elsewhere", text, row.origin)]
        return [*faults, *judge.option_faults(menu, window, self._flags)]

    async def _open(self, path: Path) -> Menu | None:
        """From a new greeting. Only an option that is shown as it was before is clicked."""
        npcs = self._worker.bot.npcs
        window: Menu | None = await self._worker.controls.click(
            await visit(self._worker, self._talker.npc)
        )
        for option in path:
            if window is None or option not in window.options:
                text = f"Its option {judge.quoted(option.text)} went away during the check."
                raise SetupError("cannot-try", text, by_design=True, by_chance=True)
            self._worker.note_action()
            try:
                window = await npcs.choose(option)
            except ActionError:
                window = None
        return window
