"""Laying a table for the players, through the same actions that they would take."""

import random
from dataclasses import replace

import numpy as np
import shapely
from shapely import Geometry

from kit.games.mortem.actions import (
    Choose,
    LayWater,
    LayWaterway,
    Leave,
    Pass,
    Pivot,
    Place,
    Remove,
    RollSector,
    Shift,
    limits,
    own_choices,
    pivoted,
    ready_made_choices,
    shifts,
)
from kit.games.mortem.positions import Constraints, fitting_turn, placing_constraints, room
from kit.games.mortem.sizing import ready_made_outline, winding_course
from kit.games.mortem.state import Adjustment, Purpose, Stage, State
from kit.games.mortem.terrain import Going, Terrain, Territory, defenders_one, slot_for
from kit.play.actions import Action
from kit.play.checked import Point
from kit.play.names import listed
from kit.play.objections import impossible
from kit.table.geometry.shapes import centre_of, nearest_point
from kit.table.table import Piece

SPOTS = 6  # tried for each piece, of which the roomiest is taken

TYPICAL = {
    Territory.STANDARD: (Terrain.HILLS, Terrain.WOODS, Terrain.SETTLEMENTS),
    Territory.COASTAL: (Terrain.COASTAL_DUNES, Terrain.MARSH, Terrain.SETTLEMENTS, Terrain.HILLS),
    Territory.DESERT: (Terrain.SANDY_GROUND, Terrain.SAND_DUNES, Terrain.HILLS),
    Territory.FOREST: (Terrain.WOODS, Terrain.FOREST),
    Territory.JUNGLE: (Terrain.FOREST, Terrain.SWAMP, Terrain.BRUSH),
    Territory.MOUNTAINS: (Terrain.MOUNTAINS, Terrain.GORGE, Terrain.HILLS, Terrain.IMPASSABLE_HILLS),
    Territory.PLAINS: (Terrain.BRUSH, Terrain.DEAD_GROUND, Terrain.HILLS),
}
WILD_SLOPES = (Terrain.BRUSH, Terrain.ROUGH_GOING, Terrain.WOODS, Terrain.FOREST, Terrain.SANDY_GROUND)


def next_action(state: State, rng: random.Random, own: bool = False) -> Action[State]:
    """A legal next action, with its free choices made at random; if `own`, from the collection."""
    match state.stage:
        case Stage.WATERWAY:
            return LayWaterway(_course(state, rng))
        case Stage.WATER:
            return LayWater(round(state.rules.water_width * rng.uniform(0.4, 0.55), 1), shore=rng.randrange(1000))
        case Stage.CHOOSE:
            return _choice(state, rng, own)
        case Stage.ROLL:
            return RollSector()
        case Stage.PLACE:
            return _position(state, rng)
        case Stage.ADJUST:
            return _adjustment(state, rng)
    raise impossible("Order of play", "The table is finished, so there is nothing left to do.")


def _course(state: State, rng: random.Random) -> tuple[Point, ...]:
    """Just inside the centre, on one side and then the other, which leaves most room in every sector."""
    earlier, width = state.table.pieces, state.table.width
    inset = min((state.rules.flank_sector + 4.5 + 5 * (len(earlier) // 2)) * state.bw, width / 2)
    west = earlier[-1].centre[0] > width / 2 if earlier else rng.random() < 0.5
    return winding_course(state.table, inset if west else width - inset, 1.4 * state.bw, rng.randrange(1000))


def _choice(state: State, rng: random.Random, own: bool) -> Action[State]:
    ready_made = [choice for choice in ready_made_choices(state) if choice.slope in (None, *WILD_SLOPES)]
    choices = own_choices(state, state.duty) if own else ready_made
    while choices:
        [choice] = rng.choices(choices, [_weight(state, choice) for choice in choices])
        if not own or _leaves_enough(state, choice):
            return _outlined(state, choice, rng)
        choices.remove(choice)
    if not own or state.duty.purpose is Purpose.OPTIONAL:
        return Pass()
    if (open_area := Choose(Terrain.OPEN_AREA)) in ready_made and _leaves_enough(state, open_area):
        return _outlined(state, open_area, rng)
    flanks, hard = sum(duty.purpose is Purpose.FLANK for duty in state.to_come), state.slots[Going.DIFFICULT]
    needs = listed(f"{count} {use}" for use, count in (("for secure flanks", flanks), ("Difficult", hard)) if count)
    raise impossible(
        "Collection",
        f"The table still needs pieces of compulsory size: {needs}. The collection has too few that "
        f"{state.battlefield.territory} territory allows. Add more, or use ready-made outlines.",
    )


def _outlined(state: State, choice: Choose, rng: random.Random) -> Choose:
    if choice.own or not choice.kind:
        return choice
    return replace(choice, outline=ready_made_outline(choice.kind, limits(state.duty), state.bw, rng.randrange(10**6)))


def _leaves_enough(state: State, choice: Choose) -> bool:
    """Whether each later flank or compulsory pick can still have a piece of the collection, or an Open Area."""
    from scipy.optimize import linear_sum_assignment

    def supply(each: Choose) -> str:
        """All the pieces of a type that the defender may pick only once count as one."""
        land, kinds = state.battlefield.territory, filter(None, (each.kind, each.slope))
        return next((f"one {kind}" for kind in kinds if defenders_one(kind, land, state.rules)), f"my {each.own}")

    state = choice.resolved(state).chosen(state)
    duties = [duty for duty in state.to_come if duty.purpose in (Purpose.FLANK, Purpose.COMPULSORY)]
    open_areas = {f"open area {n}" for n in range(state.slots[Going.ROUGH])}
    usable = {}
    for duty in set(duties):
        choices = own_choices(state, duty)
        if duty.purpose is Purpose.FLANK:
            usable[duty] = set(map(supply, choices))
        else:
            hard = (c for c in choices if c.kind and slot_for(c.kind, c.slope, state.rules) is Going.DIFFICULT)
            usable[duty] = {*map(supply, hard), *open_areas}
    supplies = set[str]().union(*usable.values())
    fits = np.array([[each in usable[duty] for each in supplies] for duty in duties], ndmin=2)
    return bool(fits[linear_sum_assignment(fits, maximize=True)].sum() == len(duties))


def _weight(state: State, choice: Choose) -> float:
    """A table looks its part with the territory's own terrain, and with not too much of one type."""
    weight = 4.0 if choice.kind in TYPICAL[state.battlefield.territory] else 1
    weight *= 0.3 if choice.slope or choice.kind in (Terrain.OPEN_AREA, Terrain.DEEP_WATER) else 1
    if choice.kind is Terrain.FORT and state.duty.flank:  # it would be stuck in the corner
        weight /= 100
    if choice.kind is Terrain.COASTAL_DUNES:  # it can be chosen only beside the sea
        weight *= 3
    return weight / 3.0 ** sum(choice.kind == piece.kind for piece in (*state.table, *state.waiting))


def _position(state: State, rng: random.Random) -> Action[State]:
    constraints, piece = placing_constraints(state), state.latest
    if (turn := fitting_turn(constraints, piece)) is None:
        return Pass()
    centres = room(constraints, piece.moved(turn=turn).shape)
    if flank := state.duty.flank:  # the two pieces meet in the middle, to close the flank
        return Place(nearest_point(centres, centre_of(state.table.edge(flank))), turn)
    centre = _roomiest(centres, constraints, (0, 0), rng)
    # Any turn that is legal here breaks up the pieces' squareness to the table.
    angle = round(rng.uniform(0, 360))
    return Place(centre, angle if _legal(constraints, piece.moved(centre, angle)) else turn)


def _adjustment(state: State, rng: random.Random) -> Action[State]:
    """The piece is moved only where it might have been placed, so the finished table keeps its spacing."""
    constraints = placing_constraints(state)
    if Adjustment.REMOVE in state.options and rng.random() < 0.5:
        return Remove()
    if Adjustment.PIVOT in state.options and rng.random() < 0.5:
        pivot = Pivot(rng.randrange(15, 360, 15))
        if _legal(constraints, pivoted(state, pivot.angle)) and not any(pivot.objections(state)):
            return pivot
    if Adjustment.SHIFT in state.options and not (slides := shifts(state, constraints)).is_empty:
        shift = Shift(_roomiest(slides, constraints, state.latest.centre, rng))
        if not any(shift.objections(state)):
            return shift
    return Leave()


def _legal(constraints: Constraints, piece: Piece) -> bool:
    return not any(constraints.objections(piece))


def _roomiest(slides: Geometry, constraints: Constraints, start: Point, rng: random.Random) -> Point:
    """Of a few slides picked at random, the one that ends furthest from the other pieces."""
    west, south, east, north = slides.bounds
    if slides.area:
        tries = shapely.points([(rng.uniform(west, east), rng.uniform(south, north)) for _ in range(2 * SPOTS)])
        spots = tries[shapely.contains(slides, tries)][:SPOTS]
    else:
        lines = [part for part in shapely.get_parts(slides) if part.length]
        picked = rng.choices(lines, [line.length for line in lines], k=SPOTS) if lines else []
        spots = [line.interpolate(rng.random(), normalized=True) for line in picked]
    points = shapely.get_coordinates(spots if len(spots) else slides.point_on_surface())
    others = shapely.GeometryCollection([piece.shape for piece in constraints.table])
    best = shapely.distance(shapely.points(points + start), others).argmax() if constraints.table.pieces else 0
    return float(points[best, 0]), float(points[best, 1])
