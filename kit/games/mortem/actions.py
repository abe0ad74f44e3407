"""The procedure's steps in order: preparing, choosing a piece, placing it, and the opponent's answer."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace
from functools import partial
from math import hypot
from typing import Annotated, NamedTuple

import shapely
from pydantic import Field
from shapely import Geometry

from kit.games.mortem.collection import Collection
from kit.games.mortem.house_rules import HouseRules, Sector, bare_table
from kit.games.mortem.positions import (
    Constraints,
    barred_from_centre,
    fitting_turn,
    moving_constraints,
    placing_constraints,
    room,
    slides_into,
    touching,
)
from kit.games.mortem.sizing import (
    COMPULSORY,
    OPTIONAL,
    Limits,
    Sizing,
    coast,
    polygon,
    ready_made_outline,
    size_objections,
    within_limits,
)
from kit.games.mortem.state import (
    IN_USE,
    Adjustment,
    Battlefield,
    Duty,
    Fate,
    Flank,
    Landing,
    Pick,
    Purpose,
    Stage,
    State,
    Waterway,
)
from kit.games.mortem.terrain import (
    SLOPES,
    WATERWAYS,
    Going,
    Player,
    Terrain,
    defenders_one,
    found_in,
    going_of,
    kinds_of,
    slope_of,
    slot_for,
    with_slope_and_ridge,
)
from kit.play.actions import Action
from kit.play.checked import Number, Point, Title, checked
from kit.play.dice import Dice, Die
from kit.play.names import Name, counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.shapes import Shape, nearest_point
from kit.table.table import Edge, Piece
from kit.table.units import TOLERANCE

MOST_BENDS = 500
MOST_CORNERS = 300


@checked
class Agree(Action[State]):
    """Settle the territory, density, secure flanks, waterways and scale."""

    battlefield: Battlefield

    def objections(self, state: State) -> tuple[Objection, ...]:
        if state.picks:
            raise impossible(
                "Order of play", "The battlefield is settled before the first piece. Undo, or start again."
            )
        bare_table(self.battlefield.scale, state.rules)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, battlefield=self.battlefield, table=bare_table(self.battlefield.scale, state.rules))

    def describe(self, before: State, after: State) -> str:
        field = self.battlefield
        flanks = [f"{flank} on the {edge} flank" for edge, flank in field.flanks.items() if flank is not Flank.OPEN]
        extras = listed([*flanks, *(f"a {waterway}" for waterway in field.waterways)])
        return f"{field.territory.capitalize()}, {field.density}{f', with {extras}' if extras else ''}. {field.scale}."


@checked
class Collect(Action[State]):
    """Add a piece, measured in centimetres, to the collection."""

    piece: Piece

    def objections(self, state: State) -> tuple[Objection, ...]:
        state.collection.plus(self.piece)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=state.collection.plus(self.piece))

    def describe(self, before: State, after: State) -> str:
        return f"{self.piece.name} joins the collection."


@checked
class Discard(Action[State]):
    """Take a piece out of the collection."""

    name: str

    def resolved(self, state: State) -> "Discard":
        return Discard(state.collection[self.name].name)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=state.collection.without(self.name))

    def describe(self, before: State, after: State) -> str:
        return f"{self.name} leaves the collection."


@checked
class Restock(Action[State]):
    """Replace the whole collection with another."""

    collection: Collection

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, collection=self.collection)

    def describe(self, before: State, after: State) -> str:
        return f"The collection now has {counted(len(self.collection), 'piece')}."


@checked
class LayWaterway(Action[State]):
    """Lay the scenario's river or stream along some points; each end runs on to the nearest table edge."""

    course: Annotated[tuple[Point, ...], Field(min_length=2, max_length=MOST_BENDS)]

    def objections(self, state: State) -> tuple[Objection, ...]:
        self._banks(state)
        return ()

    def _banks(self, state: State) -> Geometry:
        state.require(Stage.WATERWAY, "lay a river or stream")
        table, rules, line = state.table.shape, state.rules, shapely.LineString(self.course)
        width = state.bw * (rules.river_width if state.duty.waterway is Waterway.RIVER else rules.stream_width)
        # The ends run past the edge, so that the banks meet it squarely.
        source, mouth = (_out_of(table, end, width) for end in (self.course[0], self.course[-1]))
        banks = shapely.LineString([*source, *self.course, *mouth]).buffer(width / 2, quad_segs=3).intersection(table)
        if line.intersection(table).length < width:
            raise impossible("Waterways", f"That {state.duty.waterway} hardly touches the table. Run it across.")
        return shapely.union_all([part for part in shapely.get_parts(banks) if part.area])

    def apply(self, state: State, dice: Dice) -> State:
        waterway = state.duty.waterway or Waterway.RIVER
        return _laid(state, waterway, waterway.kind, self._banks(state))

    def describe(self, before: State, after: State) -> str:
        return f"The scenario's {before.duty.waterway} is laid."


def _out_of(table: Geometry, point: Point, by: float) -> list[Point]:
    """The nearest point that is some way off the table, unless this one already is."""
    beyond, here = table.buffer(by, join_style="mitre"), shapely.Point(point)
    return [shapely.shortest_line(beyond.exterior, here).coords[0]] if beyond.contains(here) else []


@checked
class LayWater(Action[State]):
    """The defender lays a deep-water secure flank, so many BW across at its widest; `shore` varies its bays."""

    width: Annotated[float, Field(ge=0.1, le=200)] = 3
    _: KW_ONLY
    shore: int = 0

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.WATER, "lay a deep-water flank")
        width, most, show = self.width * state.bw, state.rules.water_width * state.bw, state.scale.show
        if width > most + TOLERANCE:
            message = f"The water is {show(width, most)} wide; the limit is {show(most)}."
            yield Objection("Secure flank", message, self._water(state), firm=width >= state.table.width / 2)

    def _water(self, state: State) -> Geometry:
        return coast(state.table, state.duty.flank or Edge.WEST, self.width * state.bw, self.shore)

    def apply(self, state: State, dice: Dice) -> State:
        return _laid(state, Terrain.DEEP_WATER, Terrain.DEEP_WATER, self._water(state))

    def describe(self, before: State, after: State) -> str:
        width = before.scale.show(self.width * before.bw)
        return f"The defender secures the {before.duty.flank} flank with deep water, {width} wide."


def _laid(state: State, name: str, kind: Terrain, shape: Geometry) -> State:
    piece = Piece(state.free_name(name), kind.value, shape)
    pick = Pick(state.duty, Fate.PLACED, piece.name, (kind,))
    return replace(state, table=state.table.with_piece(piece), picks=(*state.picks, pick))


def limits(duty: Duty) -> Limits:
    return OPTIONAL if duty.purpose is Purpose.OPTIONAL else COMPULSORY


def sector_die(rules: HouseRules) -> Die[Landing]:
    faces = enumerate(rules.faces_sector, 1)
    landings = tuple(Landing(sector, rules.odd_touches_edge and face % 2 == 1) for face, sector in faces)
    return Die(landings, rules.note("faces_sector", "odd_touches_edge"))


def choice_objections(state: State, duty: Duty, kind: Terrain, slope: Terrain | None) -> Iterator[Objection]:
    """Why a pick may not be of a type, whatever its size."""
    territory, rules = state.battlefield.territory, state.rules
    had = {each for pick in state.picks if rules.lost_counts or pick.fate in IN_USE for each in pick.kinds}
    for each in filter(None, (kind, slope)):
        name = each.title()
        if each in WATERWAYS:
            yield Objection("Territory", f"{name} is for scenarios only. Ask for it with the battlefield.")
        elif not found_in(each, territory, rules):
            yield Objection("Territory", f"{territory.capitalize()} territory has no {name}.")
        elif defenders_one(each, territory, rules) and duty.player is Player.INVADER:
            yield Objection(name, f"Only the defender may choose {name} in {territory} territory.")
        elif defenders_one(each, territory, rules) and each in had:
            yield Objection(name, f"The defender may choose {name} once in {territory} territory, and has done.")
    if kind is Terrain.COASTAL_DUNES and not state.seas:
        yield Objection("Coastal Dunes", "They must touch a deep-water flank, and this table has none.", firm=True)
    if duty.purpose is Purpose.COMPULSORY and slot_for(kind, slope, rules) not in state.slots:
        yield Objection("Compulsory terrain", f"{kind.title()} won't do: {wanted(state)} must still be chosen.")
    useless = (slope or kind).row.going is Going.GOOD or kind in (Terrain.DEEP_WATER, Terrain.COASTAL_DUNES)
    if duty.purpose is Purpose.FLANK and useless:
        message = f"{kind.title()} secures nothing here; choose rough, difficult or impassable land (assumed)."
        yield Objection("Secure flank", message)


def wanted(state: State) -> str:
    """The compulsory pieces that are left, in words."""
    names = {Going.ROUGH: "Rough or Open Area", Going.DIFFICULT: "Difficult"}
    return listed(f"{count} {names[going]}" for going, count in state.slots.items())


def ready_made_choices(state: State) -> list["Choose"]:
    """Every type that may be chosen now, with each slope that it may have."""
    pairs = ((kind, slope) for kind in Terrain for slope in (SLOPES if kind is Terrain.TERRAINED_HILLS else [None]))
    return [
        Choose(kind, slope=slope) for kind, slope in pairs if not any(choice_objections(state, state.duty, kind, slope))
    ]


def own_choices(state: State, duty: Duty) -> list["Choose"]:
    """Every piece of the collection that may be chosen for a pick, with each slope that it may have."""
    choices, in_use = [], state.in_use
    for piece in state.collection:
        kind, slope = Terrain(piece.kind), slope_of(piece)
        if piece.name not in in_use and within_limits(piece.shape, limits(duty), state.bw, state.rules):
            options = SLOPES if kind is Terrain.TERRAINED_HILLS and not slope else (slope,)
            legal = (each for each in options if not any(choice_objections(state, duty, kind, each)))
            choices += [Choose(kind, slope=each, own=piece.name) for each in legal]
    return choices


@checked
class Choose(Action[State]):
    """Pick a type in a ready-made outline or one in centimetres, or a piece of your `own`.

    It waits until all the compulsory pieces, or all the optional ones, are chosen. A secure flank's is placed at once.
    """

    kind: Terrain | None = None
    outline: Shape | None = None
    _: KW_ONLY
    slope: Terrain | None = None
    own: Title | None = None

    def resolved(self, state: State) -> "Choose":
        state.require(Stage.CHOOSE, "choose a piece")
        if self.own and self.outline is None:
            piece = state.collection[self.own]
            return Choose(self.kind or Terrain(piece.kind), slope=self.slope or slope_of(piece), own=piece.name)
        if self.kind is None or self.own:
            raise impossible("Choosing", "Give a type, as in Choose('woods'), or else Choose(own='My big wood').")
        if self.outline is None:
            return replace(self, outline=ready_made_outline(self.kind, limits(state.duty), state.bw, state.turn))
        return self

    def _piece(self, state: State) -> Piece:
        """The piece of a resolved choice, centred on the origin."""
        if self.own:
            piece = replace(state.collection[self.own], kind=str(self.kind))
        else:
            piece = Piece(state.free_name(str(self.kind)), str(self.kind), polygon(self.outline))
        return with_slope_and_ridge(piece, self.slope).moved((-piece.centre[0], -piece.centre[1]))

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.CHOOSE, "choose a piece")
        piece = self._piece(state)
        if piece.name in state.in_use:
            where = "on the table" if piece.name in state.table else "chosen"
            raise impossible("Choosing", f"{piece.name} is already {where}. Choose another piece.")
        if (corners := shapely.get_num_coordinates(piece.shape) - 1) > MOST_CORNERS:
            mend = f"the limit for placing is {MOST_CORNERS}. Try outline.simplify(0.1)."
            raise impossible("Shapes", f"{piece.name} has {corners} corners; {mend}")
        yield from choice_objections(state, state.duty, Terrain(piece.kind), self.slope)
        yield from size_objections(Sizing(piece.shape, state.scale, state.rules), limits(state.duty))

    def chosen(self, state: State) -> State:
        """The state with the piece waiting for its sector roll."""
        piece, duty, slot = self._piece(state), state.duty, None
        if duty.purpose is Purpose.COMPULSORY:
            slot = slot_for(Terrain(piece.kind), self.slope, state.rules) or going_of(piece)
        pick = Pick(duty, Fate.CHOSEN, piece.name, kinds_of(piece), slot)
        return replace(state, picks=(*state.picks, pick), waiting=(*state.waiting, piece))

    def apply(self, state: State, dice: Dice) -> State:
        if state.rules.choose_all_first and state.duty.purpose is not Purpose.FLANK:
            return self.chosen(state)
        return rolled_for(self.chosen(state), state.turn, dice)

    def describe(self, before: State, after: State) -> str:
        pick, slope = after.picks[-1], f", with slopes of {self.slope}" if self.slope else ""
        sequel = "" if pick.fate is Fate.CHOSEN else f" {_destination(pick, after.rules)}"
        return f"The {pick.duty.player} chooses {pick.name}{slope}.{sequel}"


@checked
class RollSector(Action[State]):
    """Take up the next of the chosen pieces and roll for its sector, where it may be lost."""

    def objections(self, state: State) -> tuple[Objection, ...]:
        state.require(Stage.ROLL, "roll for a sector")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return rolled_for(state, state.turn, dice)

    def describe(self, before: State, after: State) -> str:
        pick = after.picks[before.turn - 1]
        return f"The {pick.duty.player} takes up {pick.name}. {_destination(pick, after.rules)}"


def rolled_for(state: State, turn: int, dice: Dice) -> State:
    """The state once a pick's waiting piece is in hand, with its sector if it needs one, or is lost."""
    pick = state.picks[turn - 1]
    [piece] = (each for each in state.waiting if each.name == pick.name)
    rolls = pick.duty.purpose is not Purpose.FLANK and piece.kind != Terrain.COASTAL_DUNES
    for _ in range(1 + state.rules.room_rerolls if rolls else 1):
        landing = dice.roll("sector", pick.duty.player, sector_die(state.rules)) if rolls else None
        held = state.with_pick(turn, replace(pick, fate=Fate.IN_HAND, landing=landing))
        held = replace(held, hand=piece, waiting=tuple(each for each in state.waiting if each is not piece))
        if landing and landing.sector is Sector.CENTRE and barred_from_centre(piece):
            return concluded(held, Fate.CENTRE)
        if fitting_turn(placing_constraints(held), piece) is not None:
            return held
    return concluded(held, Fate.NO_ROOM)


def _destination(pick: Pick, rules: HouseRules) -> str:
    where = f"on the {pick.duty.flank} flank" if pick.duty.flank else "beside the water"
    if pick.landing:
        where = f"in the {pick.landing.sector} sector" + (", touching an edge" if pick.landing.on_edge else "")
    losses = {
        Fate.CENTRE: "It may not go in the centre, so it is lost.",
        Fate.NO_ROOM: f"It has no room {where}, so it is lost{rules.note('room_rerolls')}.",
    }
    return losses.get(pick.fate, f"It goes {where}.")


def concluded(state: State, fate: Fate) -> State:
    """The state with the pick in progress finished."""
    return replace(state.with_pick(state.turn, replace(state.pick, fate=fate)), hand=None, options=())


@checked
class Pass(Action[State]):
    """Give up one optional pick, or a piece in hand that new house rules have left no room for."""

    def objections(self, state: State) -> Iterator[Objection]:
        if state.hand:
            if fitting_turn(placing_constraints(state), state.hand) is not None:
                yield Objection("Placing", f"{state.hand.name} has room, so it must be placed.")
            return
        state.require(Stage.CHOOSE, "pass")
        if state.duty.purpose is not Purpose.OPTIONAL:
            yield Objection("Passing", f"Only an optional pick may be passed, and this is a {state.duty.purpose} one.")

    def apply(self, state: State, dice: Dice) -> State:
        if state.hand:
            return concluded(state, Fate.NO_ROOM)
        return replace(state, picks=(*state.picks, Pick(state.duty, Fate.PASSED)))

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} " + (f"gives up {before.hand.name}." if before.hand else "passes.")


class Answer(NamedTuple):
    """What the opponent's die lets them do."""

    options: tuple[Adjustment, ...]

    def __str__(self) -> str:
        return listed(self.options, "or") or "no change"


def opponents_options(state: State, dice: Dice) -> tuple[Adjustment, ...]:
    """What the opponent may do to the latest piece. A secure flank is never moved."""
    if state.duty.purpose is Purpose.FLANK:
        return ()
    rules = state.rules
    scores = {
        Adjustment.SHIFT: rules.shift_roll,
        Adjustment.PIVOT: rules.pivot_roll,
        Adjustment.REMOVE: rules.remove_roll,
    }
    faces = tuple(Answer(tuple(each for each, score in scores.items() if face >= score)) for face in range(1, 7))
    die = Die(faces, rules.note("shift_roll", "pivot_roll", "remove_roll"))
    return dice.roll("terrain adjustment", state.duty.player.opponent, die).options


@checked
class Place(Action[State]):
    """Put the piece in hand down with its centre at a point, turned so many degrees; the opponent then rolls."""

    centre: Point
    angle: Number = 0

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.PLACE, "place a piece")
        return placing_constraints(state).objections(state.latest.moved(self.centre, self.angle))

    def apply(self, state: State, dice: Dice) -> State:
        table = state.table.with_piece(state.latest.moved(self.centre, self.angle))
        return replace(concluded(state, Fate.PLACED), table=table, options=opponents_options(state, dice))

    def describe(self, before: State, after: State) -> str:
        x, y = self.centre
        return f"The {before.player} places {before.latest.name} at ({x:.1f}, {y:.1f}) cm."


@checked
class Shift(Action[State]):
    """The opponent slides the piece just placed, by so many centimetres east and north."""

    by: Point

    def objections(self, state: State) -> Iterator[Objection]:
        yield from _permission(state, Adjustment.SHIFT)
        piece, most, show = state.latest, state.rules.shift * state.bw, state.scale.show
        shifted = piece.moved(self.by)
        if (length := hypot(*self.by)) > most + TOLERANCE:
            message = f"That shifts {piece.name} {show(length, most)}; the limit is {show(most)}."
            yield Objection("Shift", message, shapely.LineString([piece.centre, shifted.centre]))
        yield from moving_constraints(state).objections(shifted)

    def apply(self, state: State, dice: Dice) -> State:
        return _adjusted(state, state.latest.moved(self.by), Fate.SHIFTED, then=Adjustment.PIVOT)

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} shifts {before.latest.name} by {before.scale.show(hypot(*self.by))}."


def shifts(state: State, constraints: Constraints) -> Geometry:
    """The slides that are within a shift's reach, and meet some constraints."""
    reach = shapely.Point(0, 0).buffer(state.rules.shift * state.bw, quad_segs=16)
    return room(constraints, state.latest.shape).intersection(reach)


@checked
class Pivot(Action[State]):
    """The opponent turns the piece just placed about its centre, anticlockwise.

    It then slides the least that keeps it on the table and, for the Fort or Coastal Dunes, in contact.
    """

    angle: Number

    def objections(self, state: State) -> Iterator[Objection]:
        yield from _permission(state, Adjustment.PIVOT)
        yield from moving_constraints(state).objections(pivoted(state, self.angle))

    def apply(self, state: State, dice: Dice) -> State:
        return _adjusted(state, pivoted(state, self.angle), Fate.PIVOTED, then=Adjustment.SHIFT)

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} pivots {before.latest.name} by {self.angle:.0f}°."


def pivoted(state: State, angle: float) -> Piece:
    piece = state.latest.moved(turn=angle)
    slides = slides_into(state.table.shape.buffer(TOLERANCE / 4, join_style="mitre"), piece.shape)
    for contact in moving_constraints(state).contacts:
        slides = slides.intersection(touching(state.table, contact, piece.shape))
    return piece if slides.is_empty else piece.moved(nearest_point(slides, (0, 0)))


@checked
class Remove(Action[State]):
    """The opponent takes the piece just placed off the table."""

    def objections(self, state: State) -> Iterator[Objection]:
        return _permission(state, Adjustment.REMOVE)

    def apply(self, state: State, dice: Dice) -> State:
        return replace(concluded(state, Fate.REMOVED), table=state.table.without(state.latest.name))

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} removes {before.latest.name}."


@checked
class Leave(Action[State]):
    """The opponent lets the piece stand."""

    def objections(self, state: State) -> tuple[Objection, ...]:
        state.require(Stage.ADJUST, "leave a piece as it is")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, options=())

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} leaves {before.latest.name} where it is."


def _permission(state: State, adjustment: Adjustment) -> Iterator[Objection]:
    state.require(Stage.ADJUST, f"{adjustment} a piece")
    if adjustment not in state.options:
        needed = getattr(state.rules, f"{adjustment}_roll")
        message = f"The {state.player} may only {listed(state.options, 'or')} it; to {adjustment} takes a {needed}+."
        yield Objection(adjustment.capitalize(), message)


def _adjusted(state: State, piece: Piece, fate: Fate, then: Adjustment) -> State:
    options = (then,) if then in state.options and not state.rules.one_adjustment else ()
    return replace(concluded(state, fate), table=state.table.with_piece(piece), options=options)


class Prospect(Name):
    """What the dice can do to a choice."""

    STAYS = "stays put"
    MOVABLE = "may be moved"
    REMOVABLE = "may be removed"
    CENTRE = Fate.CENTRE.value
    NO_ROOM = Fate.NO_ROOM.value

    @property
    def survives(self) -> bool:
        """Whether the piece stays on the table, whatever the opponent does."""
        return self in (Prospect.STAYS, Prospect.MOVABLE)


def prospects(state: State, turn: int) -> Odds[Prospect]:
    """The odds for a pick's waiting piece, over the sector die and the opponent's, on the table as it stands."""

    def opposed(held: State, dice: Dice) -> Prospect:
        if not held.hand:
            return Prospect(held.picks[turn - 1].fate.value)
        options = opponents_options(held, dice)
        return Prospect.REMOVABLE if Adjustment.REMOVE in options else Prospect.MOVABLE if options else Prospect.STAYS

    landed = Odds.of(partial(rolled_for, state, turn))
    return landed.then(lambda held: Odds.of(lambda dice: opposed(held, dice)))
