import asyncio
import json
import signal
import subprocess
import sys

import pytest

from tests.support.cli import wowprobe
from tests.support.peers import answering, closed_port
from tests.support.realm import served


@pytest.fixture
def run(tmp_path):
    """Runs a command against a sandbox, with its data."""
    with served() as realm:
        (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        usual = {"server": realm.address, "account": "gm", "password": "sandbox", "data": tmp_path}
        yield lambda *arguments, **other: wowprobe(*arguments, **{**usual, **other})


def test_steps_run_in_the_order_given(run, tmp_path):
    result = run(
        *("login", "--json", "--record", tmp_path / "run.jsonl"),
        *("--say", ".go xyz 8789 969.8 30.2 1", "--walk-to", "8799.41,969.787,30.24"),
        *("--say=Here", "--walk-to=9946, 2612, 1316.5", "--say", ".go xyz -1 -1 0"),
        *("--walk-to", "-2,-1,0"),
    )
    events = [e for e in result.events() if e.get("kind") != "system"]
    assert [event["event"] for event in events] == [
        *("logged_in", "teleported", "trigger_sent", "teleported", "heard", "arrived"),
        *("teleported", "arrived", "logged_out"),
    ]
    assert (result.code, events[2]["trigger"], events[-2]["x"]) == (0, 542, -2)
    assert result.err.count("Entered an area trigger") == 1
    assert "CMSG_AREATRIGGER" in (tmp_path / "run.jsonl").read_text()


def test_realms_and_characters_are_listed(run):
    assert run("realms", "--json").json()["realms"][0]["name"] == "Sandbox"
    assert "online" in run("realms").out
    made = run("characters", "--create", "Grom", "--race", "ORC", "--class", "hunter").out
    assert made.splitlines()[1].split()[:4] == ["Grom", "1", "orc", "hunter"]
    assert run("characters", "--delete", "grom", "--json").json() == {"characters": []}


def test_logs_are_json_on_request(run):
    logs = run("login", "--log-format", "json").err.splitlines()
    assert [json.loads(line)["event"] for line in logs] == ["Created a character"]


def test_a_wrong_password_is_one_line_and_exit_3(run):
    result = run("login", password="hunter2")
    assert (result.code, result.out) == (3, "")
    assert result.err.splitlines() == [
        "error: The logon server refused the account gm: the account name or the password is wrong."
    ]


@pytest.mark.parametrize(
    ("replies", "text"), [(None, "refused"), ([], "nothing came"), ([b"\0\0\0abc"], "cut off")]
)
async def test_a_server_that_fails_is_one_line_and_exit_3(replies, text):
    async with answering(*replies or ()) as address:
        server = await closed_port() if replies is None else address
        options = ("--server", server, "--account", "a", "--timeout", "0.3")
        result = await asyncio.to_thread(wowprobe, "realms", *options, password="x")
    assert (result.code, len(result.err.splitlines())) == (3, 1)
    assert text in result.err


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        (["--walk-to", "1,nan,3"], "finite"),
        (["--walk-to", "1,2,3,4"], "X,Y,Z"),
        (["--say", "x" * 256], "255 bytes"),
        (["--stay", "-1"], "--stay"),
        (["--build", "4.3.4"], "Unknown build"),
        (["--race", "ork"], "Did you mean 'orc'"),
        (["--data", "no such folder"], "no such folder"),
        (["--data", "{damaged}"], "AreaTrigger.dbc"),
        (["--record", "{damaged}/AreaTrigger.dbc/x"], "Cannot write"),
        (["--zones", "{damaged}/z.toml", "--record", "{damaged}/z.toml"], "two purposes"),
        (["--config", "absent.toml"], "Cannot read absent.toml"),
        (["--password", "x"], "No such option"),
    ],
)
def test_bad_input_is_exit_2_before_any_connection(arguments, text, tmp_path):
    (tmp_path / "AreaTrigger.dbc").write_bytes(b"WDBC" + bytes([9, 0, 0, 0, 10, 0, 0, 0, 40]))
    arguments = [argument.format(damaged=tmp_path) for argument in arguments]
    server = asyncio.run(closed_port())
    result = wowprobe("login", *arguments, server=server, account="a", password="x")
    assert (result.code, result.out) == (2, "")
    assert text in result.err


def test_a_missing_password_says_where_to_put_it():
    result = wowprobe("login", "--account", "a")
    assert result.code == 2
    assert "WOWPROBE_PASSWORD" in result.err


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_the_sandbox_command_serves_until_stopped_and_ctrl_c_logs_out(tmp_path, monkeypatch):
    def start(*arguments):
        command = [sys.executable, "-m", "wowprobe", *map(str, arguments), "--json"]
        default = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
        return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, preexec_fn=default)

    monkeypatch.setenv("WOWPROBE_PASSWORD", "other")
    with start("sandbox", "--port", 0, "--write-data", tmp_path) as realm:
        try:
            ready = json.loads(realm.stdout.readline())
            options = ("--server", ready["address"], "--account", "a", "--data", tmp_path)
            with start("login", *options, "--say", "in", "--stay", 50) as bot:
                next(line for line in bot.stdout if '"say"' in line)
                bot.send_signal(signal.SIGINT)
                assert json.loads(bot.stdout.read()) == {"event": "logged_out"}
        finally:
            realm.terminate()
    assert (ready["event"], bot.returncode, realm.returncode) == ("ready", 130, 0)
