import pytest

from tests.support.script import Script


@pytest.fixture
async def script(realm, gm, traffic, monkeypatch):
    await gm.barrier()
    return Script(realm, gm, traffic, monkeypatch)
