import pytest

from tests.support.script import Script


@pytest.fixture
def script(realm, gm, traffic, monkeypatch):
    return Script(realm, gm, traffic, monkeypatch)
