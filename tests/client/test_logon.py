import struct

import pytest
import wow_srp

import wowprobe
from tests.support.peers import answering, closed_port, listening
from tests.support.realm import ALL_BUILDS, join
from tests.support.recordings import recording
from wowprobe.client.logon import Realm, choose_realm
from wowprobe.protocol import logon, srp

pytestmark = pytest.mark.usefixtures("clock")

GROUP = b"\1\7\x20" + srp.to_wire(srp.N)


def challenge(public=b"\1" * 32, salt=b"\2" * 32, security=b"\0"):
    return b"\0\0\0" + public + GROUP + salt + logon.VERSION_SALT + security


def realm_list(build, *realms):
    """Each realm is (name, address), with build fields if a third item follows."""
    body = bytes(4) + struct.pack("<B" if build == 5875 else "<H", len(realms))
    for id, (name, address, *version) in enumerate(realms, 1):
        body += bytes(4 if build == 5875 else 2) + (b"\4" if version else b"\0")
        body += f"{name}\0{address}\0".encode() + bytes(6) + bytes([id]) + b"".join(version)
    return b"\x10" + struct.pack("<H", len(body) + 2) + body + b"\2\0"


def foreign_logon(build, realms, keys):
    """A logon server made of wow-srp and bytes written by hand. Adds each session key to `keys`."""

    async def talk(reader, writer):
        await reader.read(4096)
        proof = wow_srp.SrpVerifier.from_username_and_password("PROBE", "SECRET").into_proof()
        writer.write(challenge(bytes(proof.server_public_key()), bytes(proof.salt())))
        answer = await reader.readexactly(75)
        server, m2 = proof.into_server(answer[1:33], answer[33:53])
        keys.append(bytes(server.session_key()))
        writer.write(b"\1\0" + bytes(m2) + bytes(4 if build == 5875 else 10))
        await reader.readexactly(5)
        writer.write(realm_list(build, *realms))
        await reader.read()

    return listening(talk)


def foreign_world(build, keys, answers):
    """A world server with wow-srp's ciphers. It sends `answers`, then lists no characters."""

    async def talk(reader, writer):
        seed = {5875: wow_srp.VanillaProofSeed, 8606: wow_srp.TbcProofSeed}.get(
            build, wow_srp.WrathProofSeed
        )()
        greeting = struct.pack("<I", seed.seed())
        greeting = bytes(4) + greeting + bytes(32) if build == 12340 else greeting
        writer.write(struct.pack(">H", len(greeting) + 2) + b"\xec\1" + greeting)
        body = (await reader.readexactly(int.from_bytes(await reader.readexactly(2))))[4:]
        assert body[:4] + body[8:14] == struct.pack("<I", build) + b"PROBE\0"
        at, gap = (18, 20) if build == 12340 else (14, 0)
        digest = body[at + 4 + gap :][:20]
        theirs = int.from_bytes(body[at : at + 4], "little")
        crypto = seed.into_server_header_crypto("PROBE", keys[-1], digest, theirs)

        def send(opcode, body):
            writer.write(bytes(crypto.encrypt_server_header(len(body) + 2, opcode)) + body)

        send(0x2EF, bytes(40_000))  # not one that we know, and with a long header in 12340
        for answer in answers:
            send(0x1EE, answer)
        while True:
            assert crypto.decrypt_client_header(await reader.readexactly(6)) == (4, 0x37)
            send(0x3B, b"\0")

    return listening(talk)


async def realms_at(address, **options):
    return await wowprobe.list_realms(address, "probe", "secret", **options)


@ALL_BUILDS
async def test_each_build_logs_in_against_another_implementation(build):
    keys = []
    async with (
        foreign_world(build, keys, [b"\x0c"]) as world,
        foreign_logon(build, [("Other", world)], keys) as address,
        wowprobe.character_screen(address, "probe", "secret", build=build) as screen,
    ):
        assert [await screen.list() for _ in range(50)] == [[]] * 50


@ALL_BUILDS
async def test_the_login_queue_is_reported_and_waited_out(build, caplog):
    billing, tail = bytes(9 if build == 5875 else 10), b"\0" * (build == 12340)
    answers = [b"\x1b" + billing + b"\5\0\0\0" + tail, b"\x1b\4\0\0\0" + tail, b"\x0c"]
    keys = []
    caplog.set_level("INFO")
    async with (
        foreign_world(build, keys, answers) as world,
        foreign_logon(build, [("Other", world)], keys) as address,
        wowprobe.character_screen(address, "probe", "secret", build=build) as screen,
    ):
        assert await screen.list() == []
    assert [record.fields["place"] for record in caplog.records] == [5, 4]


@pytest.mark.parametrize(
    ("answer", "text", "permanent"),
    [
        (b"\x1c", "the account is banned", True),
        (b"\x18", "shutting down", False),
        (b"\x77", "code 0x77", False),
        (b"\x1b\7\0\0\0", "has not moved from place 7.*PlayerLimit", False),
    ],
)
async def test_a_refusal_by_the_world_server_is_put_in_words(answer, text, permanent):
    keys = []
    async with (
        foreign_world(5875, keys, [answer]) as world,
        foreign_logon(5875, [("Other", world)], keys) as address,
    ):
        with pytest.raises(wowprobe.LoginRefusedError, match=text) as caught:
            await wowprobe.login(address, "probe", "secret").__aenter__()
    assert caught.value.permanent is permanent


async def test_junk_in_one_realms_address_hides_no_other():
    rows = [("A", "127.0.0.1\n:8085"), ("B", "no:such:thing"), ("C", "localhost")]
    async with foreign_logon(5875, rows, []) as address:
        found = await realms_at(address)
        assert [r.address for r in found] == ["127.0.0.1:8085", "no:such:thing", "localhost:8085"]
        with pytest.raises(wowprobe.UnreachableError, match="malformed address.*realmlist"):
            await wowprobe.login(address, "probe", "secret", realm="b").__aenter__()


async def test_a_realm_after_one_with_build_fields_is_read_right():
    rows = [("First", "127.0.0.1:1", b"\2\4\3\x9e\x21"), ("Second", "127.0.0.1:2")]
    async with foreign_logon(8606, rows, []) as address:
        found = await realms_at(address, build=8606)
    assert [(r.id, r.name, r.address) for r in found] == [(1, *rows[0][:2]), (2, *rows[1])]


def test_among_several_realms_one_has_to_be_named():
    realms = [Realm(1, name, "", True, 0, 0) for name in ("Alpha", "Beta")]
    with pytest.raises(wowprobe.InputError, match="--realm: Alpha, Beta"):
        choose_realm(realms, None)
    with pytest.raises(wowprobe.InputError, match="Did you mean 'Beta'"):
        choose_realm(realms, "Betta")


async def test_a_challenge_that_servers_disagree_about_is_asked_for_again(realm, monkeypatch):
    stored, fresh = realm.account("gm").verifier, srp.new_private_key
    keys = [next(b for b in range(1, 9999) if srp.server_public(stored, b)[-1] == 0)] * 3
    monkeypatch.setattr(srp, "new_private_key", lambda: keys.pop() if keys else fresh())
    async with join(realm) as bot:
        assert bot.online
    assert not keys


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("02a_wrong_password", "the password is wrong"),
        ("02b_unknown_account", "the account name or"),
        ("02d_banned", "is banned"),
        ("02d_suspended", "is suspended"),
        ("02e_strict_version_check", "StrictVersionCheck = 0"),
    ],
)
async def test_a_real_servers_refusal_is_put_in_words(name, text):
    replies = [line["header"] + line["body"] for line in recording(name)[1] if line["dir"] == "s2c"]
    async with answering(*replies) as address:
        with pytest.raises(wowprobe.LoginRefusedError, match=text):
            await realms_at(address)


@pytest.mark.parametrize(
    ("replies", "hang_up", "error", "text"),
    [
        ([], False, wowprobe.DeadlineError, "Waited 15 s for the logon server's challenge"),
        ([challenge()[:50]], False, wowprobe.DeadlineError, "cut off after 50 bytes"),
        ([challenge()[:50]], True, wowprobe.DisconnectedError, "cut off after 50 bytes"),
        ([challenge(salt=b"\2" * 31)], False, wowprobe.LoginRefusedError, "too short.*salt"),
        ([challenge(security=b"\1" + bytes(20))], False, wowprobe.LoginRefusedError, "a PIN"),
        ([challenge(security=b"\4\1")], False, wowprobe.LoginRefusedError, "an authenticator"),
        ([challenge(), b"\0\0\x09"], False, wowprobe.LoginRefusedError, "this game build"),
        ([challenge(), b"\1\0" + bytes(24)], False, wowprobe.ProtocolError, "proof is wrong"),
        ([b"\0\6\xec\1seed"], False, wowprobe.ProtocolError, "That is a world server"),
        ([b"HTTP/1.1 400"], False, wowprobe.ProtocolError, "not the logon protocol"),
    ],
)
async def test_a_bad_logon_server_gives_one_clear_error(replies, hang_up, error, text):
    async with answering(*replies, hang_up=hang_up) as address:
        with pytest.raises(error, match=text):
            await realms_at(address)


async def test_a_closed_port_is_unreachable():
    with pytest.raises(wowprobe.UnreachableError, match="the connection was refused"):
        await realms_at(await closed_port())


async def test_a_silent_world_server_is_named():
    async with answering() as world, foreign_logon(5875, [("Other", world)], []) as address:
        with pytest.raises(wowprobe.DeadlineError, match="the world server's greeting"):
            await wowprobe.login(address, "probe", "secret").__aenter__()


async def test_warden_ends_the_login_at_once_and_is_never_answered(realm, traffic, clock):
    realm.settings.warden, start = True, clock.time()
    with pytest.raises(wowprobe.WardenError, match=r"Warden\.WinEnabled = 0") as caught:
        await join(realm, record=traffic).__aenter__()
    assert caught.value.permanent
    assert traffic.names() == ["CMSG_AUTH_SESSION"]
    assert clock.time() - start < 1


async def test_a_realm_of_another_build_is_named_at_once(clock):
    async with (
        foreign_world(5875, [], []) as world,
        foreign_logon(12340, [("Old", world)], []) as at,
    ):
        with pytest.raises(wowprobe.ProtocolError, match="Check --build"):
            await wowprobe.login(at, "probe", "secret", build=12340).__aenter__()
