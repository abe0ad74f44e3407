"""Putting the chosen piece down, and the opponent's shift, pivot or removal."""

from collections.abc import Iterator
from dataclasses import replace
from math import hypot

import shapely
from shapely import Geometry

from kit.games.mortem.choosing import Choose, concluded
from kit.games.mortem.fitting import room, touching
from kit.games.mortem.house_rules import HouseRules
from kit.games.mortem.room import slides_into
from kit.games.mortem.state import Adjustment, Fate, Purpose, Stage, State
from kit.games.mortem.terms import Terms, moving_terms, placing_terms
from kit.play.actions import Action
from kit.play.checked import Number, Point, checked
from kit.play.dice import Dice, Die
from kit.play.names import Name, listed
from kit.play.objections import Objection
from kit.play.odds import Odds
from kit.table.table import Piece
from kit.table.units import TOLERANCE

NO_CHANGE = "no change"


def opponents_options(state: State, dice: Dice) -> tuple[Adjustment, ...]:
    """What the opponent's die lets them do to the latest piece. A secure flank is never moved."""
    if state.duty.purpose is Purpose.FLANK:
        return ()
    result = dice.roll("terrain adjustment", state.duty.player.opponent, _opponents_die(state.rules))
    return tuple(each for each in Adjustment if each in result)


def _opponents_die(rules: HouseRules) -> Die[str]:
    keys = {each: f"{each}_roll" for each in Adjustment}
    faces = ([each for each, key in keys.items() if face >= getattr(rules, key)] for face in range(1, 7))
    return Die(tuple(listed(options, "or") or NO_CHANGE for options in faces), rules.note(*keys.values()))


@checked
class Place(Action[State]):
    """Put the piece in hand down with its centre at a point, turned so many degrees; the opponent then rolls."""

    centre: Point
    angle: Number = 0

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.PLACE, "place a piece")
        return placing_terms(state).objections(state.latest.moved(self.centre, self.angle))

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
        yield from moving_terms(state).objections(shifted)

    def apply(self, state: State, dice: Dice) -> State:
        return _adjusted(state, state.latest.moved(self.by), Fate.SHIFTED, then=Adjustment.PIVOT)

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} shifts {before.latest.name} by {before.scale.show(hypot(*self.by))}."


def shifts(state: State, terms: Terms) -> Geometry:
    """The slides that are within a shift's reach, and meet some terms."""
    reach = shapely.Point(0, 0).buffer(state.rules.shift * state.bw, quad_segs=16)
    return room(terms, state.latest.shape).intersection(reach)


@checked
class Pivot(Action[State]):
    """The opponent turns the piece just placed about its centre, anticlockwise.

    It then slides the least that keeps it on the table and, for the Fort or Coastal Dunes, in contact.
    """

    angle: Number

    def objections(self, state: State) -> Iterator[Objection]:
        yield from _permission(state, Adjustment.PIVOT)
        yield from moving_terms(state).objections(pivoted(state, self.angle))

    def apply(self, state: State, dice: Dice) -> State:
        return _adjusted(state, pivoted(state, self.angle), Fate.PIVOTED, then=Adjustment.SHIFT)

    def describe(self, before: State, after: State) -> str:
        return f"The {before.player} pivots {before.latest.name} by {self.angle:.0f}°."


def pivoted(state: State, angle: float) -> Piece:
    piece = state.latest.moved(turn=angle)
    slides = slides_into(state.table.shape.buffer(TOLERANCE / 4, join_style="mitre"), piece.shape)
    for contact in moving_terms(state).contacts:
        slides = slides.intersection(touching(state.table, contact, piece.shape))
    return piece if slides.is_empty else piece.moved(nearest(slides, (0, 0)))


def nearest(region: Geometry, point: Point) -> Point:
    x, y = shapely.shortest_line(region, shapely.Point(point)).coords[0]
    return x, y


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


def prospects(state: State, choice: Choose) -> Odds[Prospect]:
    """The odds for a resolved choice, over the sector die and the opponent's."""

    def opposed(held: State, dice: Dice) -> Prospect:
        if not held.hand:
            return Prospect(held.picks[-1].fate.value)
        options = opponents_options(held, dice)
        return Prospect.REMOVABLE if Adjustment.REMOVE in options else Prospect.MOVABLE if options else Prospect.STAYS

    landed = Odds.of(lambda dice: choice.apply(state, dice))
    return landed.then(lambda held: Odds.of(lambda dice: opposed(held, dice)))
