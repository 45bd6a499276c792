import math

import pytest

import wowprobe
from wowprobe import InputError, Position, Zones
from wowprobe.automation.editor import Editor

FILE = """\
# Zones of the valley

[[zones]]  # first
name = "arena"
map = 0
shape = "circle"
center = [0.0, 0, 0]   # the flag
Radius = 5.0  # yards

[zones.data]
owner = "Ann"

# Greets everybody
[[rules]]
on = "entered_area"
zone = "arena"
actions = "say hi"

[[zones]]
name = "old"
map = 0
shape = "polygon"
points = [
[0, 0],
[5, 0],  # the gate
[5, 5]
]
min-z = 1

# Both of them
[[zones]]
name = "both"
shape = "combo"
members = ["arena", "old"]"""


def feet(x=0, y=0, z=0, facing=0, map=0):
    return Position(map, x, y, z, facing)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "zones.toml").write_bytes(FILE.encode())
    return tmp_path / "zones.toml"


@pytest.fixture
def editor(path):
    return Editor(wowprobe.load_zones(path), path)


def add_circle(editor, name="new"):
    editor.create("circle", name, [2], feet(1.234, 2, 3))
    editor.finish()


def test_a_polygon_is_paced_out_and_a_bad_one_can_be_put_right(editor):
    editor.create("polygon", "yard", [], feet())
    for x, y in [(9, 0), (9, 0), (9, 9), (5, -5)]:
        editor.add_point(feet(x, y))
    with pytest.raises(InputError, match="'yard': the polygon crosses itself"):
        editor.finish()
    with pytest.raises(InputError, match="not on map 1"):
        editor.add_point(feet(map=1))
    editor.undo()
    assert editor.finish().points == ((0, 0), (9, 0), (9, 9))


def test_a_box_lies_ahead_and_is_repeated_the_way_that_the_feet_point(editor):
    editor.create("box", "a", [10, 2], feet(z=5))
    editor.set("min_z", [4])
    assert editor.finish().contains([(4, 0, 5), (0, 4, 5)]).tolist() == [True, False]
    editor.repeat("b", feet(100, 0, 50, math.pi / 2, map=1))
    again = editor.finish()
    assert (again.contains(feet(100, 4, 50, map=1)), again.min_z) == (True, 49)


def test_a_draft_counts_only_once_it_is_finished(editor):
    arena = editor.zones["arena"]
    for end, radius in ((editor.cancel, 5), (editor.finish, 10)):
        editor.edit("arena", feet())
        editor.reshape(lambda zone: zone.resize(2))
        end()
        assert (arena.radius, editor.unsaved) == (radius, radius == 10)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (lambda e: e.create("circle", "arena", [1], feet()), "already"),
        (lambda e: e.create("circle", "x", [-1], feet()), "negative"),
        (lambda e: e.create("box", "x", [1], feet()), "length and width"),
        (lambda e: e.repeat("x", feet()), "none to repeat"),
        (lambda e: e.edit("both", feet()), "in the file"),
        (lambda e: e.undo(), "No zone is being drawn"),
        (lambda e: (e.edit("old", feet()), e.set("radius", [1])), "has no `radius`"),
        (lambda e: (e.edit("old", feet()), e.edit("arena", feet())), "First finish or cancel"),
    ],
)
def test_a_step_that_makes_no_sense_says_why(editor, step, text):
    with pytest.raises(InputError, match=text):
        step(editor)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_saving_changes_only_the_lines_of_what_changed(editor, path, newline):
    path.write_bytes(FILE.replace("\n", newline).encode())
    editor.zones["arena"].radius = 7.5
    editor.zones["old"].change(min_z=None, max_z=9)
    add_circle(editor)
    editor.save()
    added = (
        '[[zones]]\nname = "new"\nmap = 0\nshape = "circle"\ncenter = [1.23, 2, 3]\nradius = 2\n'
    )
    expected = FILE.replace("5.0", "7.5").replace("min-z = 1", "max_z = 9") + f"\n\n{added}"
    assert path.read_bytes().decode() == expected.replace("\n", newline)
    assert not editor.unsaved


def test_a_deleted_zone_leaves_the_next_ones_comment_and_its_combos(editor, path):
    del editor.zones["old"]
    editor.save()
    text = path.read_text()
    assert ("old" in text, "\n\n# Both of them\n[[zones]]" in text) == (False, True)


def test_what_another_editor_wrote_meanwhile_stays(editor, path):
    path.write_text(FILE.replace("say hi", "say hello").replace("[0.0, 0, 0]", "[1, 1, 1]"))
    editor.zones["arena"].radius = 6
    editor.save()
    book = wowprobe.load_rules(path)
    assert book.zones["arena"].measures == {"map": 0, "center": (1, 1, 1), "radius": 6}
    assert book.rules[0].actions[0].text == "hello"


@pytest.mark.parametrize(
    ("text", "change", "cause"),
    [
        (FILE, lambda e: e.zones["arena"].destroy(), "There is no zone 'arena'"),
        (FILE.replace('"both"', '"new"'), add_circle, "another zone named 'new'"),
        ("zones = []\n", add_circle, "their own"),
        ("not toml", add_circle, "not valid TOML"),
    ],
)
def test_a_save_that_would_do_harm_leaves_the_file_alone(editor, path, text, change, cause):
    path.write_text(text)
    change(editor)
    with pytest.raises(InputError, match=cause):
        editor.save()
    assert (path.read_text(), editor.unsaved) == (text, True)


def test_a_new_file_has_a_version_and_any_name_stays_a_name(tmp_path):
    editor, name = Editor(Zones(), None), 'a"\n[[rules]] é'
    add_circle(editor, name)
    with pytest.raises(InputError, match="zone save FILE"):
        editor.save()
    path = editor.save(tmp_path / "new folder" / "z.toml")
    assert path.read_text("utf-8").startswith("format = 1\n")
    assert list(wowprobe.load_zones(path)) == [name]
