"""Putting stands on the table, and the umpire's corrections to them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, replace
from itertools import groupby
from typing import Annotated

import shapely
from pydantic import Field

from kit.games.megablitz.map.ground import Ground, pace_of
from kit.games.megablitz.ratings import Fate, Order, Phase, Role, Side, Viewer
from kit.games.megablitz.state.stands import MOST_STANDS, Formation, Points, Stand
from kit.games.megablitz.state.state import State, place, require_on_table
from kit.games.megablitz.turn.action import PhaseAction, called
from kit.games.megablitz.turn.orders import lost_hqs
from kit.play.checked import LONGEST_NAME, Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import choose, fold, listed, require_unique
from kit.play.objections import Objection, impossible
from kit.table.geometry.shapes import carried, middle


def marked(state: State) -> State:
    """The state with a marker for each stand that has come into view. They run west to east, so as to tell nothing."""
    if state.phase is Phase.SET_UP:
        return state
    issued = Counter(stand.marker.rpartition(" ")[0] for stand in state.stands)
    newcomers = []
    for stand in sorted((each for each in state.stands if not each.marker), key=lambda each: each.at or (0, 0)):
        if stand.at or stand.flies:
            series = stand.side.title() + (" air" if stand.flies else "")
            issued[series] += 1
            newcomers.append(replace(stand, marker=f"{series} {issued[series]}"))
    return state.with_stands(newcomers)


def require_sound(state: State) -> None:
    """Refuse an order of battle that contradicts itself."""
    if len(state.stands) > MOST_STANDS:
        raise impossible("Stands", f"That makes {len(state.stands)} stands; the limit is {MOST_STANDS}.")
    markers = (stand.marker for stand in state.stands if stand.marker)
    require_unique([*state.formations, *(stand.name for stand in state.stands), *markers], "stands or formations")
    for formation, members in state.formations.items():
        if len({stand.side for stand in members}) > 1:
            raise impossible("Formations", f"{formation} has stands of both sides. Give one side's another name.")
    depots = {(stand.name, stand.side) for stand in state.stands if stand.role is Role.LOGISTIC}
    for stand in state.stands:
        if stand.at:
            require_on_table(state, stand.at)
        if stand.depot and (stand.depot, stand.side) not in depots:
            raise impossible(
                "Supply", f"{stand.name} draws on {stand.depot!r:.80}, which is no logistic stand of its side."
            )


def told_apart(present: Sequence[Stand], formations: Sequence[Formation]) -> list[Stand]:
    """The stands of some formations as they are known in play, where a name that both sides use has its side's too.

    >>> told_apart([], [Formation(f"{side} corps", side, [Stand("HQ")]) for side in Side])
    [<Stand 'HQ (Blue)': blue combat, 1 SP>, <Stand 'HQ (Red)': red combat, 1 SP>]
    """
    stands = [stand for formation in formations for stand in formation.mustered()]
    before, new = ({(s.side, fold(name)) for s in each for name in (s.name, s.formation)} for each in (present, stands))

    def known(name: str, side: Side) -> str:
        if not name or (side, fold(name)) in before:
            return name
        longer = f"{name[: LONGEST_NAME - 7]} ({side.title()})"
        shared = (side.enemy, fold(name)) in before or (side.enemy, fold(name)) in new
        return longer if shared or (side, fold(longer)) in before else name

    return [
        replace(s, name=known(s.name, s.side), formation=known(s.formation, s.side), depot=known(s.depot, s.side))
        for s in stands
    ]


def can_stand(ground: Ground, stand: Stand, at: Point) -> bool:
    """Whether a stand can be at a point under any order. Retreat is the one that takes it everywhere."""
    return ground.bears(pace_of(stand.mobility, Order.RETREAT, stand.amphibious), at)


def footing_faults(state: State, stand: Stand, at: Point) -> Iterator[Objection]:
    require_on_table(state, at)
    if not can_stand(state.ground, stand, at):
        message = f"{stand.name} is a {stand.mobility} stand, and can't stand at {place(at)}."
        yield Objection("Terrain", message, shapely.Point(at).buffer(state.km / 2))


@checked
class Muster(PhaseAction):
    """Add a formation, or more stands to one, in the set-up or as reinforcements."""

    formation: Formation

    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        return _joining_faults(state, [self.formation])

    def apply(self, state: State, dice: Dice) -> State:
        return _joined(state, [self.formation])


@checked
class Enlist(PhaseAction):
    """Muster several formations in one step; in the set-up they replace the troops of each side among them."""

    formations: Annotated[tuple[Formation, ...], Field(min_length=1)]

    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        return _joining_faults(making_way(state, self.formations), self.formations)

    def apply(self, state: State, dice: Dice) -> State:
        return _joined(making_way(state, self.formations), self.formations)


def making_way(state: State, formations: Sequence[Formation]) -> State:
    """The state without the troops that some formations would replace, which after the set-up is none."""
    for side in Side:
        kept = tuple(stand for stand in state.stands if stand.side is not side)
        if state.phase is Phase.SET_UP and kept != state.stands and any(each.side is side for each in formations):
            state = replace(state, stands=kept).told(f"{side.title()}'s troops are disbanded.", side)
    return state


def _joining_faults(state: State, formations: Sequence[Formation]) -> Iterator[Objection]:
    stands = told_apart(state.stands, formations)
    require_sound(replace(state, stands=(*state.stands, *stands)))
    return (fault for stand in stands if stand.at for fault in footing_faults(state, stand, stand.at))


def _joined(state: State, formations: Sequence[Formation]) -> State:
    stands = told_apart(state.stands, formations)
    state = marked(state.with_stands(stands))
    for (formation, side), members in groupby(stands, lambda stand: (stand.formation, stand.side)):
        state = state.told(f"{formation} musters {listed(stand.name for stand in members)}.", side)
    return state


@checked
class Disband(PhaseAction):
    """Strike a stand or a formation from the order of battle."""

    who: Title

    phases = (Phase.SET_UP,)
    _umpire_only = True

    def _check(self, state: State) -> None:
        self._gone(state)

    def apply(self, state: State, dice: Dice) -> State:
        gone = self._gone(state)
        names = [stand.name for stand in gone]
        kept = (replace(each, depot="") if each.depot in names else each for each in state.stands if each not in gone)
        return replace(state, stands=tuple(kept)).told(f"Disbanded: {listed(names)}.", gone[0].side)

    def _gone(self, state: State) -> list[Stand]:
        name = state.whole_name(self.who)
        return state.formations.get(name) or [state.stand(name)]


@checked
class Deploy(PhaseAction):
    """Put a stand, or a formation in its present shape, at a point; after the set-up it takes an umpire's ruling."""

    who: Title
    at: Point

    def _faults(self, state: State) -> Iterator[Objection]:
        if state.phase is not Phase.SET_UP:
            message = f"Stands are deployed in the set-up and moved in phase 2, and this is {state.caption}."
            yield Objection("Sequence of play", message, firm=state.viewer is not Viewer.UMPIRE)
        for stand in self._placed(state):
            yield from footing_faults(state, stand, stand.spot)

    def apply(self, state: State, dice: Dice) -> State:
        stands = self._placed(state)
        markers = {stand.marker for stand in stands}
        plots = tuple(plot for plot in state.plots if not markers & {plot.stand, plot.aboard})
        sorties = tuple(replace(each, done=True) if each.cargo == stands[0].name else each for each in state.sorties)
        line = f"{called(stands)} is placed at {place(self.at)}."
        return marked(replace(state, plots=plots, sorties=sorties).with_stands(stands)).told(line, stands[0].side)

    def _placed(self, state: State) -> list[Stand]:
        if (name := state.whole_name(self.who)) in state.named:
            return [replace(state.own(name), at=self.at)]
        x, y = middle(stand.spot for stand in state.group(name))
        return [replace(stand, at=carried(stand.spot, (self.at[0] - x, self.at[1] - y))) for stand in state.group(name)]


@checked
class Correct(PhaseAction):
    """Set a stand's SP, LOG or POL, for anything that the umpire settles outside the rules."""

    stand: Title
    _: KW_ONLY
    sp: Points | None = None
    log: Points | None = None
    pol: Points | None = None

    _umpire_only = True

    def _check(self, state: State) -> None:
        if not self._corrected(state).sp and state.phase in (Phase.SET_UP, Phase.MOVEMENT, Phase.INTENTIONS):
            raise impossible("Stands", "A stand can't be left with no SP in the set-up, or while stands are moving.")

    def apply(self, state: State, dice: Dice) -> State:
        stand = self._corrected(state)
        stocks = f", {stand.log} LOG and {stand.pol} POL" if stand.role is Role.LOGISTIC else ""
        return state.with_stands([stand]).told(f"The umpire gives {stand.name} {stand.sp} SP{stocks}.", stand.side)

    def _corrected(self, state: State) -> Stand:
        given = {"sp": self.sp, "log": self.log, "pol": self.pol}
        stand = state.own(self.stand)
        sp, log, pol = (getattr(stand, key) if value is None else value for key, value in given.items())
        lost = 0 if state.phase is Phase.SET_UP else max(stand.sp + stand.lost - sp, 0)
        return replace(stand, sp=sp, log=log, pol=pol, lost=lost, fate=Fate.FIGHTING if sp else Fate.DESTROYED)


@checked
class ReplaceHQ(PhaseAction):
    """Bring back a formation's lost HQ at full strength: `at` a point, or with the first of its stands."""

    formation: Title
    at: Point | None = None

    phases = (Phase.NEW_HQ,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        return footing_faults(state, hq := self._hq(state), hq.spot)

    def apply(self, state: State, dice: Dice) -> State:
        hq = self._hq(state)
        state = marked(state.with_stands([hq]))
        return state.told(lambda name: f"A new HQ, {name(state.stand(hq.name))}, sets up at {place(hq.spot)}.")

    def _hq(self, state: State) -> Stand:
        formation = choose(self.formation, state.formations, "formation")
        for hq in (each for each in lost_hqs(state) if each.formation == formation):
            first = state.group(formation)[0]
            anew = replace(hq, next_order=None, discovered=False, fate=Fate.FIGHTING, at=self.at or first.spot)
            return replace(anew, sp=hq.sp + hq.lost, lost=0, nights=first.nights, order=Order.STATIC)
        raise impossible("Lost HQ", f"{formation} has no HQ to replace.")


@checked
class Weather(PhaseAction):
    """Say whether the weather is poor, which hampers recce."""

    poor: bool

    _umpire_only = True

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, poor_weather=self.poor).told(f"The weather is {'poor' if self.poor else 'fair'}.")
