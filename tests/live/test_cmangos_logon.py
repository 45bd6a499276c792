"""Against a real cmangos logon server, which serves 8606 and 12340. It needs no world server.

WOWPROBE_LIVE_CMANGOS names it, and WOWPROBE_LIVE_CMANGOS_DATABASE its login database. The tests
make the accounts LOGONTEST1 to LOGONTEST20 there, and remove them.
"""

import asyncio
import os
from dataclasses import replace

import pytest

from tests.support.cli import wowprobe
from wowprobe.client.logon import log_on
from wowprobe.errors import LoginRefusedError
from wowprobe.protocol.address import parse_address
from wowprobe.protocol.builds import TBC, WRATH
from wowprobe.serverdb.mysql import connect, parse_url

SERVER = os.environ.get("WOWPROBE_LIVE_CMANGOS")
DATABASE = os.environ.get("WOWPROBE_LIVE_CMANGOS_DATABASE")
STRICT = os.environ.get("WOWPROBE_LIVE_CMANGOS_STRICT")
"""Another logon server on that database, with StrictVersionCheck = 1."""

ACCOUNTS, PASSWORD = 20, "secret"
OURS = "SELECT id FROM account WHERE username LIKE 'LOGONTEST%' AND email LIKE 'made-by-wowprobe@%'"

pytestmark = [
    pytest.mark.live,
    pytest.mark.timeout(600),
    pytest.mark.skipif(
        not (SERVER and DATABASE), reason="needs WOWPROBE_LIVE_CMANGOS and its _DATABASE"
    ),
    pytest.mark.parametrize("build", [TBC, WRATH], ids=str),
]


def sql(statement):
    with connect(parse_url(DATABASE), writable=True) as cursor:
        cursor.execute(statement)
        return cursor.fetchall()


@pytest.fixture(autouse=True)
def accounts(build):
    options = ("--account", "logontest", "--bots", ACCOUNTS, "--build", build.number)
    made = wowprobe(
        "accounts", "--core", "cmangos", "--database", DATABASE, *options, password=PASSWORD
    )
    assert made.code == 0, made.err
    yield
    sql(f"DELETE FROM account_banned WHERE account_id IN ({OURS})")
    sql(f"DELETE FROM account WHERE id IN (SELECT id FROM ({OURS}) AS ours)")


def realms(build, account="logontest1", password=PASSWORD, server=SERVER):
    options = ("--server", server, "--account", account, "--build", build.number)
    return wowprobe("realms", *options, "--json", password=password)


def refusal(result):
    assert result.code != 0
    return result.err


def test_the_realms_are_those_of_the_database(build):
    listed = realms(build).json()["realms"]
    rows = sql("SELECT name, CONCAT(address, ':', port) FROM realmlist")
    assert rows
    assert sorted((realm["name"], realm["address"]) for realm in listed) == sorted(rows)


async def test_each_of_two_thousand_logons_ends_with_the_server_s_session_key(build):
    """About one in 60 meets a zero byte that cores hash differently."""

    async def again_and_again(account):
        for _ in range(2000 // ACCOUNTS):
            ticket = await log_on(parse_address(SERVER, 3724), account, PASSWORD, build, 30)
        return account, int.from_bytes(ticket.key, "little")

    keys = await asyncio.gather(*(again_and_again(f"LOGONTEST{n + 1}") for n in range(ACCOUNTS)))
    stored = sql(f"SELECT username, sessionkey FROM account WHERE id IN ({OURS})")
    assert dict(keys) == {account: int(key, 16) for account, key in stored}


def test_a_wrong_password_and_an_unknown_account_are_refused(build):
    assert "password is wrong" in refusal(realms(build, password="other"))
    assert "account name or the password" in refusal(realms(build, account="logontest99"))


@pytest.mark.parametrize(("seconds", "words"), [(0, "is banned"), (600, "is suspended")])
def test_a_ban_is_named(build, seconds, words):
    sql(
        "INSERT INTO account_banned (account_id, banned_at, expires_at, banned_by, reason)"
        f" SELECT id, UNIX_TIMESTAMP(), UNIX_TIMESTAMP() + {seconds}, '', '' FROM ({OURS}) AS ours"
    )
    assert words in refusal(realms(build))


def test_an_authenticator_is_named_and_not_answered(build):
    sql("UPDATE account SET token = 'AAAAAAAAAAAAAAAA' WHERE username = 'LOGONTEST1'")
    assert "needs an authenticator" in refusal(realms(build))


async def test_an_unknown_build_is_named(build):
    unknown = replace(build, number=build.number - 1)
    with pytest.raises(LoginRefusedError, match="does not serve this game build"):
        await log_on(parse_address(SERVER, 3724), "logontest1", PASSWORD, unknown, 30)


@pytest.mark.skipif(not STRICT, reason="needs WOWPROBE_LIVE_CMANGOS_STRICT")
def test_the_strict_version_check_is_named_and_not_forged(build):
    assert "StrictVersionCheck = 0" in refusal(realms(build, server=STRICT))
