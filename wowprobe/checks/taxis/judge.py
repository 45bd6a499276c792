"""What a flight master did, against its rows."""

from wowprobe.checks.npcs import RELOAD, Fault, is_discount
from wowprobe.checks.visits import Factions
from wowprobe.client.world.npcs.taxis import TOO_FAR, FlightMap
from wowprobe.client.world.objects.kinds import Creature
from wowprobe.errors import ActionError, RefusedError
from wowprobe.linting.content.network import NEAR, Master, Network, Route
from wowprobe.position import Position
from wowprobe.sweeping.worker import cannot

_SAME_PATHS = "Give the server the TaxiPath.dbc of --data, and restart it."


def map_fault(master: Master, shown: FlightMap, network: Network) -> Fault | None:
    node, opened = master.node, network.name(shown.node)
    if node is None:
        return _no_node(master, f"Its map opens at {opened}.")
    if shown.node != node.id:
        text = f"Its map opens at {opened}, but it stands at {node}."
        other = network.nodes.get(shown.node)
        is_beside = other is not None and other.position.distance_to(node.position) <= NEAR
        if node.id not in shown.known and (is_beside or master.is_coded):
            raise cannot(f"{text} The server leaves that out, as it does a node for spells only.")
        return Fault("wrong-node", f"{text} {RELOAD}", node.origin)
    if not master.routes:
        text = f"No path leads from {node} to a node with a mount for its side."
        return Fault("no-paths", f"{text} Add one, or clear the flag.", node.origin)
    return None


def shut(master: Master, creature: Creature, error: ActionError, factions: Factions) -> Fault:
    """It shows no map. That is a fault only if nothing else can explain it."""
    npc, faction = master.npc, creature.faction
    if "flight master" not in creature.roles:
        text = "It lacks the flight master flag that its row gives it."
        if npc.may_lose_flags:
            raise cannot(f"{text} A script may have cleared that.")
        return Fault("no-flag", f"{text} {RELOAD}", npc.origin)
    if master.node is None:
        return _no_node(master, "It shows no map.")
    if not factions.knows(faction):
        raise cannot(f"{error} Give --data a folder with FactionTemplate.dbc, to know its side.")
    if factions.is_enemy_of_all(faction):
        raise cannot(f"Its faction template, {faction}, is an enemy of all players.")
    why = f"It may be hostile (faction template {faction}), or the server lacks {master.node}."
    return Fault("no-map", f"{error} {why}", npc.origin)


def _no_node(master: Master, happened: str) -> Fault:
    side = f"the {master.team.title()}" if master.team else "either side"
    text = f"{happened} No node with a mount for {side} is within {NEAR:.0f} yd of it."
    if master.is_coded:
        raise cannot(f"{text} Its script may start its flights.")
    return Fault("no-node", f"{text} Move its spawn, or add a node.", master.npc.origin)


def refusal(route: Route, error: ActionError, stood: Position) -> Fault:
    start, text = route.start, f"{error} It should fly to {route.end}, by path {route.path.id}."
    if isinstance(error, RefusedError) and error.code == TOO_FAR:
        why = f"It stands {stood.distance_to(start.position):.0f} yd from {start}."
        return Fault("too-far", f"{text} {why} Move its spawn or the node.", start.origin)
    if not route.has_mount:
        why = f"The mount of {start} is creature {start.mount(route.team)}, which does not exist."
        return Fault("no-mount", f"{text} {why}", start.origin)
    if isinstance(error, RefusedError):
        why = f"The server may lack that path, or a mount at {start} that has a model."
        return Fault("refused", f"{text} {why}", start.origin)
    return Fault("no-answer", f"{text} {_SAME_PATHS}", route.path.origin)


def fare_fault(route: Route, paid: int) -> Fault | None:
    path = route.path
    if paid == path.fare:
        return None
    text = f"The flight to {route.end} took {paid} copper, but path {path.id} costs {path.fare}."
    return Fault("wrong-fare", f"{text} {_SAME_PATHS}", path.origin)


def is_discounted(route: Route, paid: int) -> bool:
    return is_discount([(paid, route.path.fare)])


def landing_fault(route: Route, landed: Position | None) -> Fault | None:
    end, flight = route.end, f"The flight by path {route.path.id}"
    if landed is None:
        text = f"{flight} to {end} does not end: the server keeps the bot on the taxi."
        return Fault("never-lands", f"{text} See its rows of TaxiPathNode.dbc.", route.path.origin)
    if landed.distance_to(end.position) <= NEAR:
        return None
    text = f"{flight} ends at {landed}, but {end} is at {end.position}."
    why = "The node has moved, or the path's rows of TaxiPathNode.dbc lead elsewhere."
    return Fault("wrong-landing", f"{text} {why}", end.origin)
