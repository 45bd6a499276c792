"""Walking into a quest's trigger."""

from wowprobe.checks.quests.play.outing import Miss, Outing
from wowprobe.checks.quests.play.plan import Way
from wowprobe.client.events import TriggerSent
from wowprobe.errors import ActionError
from wowprobe.sweeping.worker import cannot
from wowprobe.triggers.approach import plan_approach
from wowprobe.triggers.latch import ExitLatch


async def explore(outing: Outing, way: Way) -> Miss:
    table, controls = outing.world.triggers, outing.worker.controls
    assert way.source.owner is not None
    id = way.source.owner.entry
    volume = table.get(id)
    assert volume is not None
    approach = plan_approach(volume, table)
    if not approach.clear:
        raise cannot(f"Other volumes cover trigger {id}. `wowprobe probe {id}` says more.")
    await outing.go(approach.park)
    sent: list[TriggerSent] = []
    stop, idle = outing.bot.on(TriggerSent, sent.append), controls.latch
    controls.latch = ExitLatch(table)
    controls.send_triggers("halt first")
    try:
        outing.worker.note_action()
        await controls.walk([approach.goal])
        await controls.read()
        await controls.settle()
    finally:
        controls.latch = idle
        stop()
    if all(each.trigger != id for each in sent) or not outing.bot.me.is_alive:
        raise ActionError(f"The bot did not get into trigger {id} alive.")
    why = "The server likely lacks that row, or has the trigger elsewhere."
    is_guarded = id in outing.world.tables.guarded_triggers
    doubt = "Its script or its condition may be why." if is_guarded else None
    return Miss("no-credit", f"{{}} walks into trigger {id} gave no credit.", why, doubt)
