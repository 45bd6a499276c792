import pytest

from tests.support.message_table import PAGE, SIDES, page, used, users
from wowprobe.protocol.builds import BUILDS, VANILLA
from wowprobe.protocol.messages import world_codec
from wowprobe.protocol.messages.movement import MOVES

# What only the game's windows need, or what an update field says too. A replay decodes these.
ONLY_DECODED = {
    *("SMSG_ACCOUNT_DATA_TIMES", "SMSG_ADDON_INFO", "SMSG_TUTORIAL_FLAGS"),
    *("SMSG_SET_REST_START", "SMSG_LEVELUP_INFO"),
}


def test_the_page_is_current():
    assert PAGE.read_text(encoding="utf-8") == page(), "run python -m tests.support.message_table"


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize("build", BUILDS, ids=str)
def test_over_a_hundred_messages_are_used_each_way(build, side):
    assert len(used(build, side)) > 100


def test_a_layout_that_nothing_uses_is_not_counted_and_is_known():
    codec = world_codec(VANILLA)
    assert codec.server.keys() - used(VANILLA, "server") == ONLY_DECODED
    unsent = codec.client.keys() - used(VANILLA, "client")
    assert "MSG_MOVE_JUMP" in unsent <= MOVES.keys()


@pytest.mark.parametrize("side", SIDES)
def test_the_client_names_no_message_that_no_build_has(side):
    declared = {name for build in BUILDS for name in getattr(world_codec(build), side)}
    one_way = {"MSG_CHANNEL_START", "MSG_CHANNEL_UPDATE"} if side == "client" else set()
    assert users()[side].keys() - declared == one_way
