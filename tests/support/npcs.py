"""Sweeping NPCs of the sandbox, against tables that a test writes."""

import wowprobe
from wowprobe.position import Position

NPC, PLACE = 90010, Position(0, -8760.0, -137.0, 83.5)
PASS, SKIP = ("passed", None), ("skipped", "cannot-try")


def creature(flags_column, flags, columns, values):
    return f"""
    CREATE TABLE creature_template (entry INT, name TEXT, faction INT, script_name TEXT,
        ai_name TEXT, {flags_column} INT, {columns});
    INSERT INTO creature_template VALUES ({NPC}, 'Old Flint', 35, '', '', {flags}, {values});
    CREATE TABLE creature (guid INT, id INT, map INT,
        position_x FLOAT, position_y FLOAT, position_z FLOAT);
    INSERT INTO creature VALUES (1, {NPC}, 0, {PLACE.x}, {PLACE.y}, {PLACE.z});
    """


async def sweep(kind, realm, folder, sql, **options):
    (tables := folder / "world.sql").write_text(sql)
    login = (realm.address, "gm1", realm.password)
    return await wowprobe.sweep(kind, *login, build=realm.build.number, tables=tables, **options)


def verdicts(report):
    return [(result.status, result.cause) for result in report.results]
