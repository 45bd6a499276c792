"""What users stored with format 1 has to open, whole, in every later release."""

from pathlib import Path

import wowprobe
from tests.support.cli import wowprobe as run
from tests.support.probing import knowledge, sweep
from wowprobe.config.settings import load_settings
from wowprobe.config.suite import load_suite

SAMPLES = Path(__file__).parent / "1"


def test_a_config():
    settings = load_settings(SAMPLES / "wowprobe.toml", {})
    assert (settings.server, settings.game_build.number, settings.patch) == (
        "127.0.0.1:3725",
        5875,
        9,
    )
    assert settings.table_sources == [str(SAMPLES / "world.sql"), "mysql://mangos@127.0.0.1/mangos"]
    assert [(bot.count, bot.class_, bot.password) for bot in settings.bots] == [
        (2, "hunter", "other")
    ]
    assert (settings.schedule.every, settings.schedule.suite) == (600, str(SAMPLES / "suite.toml"))
    assert [(rule.rule, rule.trigger, rule.map) for rule in settings.lint.allow] == [
        ("no-exit", 78, 36)
    ]


def test_a_zone_file():
    book = wowprobe.load_rules(SAMPLES / "zones.toml")
    assert list(book.zones) == ["plaza", "stall", "well", "aura", "town"]
    assert [zone.name for zone in book.zones.containing(0, 105, 105, 22)] == ["plaza", "town"]
    assert [book.zones["stall"].contains(*at, 0) for at in ((-4, 4), (4, -4))] == [True, False]
    assert book.zones["plaza"].data == {"owner": "Anna"}
    assert [[action.word for action in rule.actions] for rule in book.rules] == [
        ["say", "wait", "whisper"],
        ["command", "walk", "cast", "log", "fail"],
    ]


async def test_a_suite(realm):
    suite = load_suite(SAMPLES / "suite.toml")
    results = await sweep(realm, known=knowledge(realm, None), suite=suite, bots=2)
    cases = [(542, "enter"), (78, "too-young"), (90003, "level-60-raid"), (90007, "ghost-0")]
    assert [results[key].status for key in cases] == ["passed"] * 4


async def test_a_baseline(realm):
    baseline = SAMPLES / "baseline.json"
    results = await sweep(realm, known=knowledge(realm, None), baseline=baseline, bots=2)
    assert [result.status for result in results.values()] == ["passed"] * 14


def test_a_recording():
    *events, summary = run("replay", SAMPLES / "recording.jsonl", "--json").events()
    told = [
        e.get("trigger") or e["text"] for e in events if "trigger" in e or e.get("kind") == "say"
    ]
    assert (told, events[-1]["event"]) == ([542, "Hello"], "logged_out")
    assert (summary["failed"], summary["skipped"]) == (0, 0)
