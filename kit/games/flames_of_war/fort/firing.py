"""Shooting at and from the fort, Bunker Busters, and its fields of fire."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from math import dist, prod
from operator import add
from typing import NamedTuple, cast

import shapely
from shapely import Geometry

from kit.games.flames_of_war import shooting
from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.casualties import Harm, harmed
from kit.games.flames_of_war.fort import views
from kit.games.flames_of_war.fort.moving import holding_news
from kit.games.flames_of_war.fort.plan import Section
from kit.games.flames_of_war.fort.state import Speciality, State
from kit.games.flames_of_war.ratings import Weapon
from kit.games.flames_of_war.shooting import FireOdds, Hit, Volley, firepower, harm_of
from kit.games.flames_of_war.troops import Stand
from kit.play.checked import checked
from kit.play.dice import Dice, at_least
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.units import TOLERANCE


class Shot(NamedTuple):
    score: int
    distance: float
    hit: Hit


def weapon_range(state: State, stand: Stand) -> float:
    weapon = stand.team.armament
    return 0 if weapon is Weapon.NONE else firepower(state, weapon).range * state.inch


def shot(state: State, shooter: Stand, target: Stand) -> Shot | Objection:
    """What one team needs to hit another, or why it can't."""
    distance, limit = state.base(shooter).distance(state.base(target)), weapon_range(state, shooter)
    line = views.sight_line(state, shooter, target, to_shoot=True)
    # A team in a wall or tower is never Gone to Ground, just as if it had fired.
    seen_as = replace(target, progress=replace(target.progress, fired=not views.gone_to_ground(state, target)))
    score = shooting.score_to_hit(state, seen_as, distance, line.concealed)
    if distance > limit + TOLERANCE or not limit:
        why = f"is {state.show(distance, limit)} from {target.name}, and can shoot {state.show(limit)}"
    elif not line.seen:
        why = f"has no line of fire to {target.name}; it is blocked by {line.by}"
    elif score > 6 and not state.rules.sixes_always_hit:
        why = f"needs {score} to hit {target.name}, and 7 or more cannot hit (assumed)"
    else:
        far = distance > state.rules.long_range * state.inch + TOLERANCE
        return Shot(min(score, 6), distance, Hit(target.name, shooter.team.armament, far, line.bulletproof))
    return Objection("Shooting", f"{shooter.name} {why}.", shapely.LineString([shooter.at, target.at]), firm=True)


def volleys(state: State, shooters: Sequence[Stand], targets: Sequence[Stand], full_rate: bool = False) -> list[Volley]:
    """Each team's dice. Teams that need the same score against the same targets roll together."""
    plan: dict[object, Volley] = {}
    for stand in shooters:
        if shots := sorted(each for target in targets if isinstance(each := shot(state, stand, target), Shot)):
            score, hits, rules = shots[0].score, tuple(each.hit for each in shots), state.rules
            steady = full_rate or not (
                stand.moved or (state.command(stand.platoon).pinned and rules.pinned_fire_slowly)
            )
            count = firepower(state, stand.team.armament).rate_of_fire if steady else 1
            count *= rules.double_dice if state.stand(hits[0].target).progress.doubled else 1
            key = (score, frozenset(hits), state.has(stand, Speciality.BUNKER_BUSTER))
            _, more, names, hits = plan.get(key, (score, 0, (), hits))
            plan[key] = Volley(score, count + more, (*names, stand.name), hits)
    return list(plan.values())


def occupants(state: State, section: Section) -> list[Stand]:
    return [stand for stand in state.on_table() if state.post(stand).section is section]


def blast(state: State, volley: Volley) -> list[Hit]:
    """What each of a Bunker Buster's hits becomes: one on every team in that wall or tower, on both levels."""
    aimed = volley.choices[0]
    section = state.post(state.stand(aimed.target)).section
    if section is None or not state.has(state.stand(volley.shooters[0]), Speciality.BUNKER_BUSTER):
        return []
    return [aimed._replace(target=stand.name) for stand in occupants(state, section)]


def hits_of(volley: Volley, dice: Dice) -> int:
    return dice.tally("to hit", volley.shooters[0], at_least(volley.score), volley.dice)[True]


def let_fly(state: State, plan: Sequence[Volley], dice: Dice) -> tuple[State, Counter[str]]:
    """The siege after some volleys at one platoon, and the hits on each platoon."""
    blasts = {volley: blast(state, volley) for volley in plan}
    state, plain = shooting.fire(state, [volley for volley in plan if not blasts[volley]], dice)
    tally = Counter({state.stand(volley.choices[0].target).platoon: plain for volley in plan[:1]})
    for hit in [hit for volley in plan if blasts[volley] for hit in blasts[volley] * hits_of(volley, dice)]:
        tally[(target := state.stand(hit.target)).platoon] += 1
        if target.on_table:
            state = state.with_stands([harmed(target, harm_of(state, hit, dice))])
    return state, tally


@checked
class Shoot(shooting.Shoot):
    """A team or a platoon fires at another. Its Bunker Busters fire on a wall first; shoot again with the rest."""

    def plan(self, state: Battle, sighting: float | None = None) -> list[Volley]:
        siege = cast(State, state)
        plan = volleys(siege, self._shooters(state), state.teams(self.target))
        return [volley for volley in plan if blast(siege, volley)] or plan

    def resolved(self, state: Battle) -> "Shoot":
        named = super().resolved(state)
        return Shoot(named.who, named.target)

    def objections(self, state: Battle) -> Iterator[Objection]:
        if not (shooters := self._shooters(state)):
            first = state.teams(self.who)[0]
            raise impossible("Shooting", f"{first.name} {shooting.fire_hindrance(state, first)}; it can't shoot.")
        if not self.plan(state):
            pairs = ((stand, target) for stand in shooters for target in state.teams(self.target))
            nearest = min(pairs, key=lambda pair: dist(pair[0].at, pair[1].at))
            yield cast(Objection, shot(cast(State, state), *nearest))

    def odds(self, state: Battle) -> FireOdds:
        blasts = {volley: blast(cast(State, state), volley) for volley in self.plan(state)}
        if not any(blasts.values()):
            return super().odds(state)
        unharmed: dict[tuple[Hit, ...], int] = {(): 1}
        struck = Odds(unharmed)
        for volley, hits in blasts.items():
            struck = struck.then(partial(_with_blasts, volley, tuple(hits)))
        aimed_at = state.command(state.teams(self.target)[0].platoon)
        own = struck.map(lambda hits: sum(state.stand(hit.target).platoon == aimed_at.name for hit in hits))
        pinned = own.chance(lambda count: aimed_at.pinned or aimed_at.hits + count >= state.rules.hits_to_pin)
        return FireOdds(struck.map(len), struck.then(partial(_losses, state)), pinned)

    def apply(self, state: B, dice: Dice) -> B:
        siege, tally = let_fly(cast(State, state), plan := self.plan(state), dice)
        firers = (siege.stand(name) for volley in plan for name in volley.shooters)
        siege = siege.with_stands(replace(each, progress=replace(each.progress, fired=True)) for each in firers)
        hit = (replace(each, hits=each.hits + tally[each.name]) for each in siege.commands)
        pinned = (replace(each, pinned=each.pinned or each.hits >= state.rules.hits_to_pin) for each in hit)
        return cast(B, siege.with_commands(pinned))

    def describe(self, before: Battle, after: Battle) -> str:
        was, now = cast(State, before), cast(State, after)
        hit = sum(each.hits for each in after.commands) > sum(each.hits for each in before.commands)
        caught = hit and any(blast(was, volley) for volley in self.plan(was))
        blasted = " A Bunker Buster's hit strikes every team in that wall or tower." * caught
        return super().describe(before, after) + blasted + holding_news(was, now)


def _with_blasts(volley: Volley, hits: tuple[Hit, ...], earlier: tuple[Hit, ...]) -> Odds[tuple[Hit, ...]]:
    return Odds.of(partial(hits_of, volley)).map(lambda count: earlier + hits * count)


def _losses(state: Battle, hits: tuple[Hit, ...]) -> Odds[int]:
    spared = {hit: 1 - Odds.of(partial(harm_of, state, hit)).get(Harm.DESTROYED, Fraction(0)) for hit in set(hits)}
    lives = (Fraction(prod(spared[hit] for hit in hits if hit.target == name)) for name in {h.target for h in hits})
    return reduce(add, (Odds({0: chance, 1: 1 - chance}) for chance in lives), Odds({0: 1}))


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
