"""How a battle's terrain and troops look."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.scene import Layer, Mark, Role
from kit.draw.terrain import LOOKS, Look, hatched, pen_for, piece_marks, strewn
from kit.games.flames_of_war.battle import Battle
from kit.games.flames_of_war.command_distance import stragglers
from kit.games.flames_of_war.core_rules import TERRAIN, key_for
from kit.games.flames_of_war.fortress import FORT, built, fort_marks
from kit.games.flames_of_war.hazards import HAZARDS, Finding, effect_in_words, lie_in_words
from kit.games.flames_of_war.ratings import Arm, Side
from kit.games.flames_of_war.status import conditions
from kit.games.flames_of_war.troops import Stand
from kit.table.geometry import carried
from kit.table.table import Piece

INKS = {Side.ATTACKER: "blue", Side.DEFENDER: "red"}

FOUND_LOOKS = {
    Finding.FLOODING: Look("water", "", strewn(textures.WAVE, textures.ROCK, size=0.3, spacing=1.2)),
    Finding.ROCKY_AND_RUTTED: Look("sand", "", strewn(textures.ROCK, textures.DASH, size=0.3, spacing=1.1)),
    Finding.MINEFIELD: Look("stone", "alert", strewn(textures.HULK, textures.MINE, size=0.45, spacing=1.5)),
    Finding.BATTLE_WRECKAGE: Look("stone", "slate", strewn(textures.HULK, size=0.45, spacing=1.4)),
    Finding.SCATTERED_WRECKAGE: Look("table", "slate", strewn(textures.HULK, size=0.45, spacing=2.4)),
    Finding.SALT_MARSH: Look("salt", "deep", strewn(textures.TUFT)),
    Finding.ROCKY_GROUND: Look("stone", "slate", strewn(textures.ROCK, spacing=1.3)),
    Finding.SOFT_SAND: replace(LOOKS["soft sand"], dashed=False),
    Finding.FLAT_DESERT: Look("salt", "pencil"),
    Finding.DESTROYED: Look("stone", "slate", hatched(45)),
    Finding.SALT_WATER: Look("salt", "deep", LOOKS["oasis"].texture),
}

UNCHARTED = Role("uncharted", fill="paper", line="ink", width=1.2, layer=Layer.OVERLAY, size=12, inline=True)
INSIGNIA = Role(line="paper", layer=Layer.TOKENS)
FOXHOLE = Role("dug in", line="earth", width=2.5, layer=Layer.OVERLAY)
STUCK = Role("bogged or bailed out", fill="amber", line="ink", opacity=0.8, layer=Layer.OVERLAY)
STRAGGLER = Role("out of command", line="violet", width=2, dashed=True, layer=Layer.OVERLAY)
NIGHT = Role("night", fill="night", opacity=0.3, layer=Layer.GROUND)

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


def terrain_marks(battle: Battle, movable: bool = False) -> Iterator[Mark]:
    """Every piece, drawn as what it has turned out to be, and the night over them."""
    pen, findings = pen_for(battle.table), dict(battle.findings)
    for piece in battle.table:
        if piece.kind == FORT:
            yield from fort_marks(built(piece, battle.table.unit), pen, movable=movable, door="open")
            continue
        finding = findings.get(piece.name)
        label = f"{piece.name}: {finding.replace(' and wreckage', '')}" if finding else None
        look = FOUND_LOOKS.get(finding) if finding else None
        yield from piece_marks(piece, pen, look, label, _terrain_tip(battle, piece, finding), movable)
        if piece.kind in HAZARDS and not finding:
            yield _uncharted_marker(piece, pen)
    if battle.night:
        yield _darkness(battle.table.shape)


def _terrain_tip(battle: Battle, piece: Piece, finding: Finding | None) -> str:
    if finding:
        return f"{piece.name}\n{piece.kind}: {finding}\n{effect_in_words(finding)}"
    if piece.kind in HAZARDS:
        return f"{piece.name}\n{piece.kind}, uncharted\n{battle.rules.die(key_for('faces', piece.kind)).legend}"
    if piece.kind not in TERRAIN:
        return ""
    key = key_for("terrain", piece.kind)
    return f"{piece.name}\n{piece.kind}\n{'; '.join(lie_in_words(getattr(battle.rules, key)))}{battle.rules.note(key)}"


@lru_cache(maxsize=64)
def _uncharted_marker(piece: Piece, pen: float) -> Mark:
    centre = piece.shape.centroid
    return Mark(
        (centre if piece.shape.contains(centre) else piece.shape.point_on_surface()).buffer(0.8 * pen, quad_segs=5),
        UNCHARTED,
        "?",
    )


@lru_cache(maxsize=4)
def _darkness(table: Geometry) -> Mark:
    return Mark(table, NIGHT)


@cache
def _roles(side: Side) -> tuple[Role, Role]:
    """A side's bases and its platoons' tags. The defender's bases are rimmed, so that greyscale tells them apart."""
    rim = 0.6 if side is Side.ATTACKER else 1.8
    base = Role(side, fill=INKS[side], line="ink", width=rim, layer=Layer.TOKENS)
    return base, Role(layer=Layer.TOKENS, text=INKS[side], size=11.5)


def troop_marks(battle: Battle, movable: Callable[[Stand], bool], together: bool = True) -> Iterator[Mark]:
    """Every team on the table, under its platoon's tag. If `together`, a drag takes the whole platoon."""
    for command in battle.commands:
        if not (teams := battle.members(command.name)):
            continue
        platoon, astray = command.platoon, stragglers(battle, command.name)
        for stand in teams:
            held = conditions(battle, stand) + ["out of command"] * (stand in astray)
            tip = f"{stand.name}\n{stand.team.name}, {platoon.motivation} {platoon.skill}\n{', '.join(held)}"
            free = movable(stand)
            yield from _team_marks(stand, battle.base(stand), tip.strip(), free, together and free, stand in astray)
        bases = tuple(battle.base(stand) for stand in teams if stand not in astray)
        yield _tag(command.name + " (pinned)" * command.pinned, command.side, bases)


@lru_cache(maxsize=512)
def _tag(text: str, side: Side, bases: tuple[Geometry, ...]) -> Mark:
    return Mark(shapely.multipoints(shapely.get_coordinates(bases)), _roles(side)[1], text)


@lru_cache(maxsize=1024)
def _team_marks(stand: Stand, base: Geometry, tip: str, movable: bool, grouped: bool, astray: bool) -> tuple[Mark, ...]:
    group = stand.platoon if grouped else ""
    token = Mark(base, _roles(stand.side)[0], "", tip, key=stand.name, group=group, movable=movable, turnable=movable)
    halo = base.buffer(base.length / 14, quad_segs=3)
    rings = {FOXHOLE: stand.dug_in, STUCK: stand.bogged or stand.bailed_out, STRAGGLER: astray}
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
