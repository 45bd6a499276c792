import asyncio
import os
import subprocess
import sys
from unittest import mock

import pytest

from tests.support.cli import wowprobe
from tests.support.peers import closed_port
from tests.support.realm import served
from tests.support.terrain import hills, write_tile
from wowprobe import load_zones

FILE = """
[[zones]]
name = "camp"
map = 0
shape = "circle"
center = [-8949.95, -132.49, 83]
radius = 1

[[rules]]
name = "stay home"
on = "left_area"
zone = "camp"
actions = [{ say = "Bye" }, { fail = "{mover} ran off" }]
"""


@pytest.fixture
def usual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zones.toml").write_text(FILE)
    with served() as realm:
        (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        write_tile(tmp_path)
        who = {"account": "gm", "password": "sandbox", "character": "Ann"}
        yield {"server": realm.address, "data": tmp_path, **who}


def test_a_fail_action_is_an_event_and_exit_1_even_in_an_endless_stay(usual):
    steps = ("--walk-to", "-8952,-132", "--stay", "inf")
    result = wowprobe("login", "--zones", "zones.toml", *steps, "--json", **usual)
    events = {event["event"]: event for event in result.events()}
    assert (result.code, events["rule_failed"]["message"]) == (1, "Ann ran off")
    assert events["arrived"]["z"] == pytest.approx(hills(-8952, -132), abs=0.1)
    assert "error: Rule 'stay home' failed: Ann ran off" in result.err


def test_explain_tells_why_a_rule_did_not_fire(usual):
    result = wowprobe("login", "--zones", "zones.toml", "--explain", **usual)
    stages = "check ran: yes, geometry matched: yes, rule matched: no, action ran: no"
    assert result.code == 0
    assert f"stay home ({stages}). Ann was in camp, and never left it." in result.out


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["login", "--zones", "absent.toml"], "Cannot read absent.toml"),
        (["login", "--zones", "zones.toml"], "trigger 7, but no game data"),
        (["shell", "--zones", "zones.toml"], "trigger 7, but no game data"),
        (["login", "--explain"], "needs --zones"),
        (["login", "--walk-to", "1,2"], "needs --data"),
    ],
)
def test_bad_input_is_exit_2_before_any_connection(arguments, text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "zones.toml").write_text(FILE.replace('zone = "camp"', "trigger = 7"))
    result = wowprobe(*arguments, server=asyncio.run(closed_port()), account="a", password="x")
    assert (result.code, text in result.err) == (2, True)


def piped(script, *arguments, **usual):
    with mock.patch("wowprobe.cli.shell._script", lambda: script.splitlines()):
        return wowprobe("shell", *arguments, **usual)


def test_piped_lines_draw_zones_into_a_new_file(usual):
    script = """# a comment
zone new polygon "my yard"
.go xyz -8940 -132 83.5 0
zone add
zone add -8940, -120
zone finish
ZONE repeat second
zone turn 90
zone finish
zone new sphere ball 2
zone set radius 3
zone finish
where
zone save"""
    result = piped(script, "--zones", "new.toml", **usual)
    zones = load_zones("new.toml")
    assert (result.code, list(zones), zones["ball"].radius) == (0, ["my yard", "second", "ball"], 3)
    assert zones["my yard"].points == ((-8949.95, -132.49), (-8940, -132), (-8940, -120))
    assert "on map 0, in ball" in result.out


@pytest.mark.parametrize(
    ("line", "code", "text"),
    [
        ("zone turn", 2, "Write: zone turn DEGREES"),
        ("zone new box my box 1 2", 2, "double quotes"),
        ("zone feet Nobody", 1, "Nothing named 'Nobody'"),
        ("sya", 2, "Did you mean 'say'"),
    ],
)
def test_piped_lines_end_at_the_first_that_fails(usual, line, code, text):
    result = piped(f"where\n{line}\nsay never", **usual)
    assert (result.code, "never" in result.out) == (code, False)
    assert "error: Line 2: " in result.err
    assert text in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX terminal")
def test_in_a_terminal_the_shell_completes_stops_remembers_and_guards_unsaved_work(usual, tmp_path):
    import termios

    ours, theirs = os.openpty()
    # While the shell prints, the terminal is cooked, and would keep these two keys for itself.
    modes = termios.tcgetattr(theirs)
    modes[6][termios.VEOF] = modes[6][termios.VINTR] = os.fpathconf(theirs, "PC_VDISABLE")
    termios.tcsetattr(theirs, termios.TCSANOW, modes)
    variables = {f"WOWPROBE_{key.upper()}": str(value) for key, value in usual.items()}
    variables |= {"HOME": str(tmp_path), "XDG_CONFIG_HOME": str(tmp_path), "TERM": "xterm"}
    variables |= {"PROMPT_TOOLKIT_NO_CPR": "1"}
    command = [sys.executable, "-m", "wowprobe", "shell", "--zones", "zones.toml"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def type_until(keys, text):
        os.write(ours, keys.encode())
        shown = b""
        while text.encode() not in shown:
            shown += os.read(ours, 4096)

    with subprocess.Popen(command, env=os.environ | variables, **streams) as shell:
        os.close(theirs)
        try:
            type_until("", "Ann>")
            type_until("zone show c\t", "amp")
            type_until("\r", "radius=1")
            type_until("wait 999\r.account password old hunter2 hunter2\r\x03say hi\r", "Ann] hi")
            type_until("\x1b[A", "say hi")
            type_until("\r", "Ann] hi")
            type_until("zone new circle pond 3\rzone finish\r", "Finished")
            type_until("\x04", "not saved")
            type_until("zone save\rquit\r", "logged out")
            assert shell.wait(30) == 0
        finally:
            shell.kill()
            os.close(ours)
    [history] = tmp_path.rglob("shell-history")
    assert ("say hi" in history.read_text(), "hunter2" in history.read_text()) == (True, False)
    assert list(load_zones(tmp_path / "zones.toml")) == ["camp", "pond"]
