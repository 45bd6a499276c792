import json
import signal
import subprocess
import sys

import pytest

from tests.support.cli import wowprobe
from tests.support.realm import served


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGHUP")
def test_ctl_drives_a_daemon_and_a_closed_terminal_logs_out(tmp_path):
    with served() as realm:
        (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())
        config = tmp_path / "wowprobe.toml"
        config.write_text(
            f'server = "{realm.address}"\npassword = "sandbox"\ndata = "."\ntoken_file = "token"\n'
            '[[bots]]\naccount = "bot"\ncount = 2\nrace = "orc"\nclass = "hunter"\n'
        )
        command = [sys.executable, "-m", "wowprobe", "daemon", "--listen=127.0.0.1:0", "--json"]
        with subprocess.Popen(
            command,
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        ) as process:
            try:
                events = map(json.loads, process.stdout)
                address = next(events)["address"]
                for _ in range(2):
                    next(event for event in events if event["event"] == "online")

                def ctl(*words, **environment):
                    return wowprobe("ctl", *words, config=config, listen=address, **environment)

                assert [bot["name"] for bot in ctl("bots", "--json").json()["bots"]] == [
                    "bot1",
                    "bot2",
                ]
                assert "class: hunter" in ctl("state", "bot2").out
                assert ctl("do", "bot1", "walk", -618, -4251, 38.7, "--json").json()["x"] == -618
                assert [ctl("probe", id).code for id in (542, 90005)] == [0, 1]
                assert "volume has drifted" in ctl("results", "latest").out
                assert "Give --tables" in ctl("sweep", "quests", 783).err
                assert (ctl("state", "nobody").code, ctl("bots", token="wrong").code) == (2, 3)
            finally:
                process.send_signal(signal.SIGHUP)
            left = [event["bot"] for event in events if event["event"] == "logged_out"]
        assert (process.returncode, sorted(left)) == (0, ["bot1", "bot2"])
        assert "Cannot reach the daemon" in ctl("bots").err


def test_load_gives_its_figures_and_a_limit_sets_the_exit_code():
    with served() as realm:
        usual = (
            "load",
            "--server",
            realm.address,
            "--account",
            "a",
            "--bots",
            3,
            "--duration",
            0.3,
        )
        fine = wowprobe(*usual, "--json", password="sandbox")
        slow = wowprobe(*usual, "--limit", "login.max=0.001", password="sandbox")
        refused = wowprobe(*usual, password="wrong")
    assert (fine.code, fine.json()["peak_online"], fine.json()["errors"]) == (0, 3, 0)
    assert (slow.code, "over its limit" in slow.out, refused.code) == (1, True, 3)
