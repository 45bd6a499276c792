from dataclasses import replace

import pytest

from tests.support.probing import knowledge, new_sweep, plant
from wowprobe import InputError, Position
from wowprobe.probe.baseline import additions, entries_to_replace, load_baseline, save_baseline
from wowprobe.protocol.builds import TBC, VANILLA

IDS = (78, 542, 708, 90001)


@pytest.fixture
async def stored(realm, tmp_path):
    path = tmp_path / "baseline.json"
    save_baseline(path, VANILLA, (await new_sweep(realm, *IDS).run()).results, (), whole=True)
    return path


async def against(realm, path, **options):
    known = options.pop("known", None) or knowledge(realm, None)
    return await new_sweep(
        realm, known=known, baseline=load_baseline(path, VANILLA), **options
    ).run()


async def test_an_unchanged_server_gives_the_same_file_whatever_the_order(realm, stored):
    first, report = stored.read_bytes(), await against(realm, stored, bots=3)
    assert (report.changes, set(report.counts)) == ([], {"passed"})
    save_baseline(stored, VANILLA, report.results[::-1], (), whole=True)
    assert stored.read_bytes() == first


async def test_a_changed_map_is_named_with_both_maps_and_nothing_else(realm, stored):
    plant(realm, teleports={90001: {"target": Position(1, -11208.7, 1675.9, 24.57)}})
    (change,) = (await against(realm, stored)).changes
    assert change.trigger == 90001
    assert "on map 1, but the baseline has" in change.message
    assert change.message.endswith("on map 0.")


async def test_a_row_that_is_wrong_in_the_tables_too_is_caught(realm, stored):
    plant(realm, inns={708: None}, teleports={78: {"required_level": 5}})
    report = await against(
        realm, stored, known=knowledge(realm), only_cases=["under-level-as-before"]
    )
    assert [(c.trigger, c.case) for c in report.changes] == [
        (78, "under-level-as-before"),
        (708, "enter"),
    ]
    new = additions(report.results, load_baseline(stored, VANILLA))
    assert 527 in [change.trigger for change in new]


async def test_a_narrowed_run_keeps_the_other_entries(realm, stored):
    old = load_baseline(stored, VANILLA)
    save_baseline(stored, VANILLA, (await new_sweep(realm, 542).run()).results, old, whole=False)
    assert load_baseline(stored, VANILLA) == old


def test_format_1_opens_with_windows_line_ends(tmp_path):
    path = tmp_path / "b.json"
    path.write_bytes(
        b'\xef\xbb\xbf{"format": 1, "build": 5875, "probes": [\r\n'
        b'{"trigger": 78, "case": "ghost-outside", "outcome": "refused", "text": "No.",'
        b' "setup": {"gm": true, "corpse_map": 0}}\r\n]}\r\n'
    )
    (entry,) = load_baseline(path, VANILLA)
    assert (entry.probe.setup.corpse_map, entry.probe.expectations[0].message) == (0, "No.")
    with pytest.raises(InputError, match="of build 5875, not of 8606"):
        load_baseline(path, TBC)


@pytest.mark.parametrize(
    ("text", "error"), [("notes", "as a baseline"), ('{"format": 2}', "newer")]
)
def test_another_file_is_never_replaced(tmp_path, text, error):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(InputError, match=error):
        entries_to_replace(tmp_path / "b.json", VANILLA)


async def test_saving_drops_only_the_cases_that_a_probed_trigger_has_lost(realm, stored):
    old = load_baseline(stored, VANILLA)
    known = plant(realm, inns={708: None})
    plant(realm, teleports={78: {"required_level": 0}})
    known = replace(known, tables=replace(realm.world.tables, inns=known.tables.inns))
    results = (await new_sweep(realm, 78, 708, known=known).run()).results
    said = save_baseline(stored, VANILLA, results, old, whole=True)
    assert (
        "1 new, 1 changed, 2 removed. These failed, and are stored as they behave now: 708" in said
    )
    assert {entry.trigger for entry in load_baseline(stored, VANILLA)} == set(IDS)
