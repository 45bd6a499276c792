"""A sweep's report as JUnit XML."""

from typing import Any

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from wowprobe.sweeping.model import Report, Result
from wowprobe.text import printable

_MARKS = {"failed": Failure, "error": Error, "skipped": Skipped}


def junit(report: Report) -> bytes:
    suite = TestSuite("wowprobe")
    suite.add_testcases(
        [
            _case(result, result.kind if report.noun == "id" else report.noun)
            for result in report.results
        ]
    )
    if report.stopped:  # a run that ended early must not look green
        whole = TestCase("the whole run", "wowprobe")
        whole.result = [Error(printable(report.stopped))]
        suite.add_testcase(whole)
    document = JUnitXml()
    document.add_testsuite(suite)
    document.update_statistics()
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + bytes(document.tostring())


def _case(result: Result[Any], noun: str) -> TestCase:
    """XML cannot hold control characters, even escaped, so all text goes through `printable`."""
    name = printable(f"{result.id} {result.case}: {result.name}")
    case = TestCase(name, f"wowprobe.{noun}_{result.id}", round(result.seconds, 3))
    allowed = f"Allowed: {result.allowed} " if result.allowed else ""
    message = printable(allowed + result.message)
    if result.status in _MARKS:
        mark = _MARKS[result.status](message, result.cause)
        facts = {"Row": result.origin, "Recording": result.recording, "Run it again": result.rerun}
        mark.text = "\n".join(printable(f"{name}: {fact}") for name, fact in facts.items() if fact)
        case.result = [mark]
    else:
        case.system_out = f"{result.status}: {message}"
    return case
