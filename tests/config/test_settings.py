from pathlib import Path

import pytest

from wowprobe import InputError
from wowprobe.config.settings import load_settings


@pytest.fixture
def config(tmp_path):
    def write(content):
        path = tmp_path / "my settings.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


def test_a_flag_beats_the_environment_which_beats_the_file(config):
    path = config('server = "file"\naccount = "file"\nrealm = "file"')
    environ = {"WOWPROBE_SERVER": "env", "WOWPROBE_ACCOUNT": "env", "WOWPROBE_TIMEOUT": "3"}
    settings = load_settings(path, environ, server="flag", realm=None)
    assert (settings.server, settings.account, settings.realm) == ("flag", "env", "file")
    assert settings.timeout == 3


def test_the_default_file_is_read_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "wowprobe.toml").write_text('build = "3.3.5a"')
    monkeypatch.chdir(tmp_path)
    assert load_settings(None, {}).game_build.number == 12340


def test_a_file_as_windows_saves_it_reads_the_same(config):
    saved = b'\xef\xbb\xbfAccount = "Zo\xc3\xab"\r\n\r\nLOG-LEVEL = "Debug"\r\nbuild = "8606"\r\n'
    settings = load_settings(config(saved), {})
    assert (settings.account, settings.log_level) == ("Zoë", "debug")
    assert settings.game_build.number == 8606


def test_paths_start_at_the_files_folder(config):
    path = config('data = "dbc"\ntables = ["a.sql", "mysql://u@h/db"]')
    settings = load_settings(path, {})
    assert Path(settings.data) == path.parent / "dbc"
    assert settings.table_sources == [str(path.parent / "a.sql"), "mysql://u@h/db"]


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ('sever = "x"', "unknown key 'sever'. Did you mean 'server'?"),
        ('server = "a"\nServer = "b"', "given twice"),
        ("build = 1234", "Unknown build 1234"),
        ('server = "a:99999"', "not an address"),
        ("timeout = nan", "above 0"),
        ("account = 5", "`account` is text, so put its value in quotes"),
        ('data = "C:\\Games"', "single quotes"),
        ('account = "Zoë"'.encode("cp1252"), "line 1: this is not UTF-8"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(config, content, text):
    with pytest.raises(InputError, match="my settings.toml") as caught:
        load_settings(config(content), {})
    assert text in str(caught.value)


def test_a_mistyped_variable_is_an_error_and_an_unrelated_one_is_not():
    assert load_settings(None, {"WOWPROBE_LIVE": "x"}).account is None
    with pytest.raises(InputError, match="Did you mean WOWPROBE_PASSWORD"):
        load_settings(None, {"WOWPROBE_PASWORD": "x"})


@pytest.mark.parametrize("typed", ["424242", "0x424242", "4242.42", "true", "2042-04-02"])
@pytest.mark.parametrize("section", ["", "[schedule]", "[[bots]]\naccount = 'a'"])
def test_a_password_without_quotes_is_told_to_have_them_and_not_shown(config, section, typed):
    with pytest.raises(InputError, match="password` is text, so put its value in quotes") as caught:
        load_settings(config(f"{section}\npassword = {typed}"), {})
    assert typed not in str(caught.value).partition(".toml")[2]


def test_a_password_of_digits_stays_as_it_is_typed(config):
    assert load_settings(config('password = "007"'), {}).password == "007"
    assert load_settings(None, {"WOWPROBE_PASSWORD": "007"}).password == "007"


def test_secrets_are_not_in_the_repr():
    environ = {"WOWPROBE_PASSWORD": "hunter2", "WOWPROBE_TABLES": "mysql://u:hunter2@h/db"}
    assert "hunter2" not in repr(load_settings(None, environ))
