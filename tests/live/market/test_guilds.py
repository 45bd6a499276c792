"""Guilds, their charters and their banks. Charters need `MinPetitionSigns = 1`."""

import pytest

import wowprobe
from tests.support.live import BRIEF, BUILD, new_name
from tests.support.market import CLOTH, VAULT
from wowprobe import ActionError, GuildChanged, RefusedError, Stack

pytestmark = BRIEF


@pytest.fixture
async def guild(ann, bob):
    """Its name. Ann leads it, and Bob is not in it."""
    await ann.gm.create_guild(name := f"The {new_name()}")
    return name


async def test_a_member_is_invited_promoted_and_kicked(ann, bob, guild):
    name = bob.me.name
    async with bob.expect(wowprobe.GuildInvited) as invited:
        await ann.guild.invite(name)
    assert invited.value == wowprobe.GuildInvited(ann.me.name, guild)
    await bob.guild.decline()
    await ann.guild.invite(name)
    await bob.guild.accept()
    assert (bob.guild.id, bob.guild.rank) == (ann.guild.id, 4)
    with pytest.raises(RefusedError, match="rank does not allow"):
        await bob.guild.set_motd("Mine")
    await ann.guild.promote(name)
    await ann.guild.set_rights(3, ["listen", "speak", "set motd"])
    async with ann.expect(GuildChanged, where=lambda news: news.what == "motd") as news:
        await bob.guild.set_motd("Mine")
    await ann.guild.set_note(name, "New")
    await ann.guild.set_note(name, "Watch", officer=True)
    assert await ann.guild.add_rank("Pet") == 5
    roster = await ann.guild.roster()
    assert (roster.name, roster.motd, news.value.text) == (guild, "Mine", "Mine")
    assert (roster.members[name].rank, roster.members[name].note) == (3, "New")
    assert (roster.ranks[3].rights, roster.ranks[5].name) == (
        {"listen", "speak", "set motd"},
        "Pet",
    )
    assert roster.members[name].officer_note == "Watch"
    async with ann.expect(wowprobe.Heard, where=lambda line: line.text == "Hello"):
        await bob.guild.say("Hello")
    await ann.guild.demote(name)
    async with ann.expect(GuildChanged, where=lambda news: news.what == "kicked") as news:
        await ann.guild.kick(name)
    await bob.barrier()
    assert (news.value, bob.guild.id) == (GuildChanged("kicked", name, ann.me.name), None)


async def test_a_leader_leaves_only_after_handing_over(ann, bob, guild):
    with pytest.raises(RefusedError, match="no such player"):
        await ann.guild.invite("Nobodyatall")
    await ann.guild.invite(bob.me.name)
    await bob.guild.accept()
    with pytest.raises(RefusedError, match="the bot leads it"):
        await ann.guild.leave()
    await ann.guild.make_leader(bob.me.name)
    await ann.guild.leave()
    await bob.guild.disband()
    assert (ann.guild.id, bob.guild.id) == (None, None)


async def test_a_charter_founds_a_guild(ann, bob, clerk):
    name = f"The {new_name()}"
    with pytest.raises(RefusedError, match="not enough money"):
        await ann.guild.buy_charter(clerk, name)
    await ann.gm.set_money(1000)
    await ann.guild.buy_charter(clerk, name)
    with pytest.raises(RefusedError, match="more signatures"):
        await ann.guild.turn_in_charter()
    async with bob.expect(wowprobe.CharterOffered):
        await ann.guild.offer_charter(bob.me.guid)
    await bob.guild.sign_charter()
    assert await ann.guild.signatures() == (bob.me.guid,)
    await ann.guild.turn_in_charter()
    roster = await bob.guild.roster()
    await ann.guild.disband()
    assert (roster.name, set(roster.members)) == (name, {ann.me.name, bob.me.name})


@pytest.mark.skipif(not BUILD.expansion, reason="5875 has no guild banks")
async def test_a_guild_s_bank_keeps_money_and_items(ann, bob, guild):
    vault, bank = await ann.gm.spawn_object(VAULT), ann.guild_bank
    await ann.gm.set_money(1_000_500)
    await ann.gm.add_item(CLOTH, 6)
    assert await bank.buy_tab(vault) == 1_000_000
    await bank.deposit_money(vault, 500)
    await bank.withdraw_money(vault, 200)
    await bank.deposit(vault, CLOTH)
    seen = await bank.look(vault)
    assert (seen.money, seen.tabs, seen.items) == (300, 1, (Stack(CLOTH, 6),))
    await ann.guild.invite(bob.me.name)
    await bob.guild.accept()
    with pytest.raises(ActionError):
        await bob.guild_bank.withdraw_money(vault, 1)
    await bank.withdraw(vault, CLOTH)
    assert (ann.inventory.count(CLOTH), (await bank.look(vault)).items) == (6, ())
