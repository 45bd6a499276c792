from tests.support.cli import wowprobe


def test_the_demo_goes_through_the_portals_with_no_server_and_no_data():
    result = wowprobe("demo", "--json")
    events = result.events()
    assert result.code == 0
    assert [e["trigger"] for e in events if e["event"] == "trigger_sent"] == [542, 527, 78, 78]
    assert [e["map"] for e in events if e["event"] == "teleported"] == [1, 1, 1, 0, 36]
    failed = [(e["trigger"], e["cause"]) for e in events if e.get("status") == "failed"]
    assert failed == [(90005, "volume-drift")]
