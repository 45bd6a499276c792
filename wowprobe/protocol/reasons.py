"""Why a server turns an action down, in a player's words."""

from collections.abc import Mapping
from typing import NamedTuple

from wowprobe.protocol.builds import Build

_Codes = int | tuple[int | None, int | None, int | None]


class Reason(NamedTuple):
    text: str
    code: int | None = None
    """The server's own number for it."""


class Reasons:
    """Each row is a code, or one for each build, and its text."""

    def __init__(self, *rows: tuple[_Codes, str]) -> None:
        self._rows = rows

    def table(self, b: Build) -> Mapping[int | None, str]:
        return {c if isinstance(c, int) else b.pick(*c): text for c, text in self._rows}

    def text(self, b: Build, code: int) -> str:
        return self.table(b).get(code) or f"the server's reason {code}"

    def of(self, b: Build, code: int) -> Reason:
        return Reason(self.text(b, code), code)

    def known(self, b: Build, code: int) -> Reason | None:
        """For a message that also has codes which are no refusal."""
        return self.of(b, code) if code in self.table(b) else None

    def code(self, b: Build, text: str) -> int | None:
        return next(code for code, known in self.table(b).items() if known == text)


CAST = Reasons(
    ((0, 0, 1), "the bot is in combat"),
    ((1, 1, 2), "health is already full"),
    ((None, 2, 3), "mana is already full"),
    ((2, 3, 4), "power is already full"),
    ((4, 5, 6), "the bot already has a charmed creature"),
    ((5, 6, 7), "the bot already has a summoned creature"),
    ((6, 7, 8), "it is already open"),
    ((7, 8, 9), "a stronger spell is already active"),
    ((9, 10, 11), "there is no target"),
    ((10, 11, 12), "invalid target"),
    ((14, 16, 18), "the target is tapped by another player"),
    ((18, 20, 22), "the bot is not in the state that it needs"),
    ((19, 21, 23), "the bot is dead"),
    ((20, 22, 24), "the bot is charmed"),
    ((21, 23, 25), "the chest is in use"),
    ((22, 24, 26), "the bot is confused"),
    ((23, 25, 27), "the server withholds the reason"),
    ((24, 26, 28), "it needs a certain item equipped"),
    ((25, 27, 29), "it needs a certain kind of item equipped"),
    ((26, 28, 30), "it needs another weapon in the main hand"),
    ((27, 29, 31), "it needs another item in the off hand"),
    ((28, 30, 32), "the server met an error"),
    ((29, 31, 33), "it fizzled"),
    ((30, 32, 34), "the bot is fleeing"),
    ((32, 34, 36), "the target's level is too high"),
    ((34, 36, 38), "the target is immune"),
    ((None, None, 39), "this is the wrong area"),
    ((35, 37, 40), "interrupted"),
    ((36, 38, 41), "interrupted by combat"),
    ((38, 40, 43), "the item is gone"),
    ((39, 41, 44), "the item was not found"),
    ((40, 42, 45), "the item is not ready yet"),
    ((41, 43, 46), "the bot's level is too low"),
    ((42, 44, 47), "the target is not in line of sight"),
    ((43, 45, 48), "the target's level is too low"),
    ((44, 46, 49), "the bot's skill is too low for the target"),
    ((45, 47, 50), "the main hand is empty"),
    ((46, 48, 51), "the bot is moving"),
    ((47, 49, 52), "it needs ammunition"),
    ((50, 52, 56), "there is no path to the target"),
    ((51, 53, 57), "the bot is not behind the target"),
    ((53, 56, 60), "it cannot be used here"),
    ((54, 57, 61), "the bot is not in front of the target"),
    ((55, 58, 62), "the bot is not in control of itself"),
    ((56, 59, 63), "the spell is not known"),
    ((57, 60, 64), "the bot is mounted"),
    ((58, 61, 65), "the bot is in flight"),
    ((60, 63, 67), "not ready yet"),
    ((61, 64, 68), "the bot is shapeshifted"),
    ((62, 65, 69), "the bot is not standing"),
    ((66, 69, 73), "the bot is a ghost"),
    ((67, 70, 75), "out of ammunition"),
    ((68, 71, 76), "no charges remain"),
    ((70, 73, 78), "it needs combo points"),
    ((71, 74, 79), "duels are not allowed here"),
    ((75, 78, 83), "no mounts are allowed here"),
    ((76, 79, 84), "the bot has no pet"),
    ((77, 80, 85), "not enough mana, rage or energy"),
    ((78, 81, 86), "there is nothing to dispel"),
    ((80, 83, 88), "it works only above water"),
    ((82, 85, 90), "it works only indoors"),
    ((85, 88, 93), "it works only outdoors"),
    ((86, 89, 94), "it needs another form or stance"),
    ((87, 90, 95), "it needs stealth"),
    ((89, 92, 97), "out of range"),
    ((90, 93, 98), "the bot is pacified"),
    ((92, 95, 100), "a reagent is missing"),
    ((93, 96, 101), "it needs another area"),
    ((94, 97, 102), "it needs a certain object nearby"),
    ((95, 98, 103), "the bot is rooted"),
    ((96, 99, 104), "the bot is silenced"),
    ((97, 100, 105), "another cast is in progress"),
    ((98, 101, 106), "the spell is already known"),
    ((99, 102, 107), "the spell is not available"),
    ((100, 103, 108), "the bot is stunned"),
    ((101, 104, 109), "the target is dead"),
    ((102, 105, 110), "the target is in combat"),
    ((103, 106, 111), "the target is not in the state that it needs"),
    ((104, 107, 112), "the target is in a duel"),
    ((105, 108, 113), "the target is hostile"),
    ((107, 110, 115), "the target is friendly"),
    ((109, 112, 117), "the target is a player"),
    ((110, 114, 119), "the target is alive"),
    ((111, 115, 120), "the target is not in the party"),
    ((112, 116, 121), "the target has not been looted"),
    ((113, 117, 122), "the target is not a player"),
    ((118, 122, 128), "too close"),
    ((119, 123, 129), "the bot has too many of that item"),
    ((120, 125, 131), "a tool or totem is missing"),
    ((122, 127, 132), "the attempt failed"),
    ((123, 128, 133), "the target is not behind the bot"),
    ((124, 129, 134), "the target is not in front of the bot"),
    ((129, 134, 139), "the target is not in the group"),
    ((135, 140, 142), "it works only in a battleground"),
    ((141, 146, 147), "an effect on the bot prevents it"),
    ((143, 148, 149), "the bot's reputation is too low"),
    ((144, 149, 150), "the bot's skill is too low"),
)

INVENTORY = Reasons(
    (1, "the bot's level is too low"),
    (2, "the bot's skill is too low"),
    (3, "it does not go in that slot"),
    (4, "the bag is full"),
    (53, "the bag is full"),
    (56, "the bag is full"),
    (62, "the bag is full"),
    (5, "a bag with items cannot go in another bag"),
    (7, "only ammunition goes there"),
    (8, "the bot lacks the proficiency"),
    (9, "no equipment slot takes it"),
    (12, "no equipment slot takes it"),
    (18, "no equipment slot takes it"),
    (10, "the bot can never use it"),
    (11, "the bot can never use it"),
    (13, "a two-handed weapon is in the way"),
    (14, "the bot cannot dual wield"),
    (15, "it does not go in that bag"),
    (16, "it does not go in that bag"),
    (17, "the bot cannot carry more of it"),
    (19, "it does not stack"),
    (55, "it does not stack"),
    (20, "it cannot be equipped"),
    (21, "the items cannot be swapped"),
    (22, "the slot is empty"),
    (23, "the item was not found"),
    (54, "the item was not found"),
    (24, "it cannot be dropped"),
    (25, "out of range"),
    (26, "the stack is not that large"),
    (27, "the stack cannot be split"),
    (28, "a reagent is missing"),
    (29, "not enough money"),
    (30, "that is not a bag"),
    (31, "the bag is not empty"),
    (32, "the bot does not own it"),
    (34, "that slot of the bank has not been bought"),
    (35, "the banker is out of range"),
    (36, "it is locked"),
    (37, "the bot is stunned"),
    (38, "the bot is dead"),
    (39, "that cannot be done right now"),
    (49, "it has been looted already"),
    (50, "the inventory is full"),
    (51, "the bank is full"),
    (52, "it is sold out"),
    (57, "it is sold out"),
    (58, "the object is busy"),
    (60, "the bot is in combat"),
    (61, "the bot is disarmed"),
    (63, "the bot's rank is too low"),
    (64, "the bot's reputation is too low"),
    (66, "it cannot be looted now"),
    (67, "only one of it can be equipped"),
    (68, "the items that it costs are missing"),
    (69, "not enough honor points"),
    (70, "not enough arena points"),
    (72, "it is bound, and cannot be mailed"),
    (77, "the bot has too much money"),
    (79, "it cannot be traded"),
)

BUY = Reasons(
    (0, "the vendor does not have it"),
    (1, "it is sold out"),
    (7, "it is sold out"),
    (2, "not enough money"),
    (4, "the vendor dislikes the bot"),
    (5, "out of range"),
    (8, "the bot cannot carry more of it"),
    (11, "the bot's rank is too low"),
    (12, "the bot's reputation is too low"),
)

SELL = Reasons(
    (1, "the item was not found"),
    (2, "the vendor does not want it"),
    (3, "the vendor is out of range, or is no vendor"),
    (4, "the bot does not own it"),
    (6, "the bag is not empty"),
)

TRAIN = Reasons(
    (0, "it is not available"),
    (1, "not enough money"),
    (2, "the bot does not meet its requirements"),
)

LOOT = Reasons(
    (0, "the bot has no right to this loot"),
    (4, "out of range"),
    (5, "the bot is facing away"),
    (6, "someone else is looting it"),
    (8, "the bot is not standing"),
    (9, "the bot is stunned"),
    (10, "the bot is dead"),
    (12, "the player's inventory is full"),
    (13, "the player cannot carry more of it"),
    (14, "the player cannot be given it"),
    (15, "its pockets are already picked"),
    (16, "the bot is shapeshifted"),
)

QUEST = Reasons(
    (0, "the bot does not meet its requirements"),
    (2, "the bot does not meet its requirements"),
    (1, "the bot's level is too low"),
    (4, "the inventory is full"),
    (6, "it is not for the bot's race"),
    (7, "it has been done already"),
    (12, "the bot has a timed quest already"),
    (13, "it is in the log already"),
    (18, "it is in the log already"),
    (16, "it needs an expansion"),
    (17, "the bot has its unique item already"),
    ((20, 21, 21), "items are missing"),
    ((22, 23, 23), "not enough money"),
    (26, "no more daily quests can be done today"),
    (29, "it has been done today already"),
)

GROUP = Reasons(
    (1, "no such player is online"),
    (2, "the player is not in the group"),
    ((None, 3, 3), "the player is not in this instance"),
    ((3, 4, 4), "the group is full"),
    ((4, 5, 5), "the player is already in a group"),
    ((5, 6, 6), "the bot is not in a group"),
    ((6, 7, 7), "the bot is not the leader"),
    ((7, 8, 8), "the player is of the other faction"),
    ((8, 9, 9), "the player ignores the bot"),
    ((None, 13, 13), "a trial account cannot invite"),
    ((None, None, 25), "a member's level is too low for a raid"),
)

CHANNEL = Reasons(
    (4, "the password is wrong"),
    (5, "the bot is not in the channel"),
    (17, "the bot is muted there"),
    (19, "the bot is banned from it"),
    (23, "the bot is in it already"),
    (26, "it belongs to the other faction"),
    (27, "the name is not valid"),
    (31, "the bot has sent too much"),
    (32, "it belongs to another area"),
)

CONTACT = Reasons(
    (0, "the server's database failed"),
    (1, "the list is full"),
    (11, "the list is full"),
    (4, "there is no such player"),
    (13, "there is no such player"),
    (8, "the player is on the list already"),
    (14, "the player is on the list already"),
    (9, "that is the bot itself"),
    (12, "that is the bot itself"),
    (10, "the player is of the other faction"),
    (17, "the name is ambiguous"),
)

RESET = Reasons(
    (0, "players are still inside"),
    (1, "a member of the group is offline"),
    (2, "a member of the group is on the way in"),
)

SHARE = Reasons(
    (1, "does not meet its requirements"),
    ((4, 4, None), "is out of range"),
    ((5, 5, 4), "is busy with another offer"),
    ((6, 6, 5), "has a full log"),
    ((7, 7, 6), "has it already"),
    ((8, 8, 7), "has completed it"),
    ((None, None, 8), "cannot share it today"),
    ((None, None, 10), "is not in a group"),
    ((None, None, 11), "cannot have it today"),
)
"""Each follows a player's name."""

TRADE = Reasons(
    (0, "the player is busy"),
    (5, "the player is busy"),
    (3, "it was cancelled"),
    (6, "the player was not found"),
    (9, "the server turned it down"),
    (10, "out of range"),
    (11, "the player is of the other faction"),
    (12, "the server closed the window"),
    (14, "the player ignores the bot"),
    (15, "the bot is stunned"),
    (16, "the player is stunned"),
    (17, "the bot is dead"),
    (18, "the player is dead"),
    (19, "the bot is logging out"),
    (20, "the player is logging out"),
    (21, "a trial account cannot trade"),
    (22, "only conjured items can go to another realm"),
    (23, "it is bound, and the player did not help to loot it"),
)

MAIL = Reasons(
    (2, "that is the bot itself"),
    (3, "not enough money"),
    (4, "there is no such player"),
    (5, "the player is of the other faction"),
    (6, "the server withholds the reason"),
    (14, "a trial account cannot use the mail"),
    (15, "the player's mailbox is full"),
    (16, "a wrapped item cannot be sent cash on delivery"),
    (17, "the account may not use the mail"),
    (18, "too many items are attached"),
    (19, "an item cannot be attached"),
    (21, "the item has expired"),
)

BANK_SLOT = Reasons(
    (0, "all have been bought"),
    (1, "not enough money"),
    (2, "the banker is out of range, or is no banker"),
)

AUCTION = Reasons(
    (1, "the item cannot be auctioned"),
    (2, "the server withholds the reason"),
    (3, "not enough money"),
    (4, "it was not found"),
    (5, "the bid is too low"),
    (7, "the bid is too low"),
    (10, "it is the account's own, or is over"),
    (13, "the account may not use the auction house"),
)

GUILD = Reasons(
    (1, "the server met an error"),
    (2, "the bot is in a guild already"),
    (3, "the player is in a guild already"),
    (4, "the bot has an invitation already"),
    (5, "the player has an invitation already"),
    (6, "the name is not valid"),
    (7, "the name is taken"),
    (8, "the bot's rank does not allow it"),
    (9, "the bot is not in a guild"),
    (10, "the player is not in the guild"),
    (11, "no such player is online"),
    (12, "the player is of the other faction"),
    (13, "the player's rank is too high"),
    (14, "the player's rank is too low"),
    (17, "the ranks are locked"),
    (18, "the rank is in use"),
    (19, "the player ignores the bot"),
    ((None, 24, 25), "the bot may withdraw no more today"),
    ((None, 25, 26), "the guild has not enough money"),
    ((None, 27, 28), "the guild's bank is full"),
    ((None, 28, 29), "the item was not found"),
)

CHARTER = Reasons(
    (1, "the account has signed it already"),
    (2, "the bot is in a guild already"),
    (3, "it is the bot's own"),
    (4, "it needs more signatures"),
)

BATTLEGROUND = Reasons(
    (0, "the group is not eligible"),
    (-1, "the bot is not eligible, or is in that queue already"),
    (-2, "the bot, or a member of its group, is a deserter"),
    (-4, "the bot is in too many queues"),
    (-5, "the bot is in a queue for a rated match"),
    (-6, "the bot is in a queue for a rated match"),
    (-8, "the bot is in a battleground"),
    (-10, "the members are not of one level bracket"),
    (-11, "a member could not join"),
    (-12, "a member could not join"),
    (-13, "the bot is using the dungeon finder"),
    (-14, "the bot is in the queue for a random battleground"),
    (-15, "the bot is in another queue"),
)
