from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from wowprobe.checks.portals.model import Setup
from wowprobe.linting.logic import is_possible
from wowprobe.serverdb.conditions import Need, all_of, any_of, holds, negated

TESTS = st.one_of(
    st.sampled_from([Need("team", 469), Need("team", 67), Need("item", 1), Need("item", 1, 2)]),
    st.builds(
        Need, st.just("level"), st.integers(1, 4), compare=st.sampled_from(["==", ">=", "<"])
    ),
)
NEEDS = st.recursive(
    TESTS,
    lambda inner: st.one_of(
        inner.map(negated),
        *(st.lists(inner, min_size=2, max_size=3).map(j) for j in (all_of, any_of)),
    ),
    max_leaves=8,
)


@given(NEEDS)
def test_a_need_is_possible_just_if_some_character_meets_it(need):
    everyone = product(("alliance", "horde"), range(1, 7), ((), (1,), (1, 1)))
    met = (holds(need, Setup(team=team, level=n, items=items)) for team, n, items in everyone)
    assert is_possible(need) == any(met)


def test_a_need_of_too_many_parts_is_not_judged():
    assert is_possible(all_of(Need("aura", id) for id in range(40))) is None
