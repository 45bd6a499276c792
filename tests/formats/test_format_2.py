"""Format 2 is that of baselines with facings. It has to open, whole, in every later release."""

from pathlib import Path

from tests.support.probing import knowledge, sweep
from wowprobe.checks.portals.baseline import PortalBaselines

BASELINE = Path(__file__).parent / "2" / "baseline.json"


async def test_a_baseline(realm):
    entries = PortalBaselines("portals", realm.build).load(BASELINE)
    assert (entries[0].landed.facing, entries[0].passed) == (1.57, True)
    results = await sweep(realm, known=knowledge(realm, None), baseline=BASELINE)
    assert [result.status for result in results.values()] == ["passed"] * len(entries)
