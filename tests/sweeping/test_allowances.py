import pytest

from tests.support.probing import plant, report_of
from wowprobe import InputError, Position
from wowprobe.config.allow import KnownFault
from wowprobe.config.settings import load_settings
from wowprobe.report import pages
from wowprobe.report.junit import junit
from wowprobe.sandbox.world import BROKEN_ON_PURPOSE as WELL


def fault(id=WELL, **more):
    return KnownFault("portals", id, "The well is being rebuilt.", **more)


@pytest.mark.parametrize("more", [{}, {"case": " Enter"}, {"cause": "VOLUME-DRIFT"}])
async def test_an_allowed_failure_does_not_fail_a_strict_run_and_is_shown(realm, more):
    report = await report_of(realm, WELL, allow=[fault(**more)])
    first = report.to_json()["checks"][0]
    assert (first["status"], first["cause"]) == ("skipped", "volume-drift")
    assert (report.exit_code(strict=True), report.notes) == (0, [])
    assert "1 allowed, 1 skipped" in report.summary
    for page in (pages.markdown(report), pages.html(report), junit(report).decode()):
        assert "Allowed: The well is being rebuilt." in page


@pytest.mark.parametrize("other", [{"id": 542}, {"case": "no-gate"}, {"cause": "no-row"}])
async def test_another_failure_is_not_allowed(realm, other):
    assert (await report_of(realm, WELL, allow=[fault(**other)])).exit_code() == 1


async def test_an_allowance_for_another_kind_or_an_error_changes_nothing(realm):
    report = await report_of(realm, WELL, allow=[KnownFault("Vendors", WELL, "Sold out.")])
    assert report.exit_code() == 1
    with pytest.raises(InputError, match="Did you mean 'vendors'"):
        await report_of(realm, WELL, allow=[KnownFault("vendor", WELL, "Sold out.")])


async def test_an_allowed_case_that_passes_again_says_so(realm):
    report = await report_of(realm, 542, allow=[fault(542)])
    assert report.notes == [
        'Trigger 542 passes again. Remove its allowance: "The well is being rebuilt."'
    ]
    assert report.exit_code(strict=True) == 0


async def test_it_is_not_said_to_pass_while_a_case_was_left_out(realm):
    assert (await report_of(realm, 90003, allow=[fault(90003)])).notes == []  # `raid` needs two
    assert (await report_of(realm, 78, cases=["enter"], allow=[fault(78)])).notes == []


async def test_the_cases_of_one_fault_are_shown_once(realm):
    known = plant(realm, teleports={78: {"required_level": 0}, 90003: {"required_level": 60}})
    plant(realm, teleports={542: {"target": Position(1, 0, 0, 0)}})
    report = await report_of(realm, 542, 90003, known=known, bots=2)
    assert [[result.case for result in group] for group in report.faults] == [
        ["enter"],
        ["raid", "no-raid"],
    ]
    assert pages.markdown(report).count("unexpected-gate") == 1


def test_both_sections_of_the_config_are_read(tmp_path):
    (path := tmp_path / "wowprobe.toml").write_text(
        '[[probe.allow]]\ntrigger = 1\nreason = "a"\n'
        '[[sweep.allow]]\nkind = "vendors"\nid = 2\ncase = "list"\nreason = "b"\n'
    )
    assert load_settings(path, {}).known_faults == [
        KnownFault("portals", 1, "a"),
        KnownFault("vendors", 2, "b", "list"),
    ]
    path.write_text('[[probe.allow]]\ntrigger = 1\nreason = " "\n')
    with pytest.raises(InputError, match="say in `reason` why 1 may fail"):
        load_settings(path, {})
