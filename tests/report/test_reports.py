import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.support.probing import plant, report_of
from wowprobe import Position
from wowprobe.config.suite import SuiteEntry
from wowprobe.report import pages
from wowprobe.report.junit import junit
from wowprobe.sweeping.model import Check, Report, Result

HOSTILE = "<script>x</script> | [a](http://b) \x1b[2J\n# `c` @d"


@pytest.fixture
async def report(realm):
    plant(realm, teleports={542: {"name": HOSTILE}})
    known = plant(realm, teleports={542: {"target": Position(1, 9966.25, 2612.97, 1316.49)}})
    return await report_of(realm, 542, 708, 90005, known=known)


async def test_junit_has_a_case_for_each_probe(report):
    suite = ElementTree.fromstring(junit(report)).find("testsuite")
    counts = {key: suite.get(key) for key in ("tests", "failures", "skipped", "errors")}
    assert counts == {"tests": "5", "failures": "2", "skipped": "2", "errors": "0"}
    failure = suite.find("testcase/failure")
    assert failure.get("type") == "wrong-landing"
    assert "20.0 yd away" in failure.get("message")
    assert "<script>x</script>" in suite.find("testcase").get("name")


async def test_a_run_that_ended_early_is_an_error_in_junit(report):
    report.stopped = "The run was interrupted."
    assert ElementTree.fromstring(junit(report)).find("testsuite").get("errors") == "1"


async def test_a_name_from_the_tables_stays_text_in_markdown(report):
    shown = MarkdownIt().enable("table").render(text := pages.markdown(report))
    heading = re.sub("</?code>", "", re.search("<h3>(.*)</h3>", shown)[1])
    assert "&lt;script&gt;x&lt;/script&gt; | [a](http://b) \\x1b[2J\\n# c @d (enter)" in heading
    assert "&#" not in text
    assert "<script" not in shown
    assert "<a " not in shown


async def test_the_page_stands_alone_and_has_a_picture_of_each_failure(report):
    page = pages.html(report)
    assert not any(word in page for word in ("<script", "src=", "href=", "\x1b"))
    assert [section.count("<svg") for section in page.split("<section>")[1:]] == [2, 1]


async def test_north_is_up(report):
    dots = {shape.role: shape.points[0] for shape in report.results[0].pictures()[1].shapes}
    assert dots["wrong"][0] == dots["expected"][0]
    assert dots["wrong"][1] < dots["expected"][1]


async def test_what_a_server_says_stays_text_in_each_report(realm):
    plant(realm, teleports={78: {"message": HOSTILE, "condition": 1}})
    suite = [SuiteEntry(78, "silent", level=1, case=HOSTILE)]
    rerun = {"rerun": lambda probe, account: probe.case}
    report = await report_of(realm, 78, suite=suite, start=rerun)
    assert any(HOSTILE in result.message for result in report.results)
    report.server = report.stopped = HOSTILE
    xml = junit(report).decode()
    assert ElementTree.fromstring(xml).find("testsuite/testcase") is not None
    for page in (xml, pages.html(report), MarkdownIt().render(pages.markdown(report))):
        assert not any(word in page for word in ("<script", "<a ", "\x1b", "<h1><code>"))


def test_a_crowd_of_passes_or_skips_shares_a_row_and_each_failure_keeps_its_own():
    statuses = ["passed"] * 300 + ["skipped"] * 200 + ["failed"] * 60
    results = [Result(Check(id, "place"), status, "Alike.") for id, status in enumerate(statuses)]
    results.append(Result(Check(999, "place"), "skipped", "Alike.", allowed="Known."))
    report = Report("spawns", "spawn", "here", 5875, results)
    page = pages.html(report)
    assert re.findall('<tr class="is-(.)', page) == [*"f" * 60, "p", "s", "s"]
    assert all(text in page for text in ("and 299 more", "> 300 passed", "Allowed: Known."))
    assert "| 300 and 199 more | place |" in pages.markdown(report)
