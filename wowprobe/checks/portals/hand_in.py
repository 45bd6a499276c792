"""Having a quest count as handed in, by a command or as a player does it."""

from wowprobe.checks.portals.knowledge import Knowledge
from wowprobe.checks.portals.takers import QuestTakers
from wowprobe.checks.visits import visit
from wowprobe.errors import ActionError
from wowprobe.sweeping.worker import SetupError, Worker

_MOST_TAKERS = 3


async def hand_in(worker: Worker, quest: int, known: Knowledge) -> None:
    gm, takers, team = worker.gm, known.takers, worker.bot.me.team
    if known.core.commands.reward_quest is not None:
        await gm.reward_quest(quest)
    elif why := takers.why_none(quest, team):
        raise SetupError("not-set-up", why, by_design=True)
    elif takers.is_automatic(quest):
        await gm.finish_automatic_quest(quest)
    else:
        await gm.add_quest(quest)
        await _bring_to_taker(worker, quest, takers)


async def _bring_to_taker(worker: Worker, quest: int, takers: QuestTakers) -> None:
    quests, problems = worker.bot.quests, []
    choice = next(iter((await quests.details(quest)).choices), None)
    for npc in takers.of(quest, worker.bot.me.team)[:_MOST_TAKERS]:
        try:
            await takers.factions.make_neutral(worker, npc.faction)
            await worker.gm.complete_quest(quest)  # only now, as it may ask for a reputation
            await quests.hand_in(await visit(worker, npc), quest, choice=choice)
            return
        except (SetupError, ActionError) as error:
            problems.append(f"{npc.name} ({npc.entry}) did not take quest {quest}. {error}")
    raise SetupError("not-set-up", problems[0], by_design=True)
