"""A hazard's own features: a wadi's banks, an escarpment's cliff, their access gaps, and a village's buildings."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, pairwise

import shapely
from shapely import Geometry
from shapely.ops import substring

from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import HouseRules, inch
from kit.games.flames_of_war.terrain.fort import FORT, built
from kit.games.flames_of_war.terrain.kinds import kind_names
from kit.play.checked import Point
from kit.play.names import choose
from kit.play.objections import Objection, impossible
from kit.table.geometry.outlines import long_sides
from kit.table.geometry.shapes import carried, centre_of, moved, overlap, rectangle
from kit.table.table import Part, Piece, Table
from kit.table.units import TOLERANCE, Unit

LONGEST_BANK: dict[str, float] = {Hazard.WADI: 12, Hazard.ESCARPMENT: 24}
BUILDINGS = 3
BUILDINGS_APART = 4
ON_THE_BANK = 0.05  # inches: how far from its bank a typed gap may lie


def with_features(piece: Piece, unit: Unit, rules: HouseRules) -> Piece:
    """A piece given as a plain outline, with any legal banks, gaps, buildings or walls. Its own parts are kept."""
    if piece.kind == FORT:
        return built(piece, unit, rules)
    outlines = shapely.get_parts(piece.shape)
    if piece.kind == Hazard.VILLAGE and not piece.shapes_of("building"):
        houses = outlines if len(outlines) > 1 else _houses(outlines[0], inch(unit))
        return replace(piece, parts=(*piece.parts, *(Part("building", house) for house in houses)))
    if piece.kind not in LONGEST_BANK or piece.shapes_of("bank"):
        return piece
    sides = 2 if piece.kind == Hazard.WADI else 1
    banks = [side for outline in outlines for side in long_sides(outline)[:sides]]
    longest, width = LONGEST_BANK[piece.kind] * inch(unit), rules.gap_width * inch(unit)
    gaps = [] if piece.shapes_of("gap") else [gap for bank in banks for gap in _gaps(bank, longest, width)]
    parts = (*piece.parts, *(Part("bank", bank) for bank in banks), *(Part("gap", gap) for gap in gaps))
    return replace(piece, parts=parts)


def made_ready(table: Table, piece: Piece, rules: HouseRules) -> Piece:
    """A piece with its kind spelt as the rules spell it, and any features that it lacks."""
    kind = choose(piece.kind, kind_names(rules, table.kinds), "kind of terrain")
    return with_features(replace(piece, kind=kind), table.unit, rules)


def _gaps(bank: Geometry, longest: float, width: float) -> list[Geometry]:
    """The fewest gaps that will do, evenly spaced."""
    count = max(1, math.ceil((bank.length - longest) / (longest + width)))
    steep = max(0, bank.length - count * width) / (count + 1)
    return [substring(bank, n * (steep + width) + steep, (n + 1) * (steep + width)) for n in range(count)]


def _houses(outline: Geometry, inch: float) -> list[Geometry]:
    """Three houses round a square, in the roomiest part of an outline."""
    room = shapely.maximum_inscribed_circle(outline, inch / 50)
    centre, radius = room.coords[0], min(room.length, 3.4 * inch)
    return [
        rectangle(carried((0.58 * radius, 0), centre, angle), 0.46 * radius, size * radius, angle)
        for angle, size in ((85, 0.76), (200, 0.6), (325, 0.66))
    ]


def openings(piece: Piece, bank: Geometry, unit: Unit) -> list[tuple[float, float]]:
    """How far along a bank each way through it starts and ends. Gaps that touch make one."""
    spans: list[tuple[float, float]] = []
    on_it = [gap for gap in piece.shapes_of("gap") if _lies_on(gap, bank, unit)]
    along = [shapely.line_locate_point(bank, shapely.points(shapely.get_coordinates(gap))) for gap in on_it]
    for start, end in sorted((float(each.min()), float(each.max())) for each in along):
        if spans and start <= spans[-1][1] + TOLERANCE:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def steeps(piece: Piece, bank: Geometry, unit: Unit) -> list[Geometry]:
    """The unbroken stretches of a bank."""
    spans = pairwise([(0, 0), *openings(piece, bank, unit), (bank.length, bank.length)])
    return [substring(bank, start, end) for (_, start), (end, _) in spans if end - start > TOLERANCE]


def _lies_on(gap: Geometry, bank: Geometry, unit: Unit) -> bool:
    corners = shapely.points(shapely.get_coordinates(gap))
    return bool(shapely.dwithin(corners, bank, ON_THE_BANK * inch(unit)).all())


def feature_objections(piece: Piece, unit: Unit, rules: HouseRules) -> Iterator[Objection]:
    """What is wrong with a hazard's access or buildings."""
    if piece.kind in LONGEST_BANK:
        yield from _access_objections(piece, unit, rules)
    elif piece.kind == Hazard.VILLAGE:
        yield from _village_objections(piece, unit, rules)


def _access_objections(piece: Piece, unit: Unit, rules: HouseRules) -> Iterator[Objection]:
    rule, face = "Vehicle access", "bank" if piece.kind == Hazard.WADI else "cliff"
    longest, width = LONGEST_BANK[piece.kind] * inch(unit), rules.gap_width * inch(unit)
    banks = piece.shapes_of("bank")
    if any(bank.geom_type != "LineString" for bank in banks):
        raise impossible(rule, f"A bank of {piece.name} is not a line. Give each as a shapely.LineString.")
    for gap in piece.shapes_of("gap"):
        if not any(_lies_on(gap, bank, unit) for bank in banks):
            yield Objection(rule, f"A gap of {piece.name} is not on its {face}; draw it as a line along it.", gap)
    for bank in banks:
        spans = openings(piece, bank, unit)
        if not spans:
            yield Objection(rule, f"{piece.name} has a {face} with no gap; each needs at least one.", bank)
        for start, end in spans:
            if end - start < min(width, bank.length) - TOLERANCE:
                message = f"{piece.name} has a gap of {unit.show(end - start, width)}; gaps need {unit.show(width)}"
                yield Objection(rule, f"{message}{rules.note('gap_width')}.", substring(bank, start, end))
        for steep in steeps(piece, bank, unit) if spans else ():
            if steep.length > longest + TOLERANCE:
                measured = f"{piece.name} has {unit.show(steep.length, longest)} of unbroken {face}"
                yield Objection(rule, f"{measured}; the most allowed is {unit.show(longest)}.", steep)


def _village_objections(piece: Piece, unit: Unit, rules: HouseRules) -> Iterator[Objection]:
    houses, furthest = piece.shapes_of("building"), BUILDINGS_APART * inch(unit)
    if abs(len(houses) - BUILDINGS) > (leeway := rules.village_leeway):
        allowed = f"{BUILDINGS - leeway} to {BUILDINGS + leeway}" if leeway else BUILDINGS
        message = (
            f"A village has {allowed} buildings{rules.note('village_leeway')}, and {piece.name} has {len(houses)}."
        )
        yield Objection("Village", message, piece.shape)
    for one, other in combinations(houses, 2):
        if shared := overlap(one, other):
            yield Objection("Village", f"Two buildings of {piece.name} overlap.", shared)
        elif (apart := one.distance(other)) > furthest + TOLERANCE:
            measured = f"Two buildings of {piece.name} are {unit.show(apart, furthest)} apart"
            message = f"{measured}; each must be within {unit.show(furthest)} of the others."
            yield Objection("Village", message, shapely.shortest_line(one, other))


def with_part_moved(piece: Piece, number: int, by: Point, turn: float, unit: Unit) -> Piece:
    """The piece with a gap slid along its nearest bank, or a building moved and the outline drawn round it."""
    if not 0 <= number < len(piece.parts) or piece.parts[number].kind not in ("gap", "building"):
        raise impossible("Parts", f"Part {number} of {piece.name} is not one of its gaps or buildings.")
    part, outline = piece.parts[number], piece.shape
    shape = moved(part.shape, by, turn, centre_of(part.shape))
    if part.kind == "gap":
        bank = min(piece.shapes_of("bank"), key=shape.centroid.distance, default=part.shape)
        start = max(0, min(bank.project(shape.centroid) - shape.length / 2, bank.length - shape.length))
        shape = substring(bank, start, start + shape.length)
    piece = replace(piece, parts=(*piece.parts[:number], Part(part.kind, shape), *piece.parts[number + 1 :]))
    if part.kind == "building" and (outline.geom_type != "Polygon" or not outline.covers(shape)):
        houses = shapely.GeometryCollection(piece.shapes_of("building"))
        outline = houses.convex_hull.buffer(inch(unit) / 2, quad_segs=3)
    return replace(piece, shape=outline)
