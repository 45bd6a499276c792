import tomllib

import pytest

from wowprobe.automation.rulebook import parse_rules

ZONES = """
[[zones]]
name = "arena"
map = 0
shape = "circle"
center = [-8970, -132, 83]
radius = 5
"""


@pytest.fixture
def book():
    """Makes a rule book of the zone `arena` and some more TOML."""
    return lambda more="": parse_rules(tomllib.loads(ZONES + more), "zones.toml")
