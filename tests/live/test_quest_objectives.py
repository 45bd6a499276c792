"""`--play` on the quests of tests/support/errands.py."""

import os

import pytest

import wowprobe
from tests.support import errands
from tests.support.live import BUILD, GM, LIVE, PASSWORD, SERVER, data, only_on
from wowprobe.serverdb.mysql import connect, parse_url

URL = os.environ.get("WOWPROBE_LIVE_WORLD_DB")
pytestmark = [*LIVE, pytest.mark.skipif(not URL, reason="needs WOWPROBE_LIVE_WORLD_DB")]

CAUSES = {"drop": "no-drop", "chest": "no-drop", "box": "no-drop", "purchase": "not-sold"}


@pytest.fixture
def play(tmp_path):
    with connect(parse_url(URL)) as cursor:
        if not cursor.execute("SELECT 1 FROM gameobject_template WHERE name = 'Stuck Lever'"):
            pytest.skip("needs the rows that `python -m tests.support.errands` prints")
    (mends := tmp_path / "mends.sql").write_text("\n".join(errands.MENDS))

    async def run(quests):
        options = {"build": BUILD.number, "data": data(), "tables": [URL, mends], "bots": 8}
        options |= {"ids": list(quests.values()), "cases": ["play"], "play": True}
        report = await wowprobe.sweep("quests", SERVER, GM, PASSWORD, **options)
        played = {result.id: result for result in report.results if result.case == "play"}
        print(*(result.message for result in played.values()), sep="\n")
        return {name: (played[id].status, played[id].cause) for name, id in quests.items()}

    return run


async def test_each_kind_of_objective_is_played(play):
    assert await play(errands.SOUND) == dict.fromkeys(errands.SOUND, ("passed", None))


async def test_each_objective_that_the_server_has_otherwise_than_the_tables_fails(play):
    assert await play(errands.BROKEN) == {
        name: ("failed", CAUSES.get(name, "no-credit")) for name in errands.BROKEN
    }


@only_on("vmangos", "cmangos", reason="elsewhere, a spell of Spell.dbc may unlock it")
async def test_an_object_that_nobody_can_click_fails(play):
    assert await play({"lever": errands.UNUSABLE}) == {"lever": ("failed", "not-usable")}
