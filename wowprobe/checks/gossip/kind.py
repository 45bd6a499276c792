"""Gossip as a kind of sweep."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from wowprobe.checks import npcs
from wowprobe.checks.gossip import judge
from wowprobe.checks.gossip.walk import Walk
from wowprobe.checks.npcs import Fault, NpcCheck, NpcKind, Outcome, counted, judged
from wowprobe.checks.visits import visit
from wowprobe.client.world.npcs.menus import Menu
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError
from wowprobe.protocol.fields import update_fields
from wowprobe.serverdb.gossip import Talker
from wowprobe.serverdb.menus import TRAINER, VENDOR
from wowprobe.sweeping.characters import Wish
from wowprobe.sweeping.kind import Again
from wowprobe.sweeping.model import Result
from wowprobe.sweeping.worker import Worker, cannot


class GossipKind(NpcKind[Talker, Menu]):
    name, noun, role, cases = "gossip", "creature", "gossip", ("text", "options", "links")

    def wish(self, subject: Talker) -> Wish:
        """A trainer says more to a pupil."""
        anyone = super().wish(subject)
        pupil = npcs.as_pupil(anyone, subject.pupil)
        return pupil if pupil.pairs(self.build) else anyone

    def cases_of(self, subject: Talker) -> Sequence[str]:
        rows = (row for row in subject.menus[0].options if row.flags & subject.flags)
        return (
            self.cases if any(judge.is_harmless(row, subject) for row in rows) else self.cases[:2]
        )

    def why_untried(self, subject: Talker) -> str | None:
        if why := super().why_untried(subject):
            return why
        if subject.has_greeting_script:
            return "A click on it starts a script, which could change the world for others."
        return None

    def is_blocked(self, check: NpcCheck, first: Result[NpcCheck]) -> bool:
        """In another menu than its own, no option is known to be harmless."""
        return super().is_blocked(check, first) or first.cause == "wrong-text"

    async def click(self, worker: Worker, creature: Creature) -> Menu:
        if self.role not in creature.roles:
            raise ActionError("The game greets no NPC without it.")
        return await worker.controls.click(creature)

    async def run(
        self, check: NpcCheck, crew: Sequence[Worker], earlier: Mapping[str, Result[NpcCheck]]
    ) -> Outcome:
        worker, talker = crew[0], self.subjects[check.id]
        if check.case == "text":
            return await self._text(check, worker, talker)
        if check.case == "options":
            return await self._options(check, worker, talker, npcs.window_of(earlier["text"]))
        return await self._links(check, worker, talker)

    async def _text(self, check: NpcCheck, worker: Worker, talker: Talker) -> Outcome:
        if not worker.bot.me.is_alive:
            await worker.gm.revive()
        if isinstance(window := await self.open(check, worker, talker.npc), Again):
            if (to_the_dead := await self._open_dead(worker, talker)) is None:
                return window
            window = to_the_dead
        if window.kind != "gossip":
            raise cannot(f"It opens its {window.kind} window at once, with no gossip before it.")
        menu = talker.menus[0]
        faults = list(judge.text_faults(menu, window, talker.npc.origin))
        if talker.npc.may_change and (wrong := [f for f in faults if f.code == "wrong-text"]):
            raise cannot(f"Its script may have given it another menu. {wrong[0].text}")
        _excuse_code(talker, faults)
        if not faults and menu.id and not judge.shown_text(menu, window):
            why = "each text of its menu has a condition" if menu.texts else "its menu has no text"
            return npcs.unjudged(check, f"It shows the stock text, as {why}.", window)
        is_fixed = not any(text.is_conditional for text in menu.texts)
        seen = {"its text": window.text} if is_fixed else {}
        text = f"It says {judge.quoted(window.text)}, as its rows have it."
        return judged(check, faults, text, seen, window)

    async def _open_dead(self, worker: Worker, talker: Talker) -> Menu | None:
        """A spirit talks only to ghosts."""
        with suppress(ActionError):
            await worker.gm.die()
            await worker.bot.death.release()
            return await self.click(worker, await visit(worker, talker.npc))
        worker.used_up = True
        return None

    async def _flags(self, worker: Worker, talker: Talker) -> int:
        """Those that it has now: an event or a script may have changed them."""
        creature = await visit(worker, talker.npc)
        return creature.fields.get(update_fields(self.build).npc_flags, 0)

    async def _options(
        self, check: NpcCheck, worker: Worker, talker: Talker, window: Menu
    ) -> Outcome:
        menu, flags = talker.menus[0], await self._flags(worker, talker)
        types = set(judge.ALWAYS_SHOWN)
        services = {VENDOR: worker.bot.npcs.wares, TRAINER: worker.bot.npcs.lessons}
        for row in judge.missing(menu, window, flags, services):
            with suppress(ActionError):  # with nothing for the bot, it is right to hide the option
                if await services[row.type](await visit(worker, talker.npc)):
                    types.add(row.type)
        faults = list(judge.option_faults(menu, window, flags, types))
        _excuse_code(talker, faults)
        fixed = {
            row.id: row.wordings[0]
            for option in window.options
            for row in judge.rows_of(option, menu)
            if row.type in judge.ALWAYS_SHOWN and not row.is_conditional
        }
        seen = {f"option {id}": words for id, words in fixed.items()}
        text = f"It shows what its rows give it: {counted(len(window.options), 'option')}."
        return judged(check, faults, text, seen)

    async def _links(self, check: NpcCheck, worker: Worker, talker: Talker) -> Outcome:
        walk = Walk(worker, talker, await self._flags(worker, talker))
        await walk.run()
        if not walk.clicked:
            raise cannot("It shows the bot no option that only opens a menu, wares or lessons.")
        spared = f" Left alone: {counted(walk.spared, 'option')}." if walk.spared else ""
        text = f"Clicked {counted(walk.clicked, 'option')}, and each leads where its row says."
        return judged(check, walk.faults, text + spared, walk.seen)


def _excuse_code(talker: Talker, faults: Sequence[Fault]) -> None:
    if faults and talker.has_code:
        raise cannot(f"Its script may build another menu than the tables'. {faults[0].text}")
