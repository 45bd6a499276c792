"""Passwords stay out of what we write, files are not lost, and odd input names its cause."""

import json
import sys

import pytest

import wowprobe
from tests.support import cli
from tests.support.peers import closed_port
from tests.support.probing import sweep
from tests.support.realm import ALL_BUILDS, join, player_of
from wowprobe.checks.portals.baseline import PortalBaselines
from wowprobe.client.events import Heard
from wowprobe.config.settings import load_settings
from wowprobe.config.suite import SuiteEntry
from wowprobe.config.toml import read_toml
from wowprobe.errors import InputError, UnreachableError
from wowprobe.files import check_writable, write_atomically
from wowprobe.protocol.builds import get_build


@ALL_BUILDS
async def test_a_password_that_the_server_repeats_as_speech_is_not_kept(realm, tmp_path):
    events, path = [], tmp_path / "run.jsonl"
    async with join(realm, record=path, on_event=events.append) as bot:
        player_of(realm, bot).send(
            "SMSG_MESSAGECHAT", kind="say", sender=bot.me.guid, text=".account create a hunter2"
        )
        await bot.barrier()
    assert [e.text for e in events if isinstance(e, Heard)][-1] == ".account (not recorded)"
    assert b"hunter2".hex() not in path.read_text()
    assert b"(not recorded)".hex() in path.read_text()


@pytest.mark.parametrize("before", [[], ["lint"], ["replay"], ["triggers", "list"]])
def test_a_database_url_out_of_place_is_repeated_without_its_password(before):
    result = cli.wowprobe(*before, "mysql://ann:hunter2@127.0.0.1/mangos")
    assert (result.code, "ann:***@" in result.err, "hunter2" in result.err) == (2, True, False)


async def test_a_recording_is_replaced_only_by_a_login_that_connects(realm, tmp_path):
    path = tmp_path / "run.jsonl"
    path.write_text("old\n")
    with pytest.raises(UnreachableError):
        async with wowprobe.login(await closed_port(), "gm", "secret", record=path):
            pass
    assert path.read_text() == "old\n"
    async with join(realm, record=path):
        pass
    assert json.loads(path.read_text().splitlines()[0])["format"] == 1


@pytest.mark.parametrize(
    "flags",
    [{"tables": ["127.0.0.1;3306;mangos;hunter2;mangos"]}, {"data": "mysql:/u:hunter2@host/db"}],
)
def test_a_database_in_the_wrong_form_or_place_is_not_echoed(flags):
    with pytest.raises(InputError, match="database") as refused:
        load_settings(None, {}, **flags)
    assert "hunter2" not in str(refused.value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("account =\xa0'gm'", "no-break space"),
        ("password = \u201chunter2\u201d", "left double quotation mark"),
        ("timeout = \u20135", "en dash"),
        ("account = 'gm'\rbuild = 5875\r", "line ends"),
        ("a." * 20_000 + "a = 1", "nested too deeply"),
        ('"a".' * 20_000 + "a = 1", "nested too deeply"),
        ('zones = "a\\u0000b"', "NUL"),
        pytest.param(
            'data = "~nobody9/dbc"',
            "unknown user",
            marks=pytest.mark.skipif(sys.platform == "win32", reason="guesses a folder"),
        ),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_mistake_that_is_hard_to_see_is_named(tmp_path, line, words):
    path = tmp_path / "wowprobe.toml"
    path.write_bytes(f"# settings\r\n{line}".encode())
    with pytest.raises(InputError, match=words) as refused:
        load_settings(path, {})
    assert "hunter2" not in str(refused.value)


def test_many_decimal_points_are_no_deep_key(tmp_path):
    (tmp_path / "a.toml").write_text(f"points = {[[1.5, 2.5]] * 200}")
    assert len(read_toml(tmp_path / "a.toml")["points"]) == 200


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("<<<<<<< HEAD", "line 2.*merge conflict"),
        ('{"trigger": 1, "case": "a", "outcome": "silent", "landing": {}}', "mean 'landed'"),
    ],
)
def test_a_baseline_that_was_edited_badly_says_where(tmp_path, entry, words):
    path = tmp_path / "baseline.json"
    path.write_text(f'{{"format": 1, "build": 5875, "probes": [\n{entry}\n]}}')
    with pytest.raises(InputError, match=words):
        PortalBaselines("portals", get_build(5875)).load(path)


async def test_a_pasted_message_matches_whatever_its_spaces(realm):
    suite = [SuiteEntry(78, message="at\xa0least  level", level=1)]
    assert (await sweep(realm, 78, suite=suite))[78, "level-1"].status == "passed"


@pytest.mark.skipif(sys.platform == "win32", reason="limits the whole path")
def test_a_long_file_name_works_and_a_longer_one_is_refused(tmp_path):
    write_atomically(tmp_path / ("a" * 250), "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]
    with pytest.raises(InputError, match="Cannot write"):
        check_writable(tmp_path / ("a" * 300))
        write_atomically(tmp_path / ("a" * 300), "new")
