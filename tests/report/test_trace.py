import asyncio
import base64
import gzip
import hashlib
import html
import inspect
import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

import wowprobe
from tests.support.cli import wowprobe as cli
from tests.support.realm import join
from tests.support.shared import shared
from wowprobe.report.trace import to_trace, trace_page

MARKUP = "</script><img src=x onerror=document.title=1>"
BROWSER = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)


def content(page):
    blobs = re.findall(r'octet-stream">([^<]*)<', page)
    trace, *parts = (json.loads(gzip.decompress(base64.b64decode(blob))) for blob in blobs)
    pairs = zip(trace["rows"], (detail for part in parts for detail in part), strict=True)
    return trace | {"rows": [[*row[:3], detail, row[3]] for row, detail in pairs]}


def actions(page):
    return [row[1:] for row in content(page)["rows"] if row[1] in ("action", "result")]


@pytest.fixture
async def page(realm, tmp_path, monkeypatch):
    monkeypatch.setattr("wowprobe.report.trace._PART", 50)
    async with join(realm, record=tmp_path / "r.jsonl") as bot:
        assert inspect.iscoroutinefunction(bot.say)
        x, y, z = bot.position.point
        await bot.say(MARKUP)
        await bot.walk_to(x + 5, y, z)
        await bot.gm.go_to(wowprobe.Position(1, 0, 0, 0))
        with pytest.raises(wowprobe.DeadlineError):
            async with bot.expect(wowprobe.Died, timeout=1):
                pass
    return await trace_page(tmp_path / "r.jsonl")


async def test_the_timeline_has_the_scripts_own_calls_and_how_each_ended(page):
    rows = actions(page)
    assert [(kind, name.partition("(")[0], failed) for kind, name, _, failed in rows] == [
        (kind, name, (kind, name) == ("result", "bot.expect"))
        for name in ("bot.say", "bot.walk_to", "gm.go_to", "bot.expect")
        for kind in ("action", "result")
    ]
    assert re.fullmatch(r"test_trace.py:\d+", rows[0][2])
    assert rows[3][2].startswith("Arrived(")
    assert rows[7][2].startswith("DeadlineError: Waited 1 s for Died")
    assert "onerror" not in page


async def test_the_map_follows_the_bot_and_forgets_what_it_left_behind(page):
    trace = content(page)
    frames = trace["bot"]["frames"]
    far = next(frame for frame in frames if frame[1] == 1)
    assert max(frame[2] for frame in frames if frame[1] == 0) == pytest.approx(frames[0][2] + 5)
    assert (far[2:5], far[-1]) == ([0, 0, 0], True)
    left = [track for track in trace["others"] if track["frames"][0][1] == 0]
    assert left
    assert all(track["frames"][0][0] < track["until"] <= far[0] for track in left)


async def test_no_password_reaches_the_actions(realm, tmp_path):
    async with join(realm, record=tmp_path / "r.jsonl") as bot:
        for call in (
            bot.command(".account create new hunter2"),
            bot.channels.join("den", "hunter2"),
            bot.channels.join("den", password="hunter2"),
        ):
            await asyncio.gather(call, return_exceptions=True)
    assert len(actions(await trace_page(tmp_path / "r.jsonl"))) == 6
    assert "hunter2" not in (tmp_path / "r.jsonl").read_text()


async def test_a_real_fight_names_its_guids_and_shows_the_wolf_die():
    recording = next(Path(shared("cmangos-tbc/recordings")).glob("06*"))
    trace = content(await trace_page(recording))
    step, row = next((n, r) for n, r in enumerate(trace["rows"]) if r[2] == "SMSG_PARTYKILLLOG")
    guid = json.loads(row[3])["victim"].removesuffix(" Young Wolf")
    (wolf,) = (track for track in trace["others"] if track["guid"] == guid)
    healths = [(frame[0] > step, frame[6][1]) for frame in wolf["frames"]]
    assert (healths[0], (True, 0) in healths) == ((False, 100), True)
    assert any(frame[7] for frame in wolf["frames"])


def test_a_released_recording_gives_a_page_but_never_replaces_itself(tmp_path):
    recording = shutil.copy(Path(__file__).parents[1] / "formats/1/recording.jsonl", tmp_path)
    assert cli("replay", recording, "--html", tmp_path / "t.html").code == 0
    assert content((tmp_path / "t.html").read_text("utf-8"))["bot"]["frames"]
    assert "two purposes" in cli("replay", recording, "--html", recording).err


DRIVER = """<script>
new MutationObserver(() => {
  const rows = () => [...document.querySelectorAll(".row")];
  const seen = { opened: $("detail").textContent, there: $("status").textContent };
  $("search").value = "onerror -smsg_ -cmsg_";
  $("search").dispatchEvent(new Event("input", { bubbles: true }));
  seen.found = rows().map((row) => row.textContent);
  rows()[0].click();
  Object.assign(seen, { here: $("status").textContent, images: document.images.length });
  document.title = JSON.stringify(seen);
}).observe(document.body, { attributes: true });
</script>"""


@pytest.mark.skipif(not BROWSER, reason="needs chromium or google-chrome")
async def test_in_a_browser_it_opens_at_the_failure_searches_and_keeps_text_text(page, tmp_path):
    digest = hashlib.sha256(DRIVER[len("<script>") : -len("</script>")].encode()).digest()
    allowed = f"script-src 'sha256-{base64.b64encode(digest).decode()}'"
    page = page.replace("script-src", allowed).replace("</body>", f"{DRIVER}</body>")
    (tmp_path / "t.html").write_text(page, "utf-8")
    flags = ["headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync"]
    flags += ["disable-background-networking", "disable-component-update", "dump-dom"]
    flags += ["virtual-time-budget=20000", f"user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("no-sandbox")
    command = [BROWSER, *(f"--{flag}" for flag in flags), (tmp_path / "t.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", dom)[1]))
    assert "Waited 1 s for Died" in seen["opened"]
    assert ("map 1 (0.00" in seen["there"], "map 0 (" in seen["here"]) == (True, True)
    assert ([MARKUP in text for text in seen["found"]], seen["images"]) == ([True, True], 0)


@pytest.mark.parametrize(("most", "traced"), [(5, 1), (25, 2), (99, 3)])
def test_a_report_traces_its_first_faults_as_far_as_their_size_allows(
    tmp_path, monkeypatch, most, traced
):
    monkeypatch.setattr("wowprobe.report.trace._MOST_TRACED_BYTES", most)
    files = [str(tmp_path / name) for name in "abc"]
    for file in files:
        Path(file).write_bytes(bytes(10))
    faults = [[SimpleNamespace(recording=file)] for file in (None, "gone", *files)]
    assert to_trace(SimpleNamespace(faults=faults)) == files[:traced]
