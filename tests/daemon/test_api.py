import asyncio
import json
import os
from contextlib import suppress

import aiohttp
import asyncio_dgram
import pytest

import wowprobe
from wowprobe.config.daemon import BotSettings
from wowprobe.config.settings import Settings
from wowprobe.daemon import doorman, metrics
from wowprobe.daemon.api import MAX_BODY, serving
from wowprobe.daemon.token import find_token
from wowprobe.protocol.address import Address

EVENTS = b"GET /v1/events HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer t0ken\r\n\r\n"


@pytest.fixture
async def realm():
    """On the real clock, as requests run in threads too."""
    async with wowprobe.Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
async def running(daemon):
    async with daemon("a", BotSettings("locked", password="wrong")) as fleet:
        await fleet.next("online")
        if fleet.fleet.keepers["locked"].state != "stopped":
            await fleet.next("gave_up")
        yield fleet


@pytest.fixture
async def http(running):
    async with serving(running.fleet, Address("127.0.0.1", 0), "t0ken") as address:
        headers = {"Authorization": "Bearer t0ken"}
        async with aiohttp.ClientSession(f"http://{address}", headers=headers) as session:
            yield session


async def answer(request):
    async with request as response:
        return response.status, await response.json()


async def test_all_of_v1_needs_the_token_and_health_and_metrics_do_not(http):
    for wrong in ("", "Bearer", "Bearer t0ke", "Basic t0ken", "Bearer tökén"):
        for path in ("/v1/bots", "/v1/events", "/v1/nothing"):
            assert (await answer(http.get(path, headers={"Authorization": wrong})))[0] == 401
    nobody = {"Authorization": ""}
    assert (await answer(http.get("/healthz", headers=nobody)))[1]["bots"]["online"] == 1
    async with http.get("/metrics", headers=nobody) as response:
        assert 'wowprobe_bots{state="online"} 1.0' in await response.text()


async def test_bots_are_listed_and_shown_without_secrets(http):
    _, listed = await answer(http.get("/v1/bots"))
    assert [(b["name"], b["state"]) for b in listed["bots"]] == [
        ("a", "online"),
        ("locked", "stopped"),
    ]
    _, one = await answer(http.get("/v1/bots/A"))
    assert (one["map"], one["health"], one["class"]) == (0, 60, "warrior")
    assert "sandbox" not in json.dumps([listed, one])


async def test_an_action_answers_when_done_and_shows_in_the_stream(http):
    async with http.get("/v1/events?bot=a") as stream:
        command = http.post("/v1/bots/a/actions", json={"command": ".gm on"})
        assert await answer(command) == (200, {"replies": ["GM mode is ON"]})
        line = json.loads(await stream.content.readline())
    assert (line["event"], line["bot"], line["text"]) == ("heard", "a", "GM mode is ON")


async def test_a_bad_request_gets_its_status_and_a_reason(http):
    for bot, body, status, text in [
        ("a", b"{", 400, "not JSON"),
        ("a", b"[" * 50_000, 400, "not JSON"),
        ("a", b'{"sai": "x"}', 400, "Did you mean 'say'"),
        ("a", b'{"walk": [NaN, 1, 2]}', 400, "finite"),
        ("a", b" " * (MAX_BODY + 1), 413, "size"),
        ("a", b'".nonsense"', 409, "no such command"),
        ("locked", b'"say hi"', 409, "stopped, not online"),
        ("nobody", b'"say hi"', 404, "no bot"),
    ]:
        got, reply = await answer(http.post(f"/v1/bots/{bot}/actions", data=body))
        assert (got, text in reply["error"]) == (status, True), reply


async def test_a_probe_run_is_started_and_its_results_are_kept(http):
    status, run = await answer(http.post("/v1/probes", json={"triggers": [542, 90005]}))
    assert (status, run["state"]) == (202, "running")
    assert (await answer(http.post("/v1/probes", json={"triggers": [542]})))[0] == 409
    _, done = await answer(http.get(f"/v1/probes/{run['id']}?wait"))
    assert (done["state"], [p["status"] for p in done["probes"]]) == (
        "failed",
        ["passed", "failed"],
    )
    assert [run["id"] for run in (await answer(http.get("/v1/probes")))[1]["runs"]] == [1]


async def test_statsd_gets_the_numbers_once_it_listens(running, monkeypatch):
    monkeypatch.setattr(metrics, "_STATSD_INTERVAL", 0.01)
    server = await asyncio_dgram.bind(("127.0.0.1", 0))
    address = Address(*server.sockname)
    server.close()
    tried, send = asyncio.Event(), metrics._send
    monkeypatch.setattr(metrics, "_send", lambda *given: tried.set() or send(*given))
    feeding = asyncio.create_task(metrics.feed_statsd(running.fleet, address))
    for _ in range(3):
        tried.clear()
        await tried.wait()
    server = await asyncio_dgram.bind(address)
    lines = (await server.recv())[0].decode().splitlines()
    feeding.cancel()
    server.close()
    assert {"wowprobe.bots.online:1|g", "wowprobe.reconnects:0|c"} <= set(lines)


@pytest.mark.skipif(os.name != "posix", reason="checks POSIX permissions")
def test_a_generated_token_is_private_and_lasts(tmp_path):
    path = tmp_path / "state" / "token"
    settings = Settings(token_file=str(path))
    token = find_token(settings, create=True)
    assert (path.stat().st_mode & 0o777, len(token) > 40) == (0o600, True)
    assert find_token(settings, create=True) == token
    path.chmod(0o644)
    with pytest.raises(wowprobe.InputError, match="Other users"):
        find_token(settings)


@pytest.fixture
async def dial(running):
    writers = []
    async with serving(running.fleet, Address("127.0.0.1", 0), "t0ken") as address:

        async def connect(request=b""):
            reader, writer = await asyncio.open_connection(address.host, address.port)
            writers.append(writer)
            writer.write(request)
            return reader

        yield connect
        for writer in writers:
            writer.close()


async def test_a_malformed_request_is_logged_without_its_text(dial, caplog):
    for request in (
        b"GET /v1/bots HTTP/1.1\r\nAuthorization : Bearer t0ken\r\n\r\n",
        b"GET /v1/bots HTTP/1.1\r\nAuthorization: Bearer t0ken\x01\r\n\r\n",
        b"Authorization: Bearer t0ken\r\n\r\n",
    ):
        assert b" 400 " in await (await dial(request)).readline()
    assert ("malformed HTTP request" in caplog.text, "t0k" in caplog.text) == (True, False)


async def last_words(reader):
    """Returns once the daemon has closed the connection."""
    with suppress(ConnectionResetError):
        return await reader.read()
    return b""


async def test_idle_strangers_make_room_for_others_and_a_listener_stays(dial, running):
    listener = await dial(EVENTS)
    await listener.readuntil(b"\r\n\r\n")
    idle = [await dial() for _ in range(doorman.MAX_STRANGERS + 30)]
    assert b" 200 " in await (await dial(b"GET /healthz HTTP/1.0\r\n\r\n")).readline()
    assert {await last_words(reader) for reader in idle[:31]} == {b""}
    assert not idle[-1].at_eof()
    await running.fleet.keepers["a"].bot.say("still here")
    assert await listener.readuntil(b"still here")


async def test_a_connection_that_never_ends_its_request_is_closed(dial, monkeypatch):
    monkeypatch.setattr(doorman, "IDLE_SECONDS", 0.01)
    assert await last_words(await dial(b"GET /healthz HTTP/1.1\r\nHost:")) == b""
