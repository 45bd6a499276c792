"""A short statement cannot ask for work or memory out of all proportion."""

import pytest

from tests.support.sql import BASE, load_sql
from wowprobe import InputError
from wowprobe.serverdb.sql import session, store, translate

UPDATE = "UPDATE areatrigger_teleport SET "
DOUBLINGS = ", ".join(["target_position_x = target_position_x + target_position_x"] * 18)


@pytest.mark.parametrize(
    "statement",
    [
        f"{UPDATE}{DOUBLINGS}, target_position_y = target_position_x / 2 ORDER BY name LIMIT 3;",
        "INSERT INTO areatrigger_teleport (id) VALUES (2), (3)"
        f" ON DUPLICATE KEY UPDATE {DOUBLINGS}, target_position_y = target_position_x / 2;",
    ],
    ids=["update", "upsert"],
)
def test_each_assignment_is_computed_once_for_those_to_its_right(tmp_path, monkeypatch, statement):
    query = store.Store.query

    def short(self, sql, **options):
        assert len(sql) < 10 * len(statement)
        return query(self, sql, **options)

    monkeypatch.setattr(store.Store, "query", short)
    teleports = load_sql(tmp_path, BASE, statement).teleports
    assert [teleports[id].target.point[:2] for id in (2, 3)] == [
        (100 * 2**18, 100 * 2**17),
        (5 * 2**18, 5 * 2**17),
    ]


LONG = "SET @a = 'x';" + "SET @a = CONCAT(@a, @a);" * 16
COPIES = ", ".join(f"({id}, @a)" for id in range(10, 60))
CALLS = "DELIMITER //\n" + "".join(
    f"CREATE PROCEDURE p{n}() BEGIN {f'CALL p{n + 1}(); ' * 9 if n < 7 else ''}END//\n"
    for n in range(8)
)


@pytest.mark.parametrize(
    ("module", "limit", "value", "sql"),
    [
        (translate, "MAX_VALUE", 99_999, f"{LONG}{UPDATE}name = CONCAT(@a, @a);"),
        (store, "_MAX_SELECTED", 200_000, f"{LONG}{UPDATE}name = CONCAT(@a, id);"),
        (store, "_MAX_MEGABYTES", 1, f"{LONG}INSERT INTO areatrigger_tavern VALUES {COPIES};"),
        (session, "_MAX_NESTED", 100, f"{CALLS}DELIMITER ;\nCALL p0();"),
    ],
    ids=["a long variable", "in every row", "copies of it", "calls of calls"],
)
def test_what_multiplies_ends_at_a_limit(tmp_path, monkeypatch, module, limit, value, sql):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(InputError, match=f"the limit of {value:,}"):
        load_sql(tmp_path, BASE, sql)
