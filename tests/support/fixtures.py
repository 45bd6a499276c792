"""What the pytest plugin hands out, for a sandbox of our own."""

from wowprobe.checks.inputs import Inputs
from wowprobe.checks.players import Players, lonely_place
from wowprobe.checks.testbed import Testbed
from wowprobe.client.temporary import Access


def plugin_fixtures(stack, realm, **options):
    access = Access(realm.address, realm.password, realm.build.number)
    testbed = Testbed(stack, access, "bot", Inputs.from_sandbox(realm, None), **options)
    players = Players(testbed, place := lonely_place("bot", 0))
    return {
        "testbed": testbed,
        "bots": testbed.bots,
        "relog": testbed.relog,
        "place": place,
        "player": players.player,
        "party": players.party,
        "raid": players.raid,
    }
