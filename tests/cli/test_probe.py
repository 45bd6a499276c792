import json
import shlex
import signal
import subprocess
import sys

import pytest

from tests.support.cli import wowprobe
from tests.support.realm import served


@pytest.fixture
def usual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with served() as realm:
        (tmp_path / "my data").mkdir()
        (tmp_path / "my data" / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        yield ("--server", realm.address, "--account", "gm", "--data", "my data")


def test_a_failure_exits_1_with_every_report_and_a_command_that_repeats_it(usual, tmp_path):
    files = ("--junit", "out/j.xml", "--markdown", "m.md", "--html", "h.html")
    result = wowprobe(
        "probe", 542, 90005, *usual, *files, "--bots", 2, "--json", password="sandbox"
    )
    good, bad = result.json()["probes"]
    assert result.code == 1
    assert (
        good.items() >= {"trigger": 542, "case": "enter", "status": "passed", "cause": None}.items()
    )
    assert good["landed"] == {"map": 1, "x": 9946.25, "y": 2612.97, "z": 1316.49}
    assert (bad["outcome"], bad["landed"], bad["cause"]) == ("silent", None, "volume-drift")
    assert all("volume-drift" in (tmp_path / name).read_text() for name in files[1::2])
    assert wowprobe("replay", bad["recording"]).code == 0
    again = wowprobe(*shlex.split(bad["rerun"])[1:], password="sandbox")
    assert again.code == 1
    assert "3. The trigger was sent, and the server could accept it: broke" in again.out


def test_a_baseline_is_saved_and_compared(usual, tmp_path):
    assert wowprobe("probe", 542, *usual, "--save-baseline", "b.json", password="sandbox").code == 0
    path = tmp_path / "b.json"
    path.write_text(path.read_text().replace('"map": 1', '"map": 229'))
    result = wowprobe("probe", *usual, "--baseline", "b.json", password="sandbox")
    assert result.code == 1
    assert "Changed since the baseline:\n  542 enter: Teleported to" in result.out


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ([], "nothing to probe"),
        ([542, "--case", "under-levle"], "Did you mean 'under-level'"),
        ([542, "--junit", "."], "it is a folder"),
        ([542, "--junit", "a", "--html", "a"], "two purposes"),
        ([542, "--core", "vmangoes"], "Did you mean 'vmangos'"),
        ([542, "--suite", "absent.toml"], "Cannot read absent.toml"),
    ],
)
def test_bad_input_exits_2(usual, arguments, text):
    result = wowprobe("probe", *arguments, *usual, password="sandbox")
    assert (result.code, text in result.err) == (2, True)


def test_doctor_exits_0_when_ready_and_3_when_refused(usual):
    assert wowprobe("doctor", *usual, "--json", password="sandbox").json()["ok"]
    assert [
        wowprobe(name, *usual, *more, password="x").code
        for name, more in (("doctor", []), ("probe", [542]))
    ] == [3, 3]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interruption_still_writes_what_is_done(usual, tmp_path, monkeypatch, how):
    monkeypatch.setenv("WOWPROBE_PASSWORD", "sandbox")
    with subprocess.Popen(
        [sys.executable, "-m", "wowprobe", "probe", "--all", *usual, "--json", "--junit", "j.xml"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert b"passed" in process.stderr.readline()
        process.send_signal(how)
        report = json.loads(process.communicate()[0])
    assert (process.returncode, report["probes"][0]["trigger"]) == (130, 78)
    assert "interrupted" in (tmp_path / "j.xml").read_text()
