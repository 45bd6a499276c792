"""Which factions a bot can be made neutral to."""

from types import SimpleNamespace

import pytest

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.visits import Factions
from wowprobe.client.controls import Controls
from wowprobe.sandbox import commands
from wowprobe.serverdb.creatures import FactionTemplate


@pytest.mark.parametrize(
    ("answer", "found"),
    [("Faction Foo (31) reputation of Bar was set to     0!", 31), ("Foo (31) has none.", None)],
)
async def test_a_faction_has_a_reputation_only_if_the_server_sets_it(
    realm, gm, monkeypatch, answer, found
):
    monkeypatch.setitem(realm.behaviour.commands.levels, "modify rep", 4)
    monkeypatch.setitem(commands._COMMANDS, "modify rep", lambda player, *_: player.tell(answer))
    factions = Factions(Inputs.from_sandbox(realm), {35: FactionTemplate(31, 0)})
    assert await factions.with_reputation(SimpleNamespace(bot=gm, gm=Controls(gm).gm), 35) == found
