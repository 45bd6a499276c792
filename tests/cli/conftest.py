import pytest

from tests.support.realm import served


@pytest.fixture
def sandbox():
    with served() as realm:
        yield realm


@pytest.fixture
def usual(sandbox, tmp_path, monkeypatch):
    """The options that name a sandbox and its data, with the working folder a new one."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data" / "AreaTrigger.dbc").write_bytes(sandbox.world.trigger_dbc())
    return ("--server", sandbox.address, "--account", "gm", "--data", "my data")
