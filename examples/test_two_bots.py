"""Two bots that see each other, talk and team up."""

import wowprobe


async def test_two_bots_talk_and_form_a_party(bots):
    ann, bob = await bots(2)
    seen = await bob.objects.find("player", name=ann.me.name)
    assert seen.level == 1

    async with bob.expect(wowprobe.Heard, where=lambda line: line.kind == "say") as heard:
        await ann.say("Care to join me?")
    assert (heard.value.sender, heard.value.text) == (ann.me.name, "Care to join me?")
    async with ann.expect(wowprobe.Heard, where=lambda line: line.kind == "whisper"):
        await bob.chat.whisper(ann.me.name, "Gladly.")

    async with bob.expect(wowprobe.Invited):
        await ann.group.invite(bob.me.name)
    await bob.group.accept()
    assert [member.name for member in ann.group.members] == [ann.me.name, bob.me.name]
