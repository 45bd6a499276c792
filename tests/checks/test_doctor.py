import asyncio

import pytest

import wowprobe
from tests.support.cores import on_cores
from tests.support.peers import closed_port
from tests.support.probing import knowledge
from wowprobe.checks.doctor import examine
from wowprobe.client.temporary import Access
from wowprobe.sandbox import dispatch


async def checks(realm, wait=0, password="sandbox"):
    access = Access(realm.address, password)
    return [check async for check in examine(access, ["gm"], knowledge(realm), wait)]


async def test_a_ready_server_passes_every_check(realm):
    found = await checks(realm)
    assert [check.name for check in found][:7] == [
        "data",
        "logon",
        "world",
        "warden",
        "core",
        "gm rights",
        "movement",
    ]
    assert {check.status for check in found[:7]} == {"ok"}


@pytest.mark.parametrize(
    ("setting", "name", "advice"),
    [
        ("warden", "warden", "Warden.WinEnabled = 0"),
        ("strict_version_check", "logon", "StrictVersionCheck = 0"),
    ],
)
async def test_a_setting_in_the_way_is_named_without_waiting(realm, clock, setting, name, advice):
    setattr(realm.settings, setting, True)
    start, last = clock.time(), (await checks(realm, wait=600))[-1]
    assert (last.name, last.status, advice in last.message) == (name, "failed", True)
    assert clock.time() - start < 10


@pytest.mark.parametrize(("security", "status"), [(0, "failed"), (3, "warning")])
async def test_too_few_rights_are_named(realm, security, status):
    realm.account("gm").security = security
    (rights,) = (check for check in await checks(realm) if check.name == "gm rights")
    assert (rights.status, "level 4" in rights.message) == (status, True)


async def test_a_server_that_drops_our_movement_is_noticed(realm, monkeypatch):
    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_SET_ACTIVE_MOVER", lambda *message: None)
    assert ("movement", "failed") in [(check.name, check.status) for check in await checks(realm)]


async def test_a_server_that_comes_up_late_is_waited_for(clock):
    late = wowprobe.Sandbox(port=int((await closed_port()).split(":")[1]))
    assert (await checks(late, wait=3))[-1].status == "failed"
    waiting = asyncio.create_task(checks(late, wait=60))
    await asyncio.sleep(20)
    async with late:
        assert "failed" not in [check.status for check in await waiting]


@on_cores("vmangos", "azerothcore", "trinitycore")
async def test_the_version_check_is_blamed_on_the_file_of_the_users_core(realm, core, build):
    realm.settings.strict_version_check = True
    access = Access(realm.address, realm.password, build)
    *_, last = [check async for check in examine(access, ["gm"], knowledge(realm), 0)]
    file = "realmd.conf" if core == "vmangos" else "authserver.conf"
    assert f"StrictVersionCheck = 0 in {file}. " in last.message


async def test_a_warden_that_starts_in_the_world_is_one_failed_check_and_no_error(
    realm, monkeypatch
):
    def start_warden(player, name, request):
        player.connection.send("SMSG_WARDEN_DATA", data=bytes(17))

    monkeypatch.setitem(dispatch.HANDLERS, "CMSG_MESSAGECHAT", start_warden)
    last = (await checks(realm))[-1]
    assert (last.name, last.status) == ("warden", "failed")
