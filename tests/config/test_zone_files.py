import pytest

import wowprobe
from wowprobe import InputError
from wowprobe.config.zones import zone_from_table, zone_table

FILE = """
[[zones]]
name = "town"
shape = "combo"
members = ["well", "plaza"]

[[zones]]
name = "plaza"
map = 0
shape = "polygon"
points = [[100, 100], [115, 100], [115, 110], [100, 120]]
min_z = 20
data = { owner = "Ann", Tags = [1, 2] }

[[zones]]
name = "well"
map = 0
shape = "box"
center = [105, 105, 0]
length = 2
width = 1
heading = 30
scale = [2, 1, 1]

[[zones]]
name = "aggro"
shape = "sphere"
follow = "Hogger"
radius = 20

[[rules]]
name = "greet"
on = "entered_area"
zone = "plaza"
mover = "any player"
actions = [{ say = "Hail, {mover}" }, "wait 1"]
"""


@pytest.fixture
def write(tmp_path):
    def write(text):
        (tmp_path / "my zones.toml").write_bytes(text.encode())
        return tmp_path / "my zones.toml"

    return write


def test_zones_come_by_name_in_file_order(write):
    zones = wowprobe.load_zones(write(FILE))
    assert list(zones) == ["town", "plaza", "well", "aggro"]
    assert (zones["plaza"].contains(105, 105, 22), zones["plaza"].contains(105, 105, 19)) == (1, 0)
    assert zones["plaza"].data == {"owner": "Ann", "Tags": [1, 2]}
    assert zones["town"].first((105, 105, 22)) is zones["well"]


def test_a_file_as_windows_and_people_write_it_is_the_same(write):
    def tables(text):
        book = wowprobe.load_rules(write(text))
        return [zone_table(zone) for zone in book.zones.values()], book.rules[0].on

    other = FILE.replace('"box"', '"Box"').replace("min_z", "Min-Z").replace("[zones]", "[Zones]")
    other = "\ufeff" + other.replace("entered_area", "Entered Area").replace("\n", "\r\n")
    assert tables(other) == tables(FILE)


@pytest.mark.parametrize("name", ["plaza", "well", "aggro"])
def test_a_zone_survives_the_way_to_a_table_and_back(write, name):
    table = zone_table(wowprobe.load_zones(write(FILE))[name])
    assert zone_table(zone_from_table(table)) == table


@pytest.mark.parametrize(
    ("old", "new", "text"),
    [
        ("[115, 110], [100, 120]", "[100, 120], [115, 110]", "Zone 'plaza': .*crosses itself"),
        ("length = 2", "length = -2", "Zone 'well': length cannot be negative"),
        ("radius = 20", "radius = nan", "Zone 'aggro': radius takes a finite"),
        ('name = "aggro"', 'name = "well"', "two zones named 'well'"),
        ("length = 2", "lenght = 2", "Zone 'well': unknown key 'lenght'. Did you mean 'length'"),
        ("length = 2", 'length = "long"', "Zone 'well': Expected `float`, got `str` for `length`"),
        ("length = 2", "radius = 2", "Zone 'well': a box has no `radius`"),
        ("width = 1", "", "Zone 'well': a box needs `width`"),
        ("[105, 105, 0]", "[105, 105]", "Zone 'well': center takes 3 numbers"),
        ('"sphere"', '"ball"', "Zone 'aggro': `shape` cannot be 'ball'"),
        ("radius = 20", "radius = 20\nmap = 0", "Zone 'aggro': .*has no map"),
        ('["well", "plaza"]', '["wel"]', "Zone 'town': .*'wel' is no zone. Did you mean 'well'"),
        ('["well", "plaza"]', '["town"]', "Zone 'town' contains itself: town > town"),
        ('name = "town"', "", "Zone 1: .*`name`"),
        ("\n[[zones]]", "format = 2\n[[zones]]", "has format 2"),
        ("[[rules]]", "[rules]", "double brackets"),
        ('zone = "plaza"', 'zone = "plazza"', "Rule 'greet': .*Did you mean 'plaza'"),
        ('zone = "plaza"', "", "Rule 'greet': It needs either"),
        ('"entered_area"', '"stayed"', "Rule 'greet': .*needs `seconds`"),
        ('"entered_area"', '"enter"', "Rule 'greet': `on` cannot be 'enter'"),
        ("wait 1", "wiat 1", "Rule 'greet': action 2: .*Did you mean 'wait'"),
        ("{mover}", "{player}", "Rule 'greet': action 1: There is no placeholder"),
    ],
)
def test_a_fault_is_refused_by_the_name_of_its_zone_or_rule(write, old, new, text):
    with pytest.raises(InputError, match=f"my zones.toml.*{text}"):
        wowprobe.load_rules(write(FILE.replace(old, new, 1)))


@pytest.mark.parametrize("step", [1, -1])
def test_nesting_has_a_limit(write, step):
    chain = [f'[[zones]]\nname="z{i}"\nshape="combo"\nmembers=["z{i + 1}"]\n' for i in range(1500)]
    chain.append('[[zones]]\nname="z1500"\nshape="combo"\nmembers=[]\n')
    with pytest.raises(InputError, match="at most 32 deep"):
        wowprobe.load_zones(write("".join(chain[::step])))
