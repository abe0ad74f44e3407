"""How the troops look, and what their tips say."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.games.flames_of_war.battle.sight import shelter
from kit.games.flames_of_war.battle.state import Phase, State
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.forces.teams import Team, card_lines
from kit.games.flames_of_war.movement.command import stragglers
from kit.games.flames_of_war.movement.garrison import post_in_words
from kit.games.flames_of_war.rules.house_rules import HouseRules, inch
from kit.games.flames_of_war.rules.ratings import Arm
from kit.games.flames_of_war.terrain.fort import Level
from kit.play.names import listed
from kit.table.geometry.shapes import carried
from kit.table.table import Side
from kit.table.units import Unit

INKS = {Side.ATTACKER: "blue", Side.DEFENDER: "red"}
# The defender's bases are rimmed, so that greyscale tells them apart.
BASES = {
    side: Role(side, fill=INKS[side], line="ink", width=rim, layer=Layer.TOKENS)
    for side, rim in {Side.ATTACKER: 0.6, Side.DEFENDER: 1.8}.items()
}
INSIGNIA = Role(line="paper", layer=Layer.TOKENS)
FOXHOLE = Role("dug in", line="earth", width=2.5, layer=Layer.OVERLAY)
STUCK = Role("bogged or bailed out", fill="amber", line="ink", opacity=0.8, layer=Layer.OVERLAY)
LOAD = Role("carrying or towing", line="ink", width=2.2, layer=Layer.OVERLAY)
STRAGGLER = Role("out of command", line="violet", width=2, dashed=True, layer=Layer.OVERLAY)
ALOFT = Role("on the battlements", line="amber", width=2.2, layer=Layer.TOKENS)


# Strokes on a base that runs from -1 to 1 and faces along x.
_NOSE = [(0.2, -0.6), (0.75, 0), (0.2, 0.6)]
_INSIGNIA: dict[Arm, textures.Symbol] = {
    Arm.INFANTRY: [[(-0.8, -0.8), (0.8, 0.8)], [(-0.8, 0.8), (0.8, -0.8)]],
    Arm.CAVALRY: [[(-0.8, 0.8), (0.8, -0.8)]],
    Arm.MAN_PACKED: [[(-0.7, -0.5), (-0.1, 0), (-0.7, 0.5)], [(-0.1, 0), (0.8, 0)]],
    Arm.GUN: [[(-0.7, 0), (0.9, 0)], [(0, -0.6), (0, 0.6)]],
    Arm.VEHICLE: [_NOSE],
}
_TURRET: textures.Symbol = [
    [(-0.55, -0.5), (0.15, -0.5), (0.15, 0.5), (-0.55, 0.5), (-0.55, -0.5)],
    [(0.15, 0), (0.9, 0)],
]


def conditions(state: State, stand: Stand) -> list[str]:
    """Everything that holds for a team on the table."""
    if not stand.on_table:
        return [f"aboard {stand.aboard}"] if stand.fate is Fate.MOUNTED else []
    riders = [each.name for each in state.passengers(stand.name)] if stand.team.is_transport else []
    concealed, bulletproof = shelter(state, stand)
    holds = {
        "bogged down": stand.bogged,
        "bailed out": stand.bailed_out,
        "pinned down": state.command(stand.platoon).pinned,
        f"carrying {listed(riders)}": riders,
        "dug in": stand.dug_in,
        "Concealed": concealed,
        "in Bulletproof Cover": bulletproof,
        f"moved {state.show(stand.progress.distance)}": stand.moved,
        "fired": stand.progress.fired,
        "At the Double": stand.progress.doubled,
        stand.progress.spent: bool(stand.progress.spent),
    }
    return [words for words, held in holds.items() if held]


def _platoon_marks(state: State, together: bool) -> Iterator[Mark]:
    """Every team on the table, under its platoon's tag. If `together`, a drag takes the whole platoon."""
    for command in state.commands:
        if not (teams := state.members(command.name)):
            continue
        platoon, astray = command.platoon, stragglers(state, command.name)
        for stand in teams:
            held = conditions(state, stand) + (["out of command"] if stand in astray else [])
            card = _card(stand.team, state.rules, state.table.unit)
            tip = f"{stand.name}\n{stand.team.name}, {platoon.motivation} {platoon.skill}\n{card}\n{', '.join(held)}"
            moving = state.phase is Phase.MOVEMENT and stand.side is state.side and not stand.hindrance
            free = moving or bool(command.area)
            yield from _team_marks(stand, state.base(stand), tip.strip(), free, together and free, stand in astray)
            if stand.team.is_transport and state.passengers(stand.name):
                yield Mark(state.base(stand).buffer(state.inch / 6, join_style="mitre").exterior, LOAD)
        bases = tuple(state.base(stand) for stand in teams if stand not in astray)
        yield _tag(command.name + (" (pinned)" if command.pinned else ""), command.side, bases)


@lru_cache(maxsize=256)
def _card(team: Team, rules: HouseRules, unit: Unit) -> str:
    return "\n".join(card_lines(team, rules, lambda inches: unit.show(inches * inch(unit))))


@lru_cache(maxsize=512)
def _tag(text: str, side: Side, bases: tuple[Geometry, ...]) -> Mark:
    return Mark(shapely.GeometryCollection(bases), Role(layer=Layer.TOKENS, text=INKS[side], size=11.5), text)


@lru_cache(maxsize=1024)
def _team_marks(stand: Stand, base: Geometry, tip: str, movable: bool, grouped: bool, astray: bool) -> tuple[Mark, ...]:
    group = stand.platoon if grouped else ""
    token = Mark(base, BASES[stand.side], "", tip, key=stand.name, group=group, movable=movable, turnable=movable)
    halo = base.buffer(base.length / 14, quad_segs=3)
    rings = {FOXHOLE: stand.dug_in, STUCK: stand.stuck, STRAGGLER: astray}
    return (
        token,
        Mark(_insignia(stand, base), INSIGNIA),
        *(Mark(halo, role) for role, held in rings.items() if held),
    )


def _insignia(stand: Stand, base: Geometry) -> Geometry:
    front_left, back_left, back_right = shapely.points(base.exterior.coords[:3])
    depth, width = front_left.distance(back_left) / 2, back_left.distance(back_right) / 2
    strokes = _INSIGNIA[stand.team.arm] if stand.team.armour is None else _TURRET
    return shapely.MultiLineString(
        [[carried((x * depth, y * width), stand.at, stand.facing) for x, y in s] for s in strokes]
    )


def troop_marks(state: State, together: bool, top: Level) -> Iterable[Mark]:
    """Every team on the table. Where a fort's two levels overlap, the `top` one is drawn over the other."""

    if state.fort is None:
        return _platoon_marks(state, together)
    upper = shapely.union_all([state.base(stand) for stand in state.on_level(top)])
    layers: dict[bool, list[Mark]] = {False: [], True: []}
    above = False
    for mark in _platoon_marks(state, together):
        if mark.key:
            stand = state.stand(mark.key)
            above, tip = state.level(stand) is top, f"{mark.tip}\n{post_in_words(state, stand)}"
            marks = [replace(mark, tip=tip) if state.post(stand).inside else mark]
            if stand.name in state.aloft:
                marks.append(Mark(mark.shape.exterior, ALOFT))
        elif mark.role is INSIGNIA and not above and mark.shape.intersects(upper):
            marks = [replace(mark, shape=mark.shape - upper)]  # lines are drawn over all areas
        else:
            marks = [mark]
        layers[above] += marks
    return [*layers[False], *layers[True]]
