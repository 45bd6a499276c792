import tarfile

import pytest

import wowprobe
from tests.support.dbc import dbc_bytes, write_triggers
from tests.support.realm import ALL_BUILDS, join, player_of
from tests.support.shared import shared
from wowprobe.client.world.game_tables import game_tables
from wowprobe.dbc import GameData
from wowprobe.protocol.builds import VANILLA


def write_tables(folder, realm):
    pick = realm.build.pick
    name, rank, cooldown = pick((120, 129, 19), (127, 144, 23), (136, 153, 29))
    spells = [
        {0: id, name: "Fireball", rank: f"Rank {number}", cooldown: 8000}
        for id, number in [(133, 1), (10151, 11), (25306, 9), (30000, 12)]
    ]
    humans, others = {2: 1, 10: 3100}, {3: 254, 11: -42000}
    stormwind = {0: 72, 1: 1, **humans, **others, pick(19, 19, 23): "Stormwind"}
    write_triggers(folder, realm.triggers)
    (folder / "Spell.dbc").write_bytes(dbc_bytes(pick(173, 216, 234), spells))
    (folder / "Faction.dbc").write_bytes(dbc_bytes(pick(37, 53, 57), [stormwind]))
    (folder / "SkillLine.dbc").write_bytes(dbc_bytes(pick(22, 38, 56), [{0: 43, 3: "Swords"}]))


@ALL_BUILDS
async def test_the_game_data_names_spells_factions_and_skills(realm, tmp_path):
    write_tables(tmp_path, realm)
    async with join(realm, data=tmp_path) as bot:
        await bot.barrier()
        send, me = player_of(realm, bot).send, bot.me.guid
        send("SMSG_INITIAL_SPELLS", spells=[(133, 0), (10151, 0), (25306, 0)])
        send("SMSG_SPELL_GO", source=me, caster=me, spell=10151, hits=[], misses=[])
        send("SMSG_INITIALIZE_FACTIONS", factions=[(0, 0), (1, 5900)])
        await bot.barrier()
        first = realm.build.pick(718, 928, 636)
        bot.me.fields |= {first: 43, first + 1: 3 | 5 << 16}
        assert bot.spells.get("fireball") == wowprobe.Spell(10151, "Fireball", "Rank 11")
        assert ("Fireball" in bot.spells, "Frostbolt" in bot.spells) == (True, False)
        assert bot.spells.cooldown("Fireball") == pytest.approx(8, abs=0.5)
        assert bot.me.reputation == [
            wowprobe.Standing(1, 5900, False, 72, "Stormwind", 9000, "honored")
        ]
        assert bot.me.skills == {43: wowprobe.Skill(43, "Swords", 3, 5)}
        with pytest.raises(wowprobe.InputError, match="Did you mean 'fireball'"):
            await bot.spells.cast("Firebal")


def test_a_damaged_table_costs_only_its_names(tmp_path):
    write_triggers(tmp_path, [])
    (tmp_path / "Spell.dbc").write_bytes(dbc_bytes(3, [[1, 2, 3]]))
    data = GameData(tmp_path)
    assert game_tables(data, VANILLA).spell_name(1) is None


def test_real_tables_have_the_columns_that_we_read(tmp_path):
    with tarfile.open(shared("vmangos/dbc.tar.xz")) as archive:
        for member in archive:
            name = member.name.rpartition("/")[2]
            if name in ("AreaTrigger.dbc", "Faction.dbc", "SkillLine.dbc"):
                (tmp_path / name).write_bytes(archive.extractfile(member).read())
    data = GameData(tmp_path)
    lore = game_tables(data, VANILLA)
    assert (lore.skills[43], lore.factions[19].id, lore.factions[19].name) == (
        "Swords",
        72,
        "Stormwind",
    )


async def test_a_spell_is_not_called_unknown_just_because_its_name_cannot_be_looked_up(gm):
    with pytest.raises(wowprobe.InputError, match="no Spell.dbc"):
        assert "Fireball" not in gm.spells
