"""What a team may not stand on: barriers, and other teams' bases."""

from collections.abc import Iterable, Iterator
from math import dist

from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.ground import Zone
from kit.games.flames_of_war.troops import Stand
from kit.play.objections import Objection
from kit.table import paths
from kit.table.geometry import Oblong, rectangles_overlap
from kit.table.paths import Path


def barriers_under(battle: Battle, stand: Stand) -> list[Zone]:
    """The ground that a team's base overlaps and may not."""
    near = battle.footing(stand.team).barriers_near((stand.at,))
    return near and [zone for zone in near if zone.lies_under(battle.oblong(stand))]


def bases_under(battle: Battle, stand: Stand, others: Iterable[Stand]) -> list[Stand]:
    """The teams whose bases a team's base overlaps."""
    widest = battle.elbow_room
    near = [each for each in others if dist(each.at, stand.at) < widest and each.name != stand.name]
    return near and [each for each in near if rectangles_overlap(battle.oblong(stand), battle.oblong(each))]


def other_bases(battle: Battle, stand: Stand) -> list[Oblong]:
    return [battle.oblong(each) for each in battle.on_table() if each.name != stand.name]


def passed(stand: Stand, path: Path, others: Iterable[Stand], reach: float) -> list[Stand]:
    """The other teams that may be within reach of a path: those in an ellipse round its ends."""
    start, end, most = path[0], path[-1], paths.length(path) + 2 * reach
    return [each for each in others if dist(start, each.at) + dist(each.at, end) <= most and each.name != stand.name]


def barred(battle: Battle, stand: Stand, zone: Zone) -> Objection:
    if zone.uncharted:
        mend = "Stop at its edge and chart it, or go round"
        return Objection("Uncharted", f"{stand.name} can't enter {zone.name} (assumed). {mend}.", zone.shape)
    message = f"{stand.name} can't cross {zone.name}, which is Impassable to {stand.team.arm}{zone.note}."
    return Objection("Impassable", message, zone.shape)


def standing_objections(battle: Battle, stand: Stand, others: Iterable[Stand]) -> Iterator[Objection]:
    """Why a team may not end up where it is, among some others."""
    for zone in barriers_under(battle, stand):
        yield barred(battle, stand, zone)
    for other in bases_under(battle, stand, others):
        yield Objection("Bases", f"{stand.name} would stand on {other.name}.", battle.base(other))
