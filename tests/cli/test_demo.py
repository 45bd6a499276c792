from tests.support.cli import wowprobe


def test_the_demo_finds_the_broken_portal_and_quest_with_no_server_and_no_data():
    result = wowprobe("demo", "--json")
    events = result.events()
    assert result.code == 0
    assert [e["trigger"] for e in events if e["event"] == "trigger_sent"] == [542, 527, 78, 78]
    assert [e["map"] for e in events if e["event"] == "teleported"] == [1, 1, 1, 0, 36]
    probes = [e for e in events if e["event"] == "probed" and e["status"] == "failed"]
    assert [(e["trigger"], e["cause"]) for e in probes] == [(90005, "volume-drift")]
    checks = [e for e in events if e["event"] == "checked" and e["status"] != "passed"]
    assert [(e["kind"], e["id"], e["cause"]) for e in checks] == [("quests", 90002, "wrong-money")]
