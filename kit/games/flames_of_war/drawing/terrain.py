"""How the terrain of a battle or a design looks."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely
from shapely import Geometry

from kit.draw import textures
from kit.draw.marks import Layer, Mark, Role
from kit.draw.terrain import LOOKS, Look, hatched, look_of, pen_for, piece_key, piece_marks, strewn
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.rules.hazards import HAZARDS, Finding, effect_in_words
from kit.games.flames_of_war.rules.house_rules import HouseRules, key_for
from kit.games.flames_of_war.rules.kinds import TerrainKind
from kit.games.flames_of_war.terrain.fort import FORT, Door, FortPlan, built
from kit.games.flames_of_war.terrain.kinds import kind_note, terrain_kinds
from kit.table.table import Kind, Piece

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
NIGHT = Role("night", fill="night", opacity=0.3, layer=Layer.GROUND)

FLOOR = Role(fill="salt", line="slate", size=10.5)
WALLS = Role("fort", fill="stone", line="ink")
TOWERS = Role(fill="stone", line="ink", width=1.8)
RUIN = Role("ruined wall", fill="sand", line="slate", dashed=True)
RUBBLE = Role(line="slate", width=0.9)
LEAVES = Role("door", line="earth", width=3)
PORTS = {"gun port": Role("gun port", fill="ink"), "rifle port": Role("rifle port", fill="deep")}
UNSEEN = Role(layer=Layer.TOKENS)


def terrain_marks(state: State, movable: bool = False) -> Iterator[Mark]:
    """Every piece, drawn as what it has turned out to be, and the night over them."""
    pen, findings = pen_for(state.table), dict(state.findings)
    kinds = terrain_kinds(state.rules, state.table.kinds)
    for piece in sorted(state.table, key=lambda piece: piece.kind == FORT):
        if piece.kind == FORT:
            yield from _manned_fort_marks(state, built(piece, state.table.unit, state.rules), pen, movable)
            continue
        finding = findings.get(piece.name)
        label = f"{piece.name}: {finding.replace(' and wreckage', '')}" if finding else None
        look = FOUND_LOOKS.get(finding) if finding else look_in(kinds, piece.kind)
        yield from piece_marks(piece, pen, look, label, _terrain_tip(state, piece, finding), movable)
        if piece.kind in HAZARDS and not finding:
            yield _uncharted_marker(piece, pen)
    if state.night:
        yield Mark(state.table.shape, NIGHT)


def _manned_fort_marks(state: State, fort: Piece, pen: float, movable: bool) -> tuple[Mark, ...]:
    """A fort with its door as it stands. Its name would lie over any troops."""
    if movable or fort != state.fort:
        return fort_marks(fort, pen, movable=movable, door=Door.OPEN)
    return *fort_marks(fort, pen, "" if state.on_table() else None, door=state.door), *_tips(state.plan)


def _terrain_tip(state: State, piece: Piece, finding: Finding | None) -> str:
    if finding:
        return f"{piece.name}\n{piece.kind}: {finding}\n{effect_in_words(finding)}"
    if piece.kind in HAZARDS:
        return f"{piece.name}\n{piece.kind}, uncharted\n{kind_in_words(piece.kind, state.rules)}"
    words = kind_in_words(piece.kind, state.rules, state.table.kinds)
    return f"{piece.name}\n{piece.kind}\n{words}" if words else ""


@lru_cache(maxsize=256)
def kind_in_words(kind: str, rules: HouseRules, stored: tuple[Kind, ...] = ()) -> str:
    """A hazard's table, or what ordinary terrain does; nothing for any other kind."""
    if kind in HAZARDS:
        return rules.die(key_for("faces", kind)).legend
    kinds = terrain_kinds(rules, stored)
    return kinds[kind].in_words + kind_note(kind, rules, stored) if kind in kinds else ""


def look_in(kinds: Mapping[str, TerrainKind], name: str) -> Look | None:
    return look_of(kinds[name].stored) if name in kinds else None


@lru_cache(maxsize=64)
def _uncharted_marker(piece: Piece, pen: float) -> Mark:
    centre = piece.shape.centroid
    return Mark(
        (centre if piece.shape.contains(centre) else piece.shape.point_on_surface()).buffer(0.8 * pen, quad_segs=5),
        UNCHARTED,
        "?",
    )


@lru_cache(maxsize=64)
def fort_marks(
    piece: Piece, pen: float, label: str | None = None, tip: str = "", movable: bool = False, door: Door = Door.SHUT
) -> tuple[Mark, ...]:
    """A built fort, by default under its name."""
    label, tip = piece.name if label is None else label, tip or f"{piece.name}\n{piece.kind}"
    marks = [Mark(piece.shape, FLOOR, label, tip, key=piece_key(piece.name), movable=movable, turnable=movable)]
    roles = {"wall": WALLS, "ruined wall": RUIN, "tower": TOWERS} | PORTS
    marks += [Mark(shape, role) for kind, role in roles.items() for shape in piece.shapes_of(kind)]
    for gap in piece.shapes_of("ruined wall") + (piece.shapes_of("door") if door is Door.BROKEN else []):
        marks.append(Mark(textures.scatter(gap, [textures.ROCK], 0.2 * pen, 0.6 * pen), RUBBLE))
    marks += [Mark(_leaves(piece, doorway, door), LEAVES) for doorway in piece.shapes_of("door")]
    return tuple(marks)


def _leaves(piece: Piece, doorway: Geometry, door: Door) -> Geometry:
    """The door's two leaves, hung from the outer corners of the doorway."""
    corners = shapely.get_coordinates(doorway)[:4]
    hinges = corners[np.hypot(*(corners - piece.centre).T).argsort()[2:]]
    middle = hinges.mean(axis=0)
    inwards = doorway.centroid.coords[0] - middle
    closed, swung = {Door.SHUT: (1, 0), Door.OPEN: (0.2, 0.9), Door.BROKEN: (0.3, -0.4)}[door]
    return shapely.MultiLineString([[hinge, hinge + closed * (middle - hinge) + swung * inwards] for hinge in hinges])


@lru_cache(maxsize=8)
def _tips(plan: FortPlan) -> tuple[Mark, ...]:
    """A wall or tower counts as a token, so that no label is laid over it."""
    tip = "The {}\nImpassable from outside, but infantry may scale it"
    return tuple(Mark(s.battlements, UNSEEN, tip=tip.format(s.name), key=f"\n{s.name}") for s in plan.sections)
