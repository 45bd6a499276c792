import re
import shlex

import pytest

from tests.support.cli import wowprobe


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
    (link,) = re.findall(r'href="(.*?)"', (tmp_path / "h.html").read_text("utf-8"))
    assert (link, (tmp_path / link).is_file()) == ("h-traces/1-90005-enter.html", True)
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
