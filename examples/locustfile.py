"""Set WOWPROBE_ACCOUNT and WOWPROBE_PASSWORD, then: locust -f locustfile.py -H 127.0.0.1:3724"""

from wowprobe import Bot
from wowprobe.daemon.locust import BotUser


class Stroller(BotUser):
    async def scenario(self, bot: Bot) -> None:
        x, y, z = bot.position.point
        await bot.say("Good morning")
        while True:
            await bot.walk_to(x - 15, y, z)
            await bot.walk_to(x, y, z)
