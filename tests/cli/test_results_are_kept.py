import asyncio
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wowprobe as api
from tests.support.cli import wowprobe
from wowprobe import files

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and devices")


def start(*arguments, **streams):
    def defaults():
        for number in (signal.SIGINT, signal.SIGHUP):
            signal.signal(number, signal.SIG_DFL)

    return subprocess.Popen(
        [sys.executable, "-m", "wowprobe", *arguments],
        env={**os.environ, "WOWPROBE_PASSWORD": "sandbox"},
        preexec_fn=defaults,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
    )


def characters(realm):
    return list(realm.accounts["GM"].characters)


@POSIX
@pytest.mark.parametrize("how", ["SIGINT", "SIGTERM"])
def test_an_interruption_still_writes_what_is_done(usual, tmp_path, how):
    with start("probe", "--all", *usual, "--json", "--junit", "j.xml") as process:
        assert b"passed" in process.stderr.readline()
        process.send_signal(signal.Signals[how])
        report = json.loads(process.communicate()[0])
    assert (process.returncode, report["probes"][0]["trigger"]) == (130, 78)
    assert "interrupted" in (tmp_path / "j.xml").read_text()


@POSIX
def test_a_closed_terminal_leaves_a_report_and_no_character(usual, sandbox, tmp_path):
    import pty

    window, terminal = pty.openpty()
    with start("probe", "--all", *usual, "--junit", "j.xml", stdout=terminal) as process:
        os.close(terminal)
        assert b"passed" in process.stderr.readline()
        assert characters(sandbox)
        os.close(window)
        process.stderr.close()
        for _ in range(2):  # the kernel's, and the shell's
            process.send_signal(signal.SIGHUP)
    assert (process.returncode, characters(sandbox)) == (130, [])
    assert "interrupted" in (tmp_path / "j.xml").read_text()


@POSIX
def test_a_pipe_that_nobody_reads_costs_neither_the_report_nor_the_exit_code(usual, tmp_path):
    with start("probe", "90005", *usual, "--junit", "j.xml", stderr=subprocess.STDOUT) as process:
        process.stdout.close()
    assert process.returncode == 1
    assert "volume-drift" in (tmp_path / "j.xml").read_text()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_report_that_cannot_be_written_costs_no_other(usual, tmp_path):
    wanted = ("--junit", "/dev/full", "--markdown", "m.md", "--save-baseline", "b.json")
    result = wowprobe("probe", 542, *usual, *wanted, password="sandbox")
    assert (result.code, "1 passed" in result.out) == (2, True)
    assert "Cannot write /dev/full: No space left" in result.err
    assert "1 passed" in (tmp_path / "m.md").read_text()
    assert "542" in (tmp_path / "b.json").read_text()


async def test_runs_that_save_into_one_baseline_keep_each_others_entries(realm, tmp_path):
    path = tmp_path / "b.json"
    (tmp_path / "AreaTrigger.dbc").write_bytes(realm.world.trigger_dbc())

    def probe(account, trigger):
        login = (realm.address, account, "sandbox")
        return api.sweep("portals", *login, ids=[trigger], data=tmp_path, save_baseline=path)

    await asyncio.gather(probe("a", 542), probe("b", 78))
    assert {entry["trigger"] for entry in json.loads(path.read_text())["probes"]} == {78, 542}


def test_a_locked_file_has_one_writer_at_a_time(tmp_path):
    path = tmp_path / "count"
    path.write_text("0")

    def add(_):
        with files.locked(path):
            files.write_atomically(path, str(int(path.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(8)))
    assert (path.read_text(), list(tmp_path.iterdir())) == ("8", [path])


def test_a_file_is_on_the_disk_before_it_replaces_the_old_one(tmp_path, monkeypatch):
    path, seen = tmp_path / "report", []
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda file: seen.append((os.fstat(file), path.read_text())))
    files.write_atomically(path, "newer")
    assert (seen[0][0].st_size, seen[0][1], path.read_text()) == (5, "old", "newer")
