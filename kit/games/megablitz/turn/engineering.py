"""Engineers' work: ordered with the other orders, and finished when the umpire says so."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, replace

import numpy as np
import shapely

from kit.games.megablitz.map.ground import NEAR_MISS, Surface, Terrain, terrain_of
from kit.games.megablitz.ratings import Job, Phase, Role
from kit.games.megablitz.state.state import State, Work, place, require_on_table, within
from kit.games.megablitz.turn.action import PhaseAction, too_far
from kit.play.checked import Point, Title, checked
from kit.play.dice import Dice
from kit.play.names import unused
from kit.play.objections import Objection, impossible
from kit.table.table import Piece, Table


@checked
class Task(PhaseAction):
    """Set an engineer stand a job at a site, in place of any other, to work at in each phase 6 that finds it near."""

    engineer: Title
    job: Job
    at: Point

    phases = (Phase.ORDERS,)

    def _faults(self, state: State) -> Iterator[Objection]:
        stand = state.present(self.engineer)
        require_on_table(state, self.at)
        _changed(state, self.job, self.at)
        if stand.role is not Role.ENGINEER:
            yield Objection("Engineering", f"{stand.name} is a {stand.role} stand, not an engineer.")

    def apply(self, state: State, dice: Dice) -> State:
        stand = state.stand(self.engineer)
        kept = (work for work in state.works if work.done or work.engineer != stand.marker)
        state = replace(state, works=(*kept, Work(stand.marker, self.job, self.at, state.turn + 1)))
        return state.told(f"{stand.name} is to {self.job} at {place(self.at)}.", stand.side)


def under_way(state: State) -> list[Work]:
    """The unfinished jobs whose engineers are at their sites, for all to see."""
    ordered = ((work, state.stand(work.engineer)) for work in state.works if not work.done and work.since <= state.turn)
    return [work for work, stand in ordered if stand.on_table and within(state, stand.spot, work.at, "work_reach")]


@checked
class FinishWork(PhaseAction):
    """Enter that an engineer's job is done, or that it has `failed` and is given up."""

    engineer: Title
    _: KW_ONLY
    failed: bool = False

    phases = (Phase.ENGINEERING,)
    _umpire_only = True

    def _faults(self, state: State) -> Iterator[Objection]:
        work, stand = self._work(state), state.stand(self.engineer)
        if not self.failed:
            _changed(state, work.job, work.at)
            yield from too_far(
                state, "Engineering", f"{stand.name} is {{}} from the site", stand.spot, work.at, "work_reach"
            )

    def apply(self, state: State, dice: Dice) -> State:
        work, stand = self._work(state), state.stand(self.engineer)
        works = [each for each in state.works if each is not work]
        if not self.failed:
            state = replace(state, table=_changed(state, work.job, work.at))
            works += [replace(work, done=True)] if work.job is Job.FIELDWORKS else []
        result = "gives up its attempt" if self.failed else "finishes its work"
        return replace(state, works=tuple(works)).told(
            lambda name: f"{name(stand)} {result} to {work.job} at {place(work.at)}."
        )

    def _work(self, state: State) -> Work:
        stand = state.own(self.engineer)
        for work in state.works:
            if work.engineer == stand.marker and not work.done:
                return work
        raise impossible("Engineering", f"{stand.name} has no job. Set it one with the orders, in phase 12.")


def _changed(state: State, job: Job, at: Point) -> Table:
    """The table once a job is done. Fieldworks are only marked: the sheet gives them no effect."""
    if job is Job.BRIDGE:
        name = unused("New bridge", (piece.name for piece in state.table))
        return state.table.with_piece(Piece(name, Terrain.BRIDGE, _deck(state, at)))
    if job is Job.DEMOLITION:
        gaps = {
            each.name: each.shape.distance(shapely.Point(at))
            for each in state.table
            if terrain_of(each) is Terrain.BRIDGE
        }
        if not gaps or min(gaps.values()) > NEAR_MISS * state.km:
            raise impossible("Engineering", f"There is no bridge at {place(at)}. Choose a point on one.")
        return state.table.without(min(gaps, key=gaps.__getitem__))
    return state.table


def _deck(state: State, at: Point) -> shapely.Geometry:
    """A bridge over the shortest crossing at a site."""
    wet, site = state.ground.surfaces[Surface.WET].shape, shapely.Point(at)
    if not wet.dwithin(site, NEAR_MISS * state.km):
        raise impossible("Engineering", f"There is no water to bridge at {place(at)}. Choose a point on a river.")
    centre = wet.intersection(site.buffer(2 * NEAR_MISS * state.km)).buffer(-0.01 * state.km)
    centre = shapely.Point(shapely.shortest_line(wet if centre.is_empty else centre, site).coords[0])
    angles, longest = np.radians(np.arange(0, 180, 10)), state.rules.longest_bridge
    reach = np.column_stack([np.cos(angles), np.sin(angles)]) * 2 * longest * state.km
    spans = shapely.get_parts(
        shapely.intersection(shapely.linestrings(np.stack([-reach, reach], 1) + centre.coords[0]), wet)
    )
    span = min(spans[shapely.dwithin(spans, centre, 0.001 * state.km)], key=shapely.length)
    if span.length > longest * state.km:
        raise impossible(
            "Engineering", f"The water at {place(at)} is over {longest:g} km wide{state.rules.note('longest_bridge')}."
        )
    return span.buffer(state.rules.bridge_width * state.km / 2, cap_style="square").intersection(state.table.shape)
