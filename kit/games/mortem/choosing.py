"""Choosing a piece, and the sector die that may lose it."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace

import shapely

from kit.games.mortem.allowance import defenders_one, found_in, slot_for
from kit.games.mortem.fitting import fitting_turn
from kit.games.mortem.house_rules import HouseRules, Sector
from kit.games.mortem.pieces import furnished, going_of, kinds_of, slope_of
from kit.games.mortem.sizing import COMPULSORY, OPTIONAL, Limits, Sizing, polygon, serves, size_objections
from kit.games.mortem.state import ON_TABLE, Fate, Landing, Pick, Purpose, Stage, State
from kit.games.mortem.stock import stock_outline
from kit.games.mortem.terms import barred_from_centre, placing_terms
from kit.games.mortem.terrain import SLOPES, WATERWAYS, Going, Player, Terrain
from kit.play.actions import Action
from kit.play.checked import Title, checked
from kit.play.dice import Dice, Die
from kit.play.names import listed
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import Shape
from kit.table.table import Piece

MOST_CORNERS = 300


def limits(state: State) -> Limits:
    return OPTIONAL if state.duty.purpose is Purpose.OPTIONAL else COMPULSORY


def sector_die(rules: HouseRules) -> Die[Landing]:
    faces = enumerate(rules.faces_sector, 1)
    landings = tuple(Landing(sector, rules.odd_touches_edge and face % 2 == 1) for face, sector in faces)
    return Die(landings, rules.note("faces_sector", "odd_touches_edge"))


def choice_objections(state: State, kind: Terrain, slope: Terrain | None) -> Iterator[Objection]:
    """Why the player who is to choose may not have a type, whatever its size."""
    territory, rules, duty = state.battlefield.territory, state.rules, state.duty
    had = {each for pick in state.picks if rules.lost_counts or pick.fate in ON_TABLE for each in pick.kinds}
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


def stock_choices(state: State) -> list["Choose"]:
    """Every type that may be chosen now, with each slope that it may have."""
    pairs = ((kind, slope) for kind in Terrain for slope in (SLOPES if kind is Terrain.TERRAINED_HILLS else [None]))
    return [Choose(kind, slope=slope) for kind, slope in pairs if not any(choice_objections(state, kind, slope))]


def own_choices(state: State) -> list["Choose"]:
    """Every piece of the collection that may be chosen now, with each slope that it may have."""
    choices = []
    for piece in state.collection:
        kind, slope = Terrain(piece.kind), slope_of(piece)
        if piece.name not in state.table and serves(piece.shape, limits(state), state.bw, state.rules):
            options = SLOPES if kind is Terrain.TERRAINED_HILLS and not slope else (slope,)
            legal = (each for each in options if not any(choice_objections(state, kind, each)))
            choices += [Choose(kind, slope=each, own=piece.name) for each in legal]
    return choices


@checked
class Choose(Action[State]):
    """Pick a type in a stock outline, an outline in centimetres, or a piece of your `own`; then roll its sector."""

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
            return replace(self, outline=stock_outline(self.kind, limits(state), state.bw, state.turn))
        return self

    def _piece(self, state: State) -> Piece:
        """The piece of a resolved choice, centred on the origin."""
        if self.own:
            piece = replace(state.collection[self.own], kind=str(self.kind))
        else:
            piece = Piece(state.free_name(str(self.kind)), str(self.kind), polygon(self.outline))
        return furnished(piece, self.slope).moved((-piece.centre[0], -piece.centre[1]))

    def objections(self, state: State) -> Iterator[Objection]:
        state.require(Stage.CHOOSE, "choose a piece")
        piece = self._piece(state)
        if piece.name in state.table:
            raise impossible("Choosing", f"{piece.name} is already on the table. Choose another piece.")
        if (corners := shapely.get_num_coordinates(piece.shape) - 1) > MOST_CORNERS:
            mend = f"the limit for placing is {MOST_CORNERS}. Try outline.simplify(0.1)."
            raise impossible("Shapes", f"{piece.name} has {corners} corners; {mend}")
        yield from choice_objections(state, Terrain(piece.kind), self.slope)
        yield from size_objections(Sizing(piece.shape, state.scale, state.rules), limits(state))

    def apply(self, state: State, dice: Dice) -> State:
        piece, duty, slot = self._piece(state), state.duty, None
        rolls = duty.purpose is not Purpose.FLANK and piece.kind != Terrain.COASTAL_DUNES
        if duty.purpose is Purpose.COMPULSORY:
            slot = slot_for(Terrain(piece.kind), self.slope, state.rules) or going_of(piece)
        for _ in range(1 + rolls * state.rules.room_rerolls):
            landing = dice.roll("sector", duty.player, sector_die(state.rules)) if rolls else None
            pick = Pick(duty, Fate.IN_HAND, piece.name, kinds_of(piece), slot, landing)
            held = replace(state, picks=(*state.picks, pick), hand=piece)
            if landing and landing.sector is Sector.CENTRE and barred_from_centre(piece):
                return concluded(held, Fate.CENTRE)
            if fitting_turn(placing_terms(held), piece) is not None:
                return held
        return concluded(held, Fate.NO_ROOM)

    def describe(self, before: State, after: State) -> str:
        pick = after.picks[-1]
        where = f"on the {pick.duty.flank} flank" if pick.duty.flank else "beside the water"
        if pick.landing:
            where = f"in the {pick.landing.sector} sector" + ", touching an edge" * pick.landing.on_edge
        sequels = {
            Fate.CENTRE: " It may not go in the centre, so it is lost.",
            Fate.NO_ROOM: f" It has no room {where}, so it is lost{after.rules.note('room_rerolls')}.",
        }
        sequel = sequels.get(pick.fate, f" It goes {where}.")
        slope = f", with slopes of {self.slope}" * bool(self.slope)
        return f"The {pick.duty.player} chooses {pick.name}{slope}.{sequel}"


def concluded(state: State, fate: Fate) -> State:
    """The state with the latest pick finished."""
    return replace(state, picks=(*state.picks[:-1], replace(state.picks[-1], fate=fate)), hand=None, options=())


@checked
class Pass(Action[State]):
    """Give up one optional pick, or a piece in hand that new house rules have left no room for."""

    def objections(self, state: State) -> Iterator[Objection]:
        if state.hand:
            if fitting_turn(placing_terms(state), state.hand) is not None:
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
