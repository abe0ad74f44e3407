"""Shooting at and from the fort, Bunker Busters, and its fields of fire."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import ClassVar, cast

import shapely
from shapely import Geometry

from kit.games.flames_of_war import shooting
from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.casualties import harmed
from kit.games.flames_of_war.fort import views
from kit.games.flames_of_war.fort.moving import holding_news
from kit.games.flames_of_war.fort.plan import Section
from kit.games.flames_of_war.fort.state import Speciality, State
from kit.games.flames_of_war.gunnery import (
    FireOdds,
    Gunnery,
    Hit,
    Volley,
    fire,
    fire_odds,
    firepower,
    harm_of,
    having_fired,
    hit_odds,
    hits_of,
    weapon_range,
)
from kit.games.flames_of_war.ratings import Weapon
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import checked
from kit.play.dice import Dice

GUNNERY = Gunnery(
    line=partial(views.sight_line, to_shoot=True),
    grounded=views.gone_to_ground,
    apart=lambda state, stand: state.has(stand, Speciality.BUNKER_BUSTER),
)


def occupants(state: State, section: Section) -> list[Stand]:
    return [stand for stand in state.on_table() if state.post(stand).section is section]


def blast(state: State, volley: Volley) -> list[Hit]:
    """What each of a Bunker Buster's hits becomes: one on every team in that wall or tower, on both levels."""
    aimed = volley.choices[0]
    section = state.post(state.stand(aimed.target)).section
    if section is None or not state.has(state.stand(volley.shooters[0]), Speciality.BUNKER_BUSTER):
        return []
    return [aimed._replace(target=stand.name) for stand in occupants(state, section)]


def let_fly(state: State, plan: Sequence[Volley], dice: Dice) -> tuple[State, Counter[str]]:
    """The siege after some volleys at one platoon, and the hits on each platoon."""
    blasts = {volley: blast(state, volley) for volley in plan}
    state, plain = fire(state, [volley for volley in plan if not blasts[volley]], dice)
    tally = Counter({state.stand(volley.choices[0].target).platoon: plain for volley in plan[:1]})
    for hit in [hit for volley in plan if blasts[volley] for hit in blasts[volley] * hits_of(state, volley, dice)]:
        tally[(target := state.stand(hit.target)).platoon] += 1
        if target.on_table:
            state = state.with_stands([harmed(target, harm_of(state, hit, dice))])
    return state, tally


@checked
class Shoot(shooting.Shoot):
    """A team or a platoon fires at another. Its Bunker Busters fire on a wall first; shoot again with the rest."""

    gunnery: ClassVar[Gunnery] = GUNNERY

    def plan(self, state: Battle, sighting: float | None = None) -> list[Volley]:
        plan = super().plan(state, sighting)
        return [volley for volley in plan if blast(cast(State, state), volley)] or plan

    def odds(self, state: Battle) -> FireOdds:
        blasts = {volley: tuple(blast(cast(State, state), volley)) for volley in self.plan(state)}
        if not any(blasts.values()):
            return super().odds(state)
        scored = hit_odds(state, list(blasts), lambda volley, earlier, count: earlier + blasts[volley] * count)
        return fire_odds(state, scored, state.teams(self.target)[0].platoon)

    def apply(self, state: B, dice: Dice) -> B:
        siege, tally = let_fly(cast(State, state), plan := self.plan(state), dice)
        return cast(B, having_fired(siege, plan, tally))

    def describe(self, before: Battle, after: Battle) -> str:
        was, now = cast(State, before), cast(State, after)
        hit = sum(each.hits for each in after.commands) > sum(each.hits for each in before.commands)
        caught = hit and any(blast(was, volley) for volley in self.plan(was))
        blasted = " A Bunker Buster's hit strikes every team in that wall or tower." * caught
        return super().describe(before, after) + blasted + holding_news(was, now)


def field_of_fire(state: State, teams: Sequence[Stand]) -> Geometry:
    """The ground outside the fort that any of some teams can shoot at."""
    armed = (stand for stand in teams if weapon_range(state, stand))
    fields = (
        views.seen_outside(state, views.eyes(state, stand, to_shoot=True), stand.team.arm)
        & state.base(stand).buffer(weapon_range(state, stand))
        for stand in armed
    )
    return shapely.union_all([shapely.Polygon(), *fields])


def garrison_of(state: State) -> list[Stand]:
    """The teams inside, of the side that holds the fort."""
    return [stand for stand in state.on_table(state.holder) if state.plan.holds(stand.at)]


def dead_ground(state: State) -> Geometry:
    """The ground within rifle range of the walls that none of the garrison can shoot at."""
    near = state.plan.square.buffer(firepower(state, Weapon.RIFLE).range * state.inch) & state.table.shape
    return near - state.plan.square - field_of_fire(state, garrison_of(state))
