"""Known faults, which do not fail a run."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from wowprobe.config.allow import KnownFault
from wowprobe.sweeping.model import Result


def allow(result: Result[Any], faults: Iterable[KnownFault]) -> None:
    """A failure that is allowed counts as skipped, and keeps its cause. An error never is."""
    for fault in faults:
        is_meant = _is_about(fault, result) and _is(fault.cause, result.cause)
        if result.status == "failed" and is_meant:
            result.status, result.allowed = "skipped", fault.reason


def mended(
    results: Sequence[Result[Any]], faults: Iterable[KnownFault], noun: str, *, all_cases: bool
) -> Iterator[str]:
    """A line for each allowance whose cases all pass again."""
    for fault in faults:
        own = [r for r in results if _is_about(fault, r) and not r.check.skip]
        if own and (fault.case or all_cases) and all(r.status == "passed" for r in own):
            case = f" ({own[0].case})" if fault.case else ""
            yield (
                f"{noun.capitalize()} {fault.id}{case} passes again. Remove its allowance:"
                f' "{fault.reason}"'
            )


def _is_about(fault: KnownFault, result: Result[Any]) -> bool:
    return fault.id == result.id and _is(fault.case, result.case)


def _is(typed: str | None, name: str | None) -> bool:
    return not typed or typed.strip().lower() == name
