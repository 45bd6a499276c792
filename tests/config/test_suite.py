import pytest

from wowprobe import InputError, Position
from wowprobe.config.suite import load_suite


@pytest.fixture
def suite(tmp_path):
    def load(text):
        (tmp_path / "suite.toml").write_bytes(text.encode())
        return load_suite(tmp_path / "suite.toml")

    return load


def test_an_entry_as_people_type_it(suite):
    first, second = suite(
        '\ufeff[[Probes]]\r\nTrigger = "606"\r\nLanding = { Map = 0, X = 1, Y = 2.5, Z = 3 }\r\n'
        '\r\n[[Probes]]\r\ntrigger = 88\r\nexpect = "Quest Credit"\r\ncorpse-map = 0\r\n'
    )
    assert (first.trigger, first.name, first.outcome) == (606, "enter", "teleported")
    assert first.landing.position == Position(0, 1, 2.5, 3)
    assert (second.name, second.outcome) == ("ghost-0", "quest-credit")


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        ("levle = 9", "Did you mean 'level'"),
        ('expect = "teleport"', "Did you mean 'teleported'"),
        ("level = 0", "from 1 to 255"),
        ("tolerance = -1", "0 or more"),
        ("landing = { map = 0, x = nan, y = 0, z = 0 }", "finite"),
        ("landing = [1, 2, 3]", "{ map = 0, x = 1, y = 2, z = 3 }"),
        ('expect = "rested"\nlanding = { map = 0, x = 1, y = 0, z = 0 }', "does not go with"),
        ("[[probes]]\ntrigger = 78", "the case 'enter' twice"),
    ],
)
def test_a_bad_entry_is_refused_with_its_cause(suite, lines, text):
    with pytest.raises(InputError, match="suite.toml") as caught:
        suite(f"[[probes]]\ntrigger = 78\n{lines}")
    assert text in str(caught.value)


def test_an_empty_suite_cannot_pass(suite):
    with pytest.raises(InputError, match="has no probe"):
        suite("")
