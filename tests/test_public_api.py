import re
from pathlib import Path

from tests.support.surface import surface

PINNED = set((Path(__file__).parent / "public_api.txt").read_text().splitlines())


def test_nothing_that_was_promised_has_changed_or_gone():
    assert sorted(PINNED - set(surface())) == []


def test_no_name_option_key_or_route_is_added_by_accident():
    is_member = re.compile(r"[A-Z]\w+\.").match  # public only once it is pinned
    assert [line for line in surface() if line not in PINNED and not is_member(line)] == []
