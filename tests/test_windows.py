"""What Windows does differently. Where it can be imitated, the test runs everywhere."""

import errno
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

import wowprobe
from tests.support.cli import wowprobe as cli
from tests.support.realm import join
from wowprobe import files
from wowprobe.cli import streams
from wowprobe.client.controls import Controls
from wowprobe.client.dial import dial
from wowprobe.config.settings import Settings
from wowprobe.daemon.token import find_token
from wowprobe.protocol.address import Address
from wowprobe.text import command_line

ON_WINDOWS = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\server\data", r"C:\server\data"),
        ("mysql://root@127.0.0.1/world", "mysql://root@127.0.0.1/world"),
        (r"C:\Program Files (x86)\WoW", r'"C:\Program Files (x86)\WoW"'),
        ("my data\\", r'"my data\\"'),
        ("a&b;c,d", '"a&b;c,d"'),
        ("@list", '"@list"'),
        ("it's $5", "'it''s $5'"),
        ("", '""'),
    ],
)
def test_a_command_is_quoted_for_cmd_and_powershell(windows, word, quoted):
    assert command_line(["wowprobe", word]) == f"wowprobe {quoted}"


def test_a_pipe_is_utf8_and_its_closing_is_a_broken_pipe(windows, monkeypatch, tmp_path):
    class Pipe(io.FileIO):
        is_closed = False

        def write(self, data):
            if self.is_closed:
                self.is_closed = False
                raise OSError(errno.EINVAL, "Invalid argument")
            return super().write(data)

    with io.TextIOWrapper(pipe := Pipe(tmp_path / "out", "w"), "cp1252", write_through=True) as out:
        monkeypatch.setattr(sys, "stdout", out)
        monkeypatch.setattr(sys, "stderr", io.StringIO())
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Я".encode()), "cp1252"))
        streams.set_up()
        sys.stdout.write(sys.stdin.read())
        pipe.is_closed = True
        with pytest.raises(BrokenPipeError):
            sys.stdout.write("more")
    assert (tmp_path / "out").read_text("utf-8") == "Я"


@ON_WINDOWS
def test_nul_is_no_terminal_and_a_star_is_only_a_star(tmp_path):
    def error(*words):
        command = [sys.executable, "-m", "wowprobe", *words]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd=tmp_path)
        return done.stderr.decode()

    (tmp_path / "file").touch()
    assert "No password is set" in error("realms", "--account", "a")
    assert "'*'" in error("realms", "--build", "*")


def test_home_and_patterns_need_no_shell(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("shard-1.json", "shard-2.json"):
        (tmp_path / name).write_text(json.dumps({"format": 99}))
    assert str(tmp_path / "shard-1.json") in cli("merge", "~/shard-*.json").err


@pytest.mark.parametrize("refusals", [2, 99])
def test_a_file_that_is_open_elsewhere_is_waited_for_or_its_content_kept(
    tmp_path, monkeypatch, refusals
):
    path, replace, tries = tmp_path / "b.json", Path.replace, []

    def refuse(draft, target):
        if target == path and tries.append(target) is None and len(tries) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(draft, target)

    path.write_text("old")
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(files, "_REPLACE_WAITS", (0, 0, 0))
    if refusals == 2:
        files.write_atomically(path, "new")
        wanted = {"b.json": "new"}
    else:
        with pytest.raises(wowprobe.InputError, match="has it open.*b.new.json"):
            files.write_atomically(path, "new")
        wanted = {"b.json": "old", "b.new.json": "new"}
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == wanted


def test_what_powershell_5_writes_gets_the_way_to_save_it(tmp_path):
    (tmp_path / "shard.json").write_text("{}", "utf-16")
    assert "Out-File -Encoding utf8" in cli("merge", tmp_path / "shard.json").err


def test_a_token_outside_the_profile_gets_a_warning(windows, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "me")
    find_token(Settings(token_file=str(tmp_path / "me/token")), create=True)
    assert not caplog.text
    find_token(Settings(token_file=str(tmp_path / "server/token")), create=True)
    assert "Other users may be able to read" in caplog.text


async def test_a_network_error_is_given_in_windows_own_words():
    async def connect(host, port):
        error = OSError(errno.EINVAL, "The network location cannot be reached.")
        error.winerror = 1231
        raise error

    with pytest.raises(wowprobe.UnreachableError, match=r":1: The network .* reached\. Tip"):
        await dial(connect, Address("127.0.0.1", 1), 1, "it", "Tip")


async def test_teleports_within_one_step_of_the_clock_are_told_apart(monkeypatch):
    async with wowprobe.Sandbox() as realm, join(realm) as bot:
        now, times = Controls(bot).now(), []
        monkeypatch.setattr(bot._session, "now", lambda: now)
        for x in range(3):
            await bot.gm.go_to(wowprobe.Position(0, x * 10, 0, 0))
            times.append(Controls(bot).placed_at)
    assert now <= times[0] < times[1] < times[2] < now + 1e-3
