"""Real tiles against Detour's own answers. `scripts/bench routes` compares all of them."""

import json
import math

import pytest

from tests.support.shared import shared
from wowprobe import Position, load_navmesh
from wowprobe.navigation.footing import footing
from wowprobe.navigation.pacing import finish

FOLDER = shared("data/navmesh")


def rows(name):
    return [json.loads(line) for line in (FOLDER / f"oracle/{name}.jsonl").read_text().splitlines()]


@pytest.fixture(scope="module")
def meshes():
    return {name: load_navmesh(FOLDER / name) for name in ("mangos-v3", "mangos-v4", "vmangos-v6")}


def test_a_sample_of_each_version_agrees_with_detour(meshes):
    ratios, verdicts = [], set()
    for name, mesh in meshes.items():
        for file in sorted(FOLDER.glob(f"oracle/{name}-*.jsonl")):
            for pair in rows(file.stem)[:: 75 if "-000" in file.name else 15]:
                if pair["borderline"]:
                    continue
                route = mesh.route(pair["map"], pair["start"], pair["end"])
                assert route.complete == bool(pair["reachable"]), pair
                verdicts.add(route.complete)
                if route.complete:
                    assert math.dist(route.points[-1], pair["end_on_mesh"]) < 0.5, pair
                    ratios.append(route.length / pair["length"])
    assert verdicts == {True, False}
    assert sum(abs(ratio - 1) <= 0.1 for ratio in ratios) >= 0.98 * len(ratios) > 50


def test_the_way_to_the_ship_stays_on_the_surface(meshes):
    mesh = meshes["mangos-v4"]
    route = mesh.route(36, (-14.6, -385.5, 62.5), (-87.4, -819.9, 39.3))
    assert route.length == pytest.approx(1254.35, rel=0.02)
    for point, _ in route.steps[::20]:
        assert mesh.height(36, *point) == pytest.approx(point[2], abs=0.5)


def test_stock_landings_have_a_floor_and_lose_it_when_moved_down(meshes):
    def has_floor(row, lower=0):
        x, y, z = row["position"]
        found = finish(footing(meshes["mangos-v4"], Position(row["map"], x, y, z - lower)))
        return found and bool(found.floors)

    known = [row for row in rows("landings") if has_floor(row) is not None]
    assert len(known) > 30
    assert [has_floor(row) for row in known] == [row["on_mesh"] for row in known]
    assert sum(has_floor(row, 20) for row in known) < len(known) / 4
