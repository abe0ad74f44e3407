"""Direct fire: who may shoot at whom, with how many dice, and the exact odds of it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial, reduce
from math import dist
from operator import add
from typing import NamedTuple, cast

import shapely

from kit.games.flames_of_war.battle import B, Battle, Phase
from kit.games.flames_of_war.casualties import Harm, armour_save, harmed, soft_save
from kit.games.flames_of_war.core_rules import Firepower, key_for
from kit.games.flames_of_war.ratings import Weapon
from kit.games.flames_of_war.seeing import SightLine, team_line
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice, at_least
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.units import TOLERANCE


class Hit(NamedTuple):
    """All that decides what one hit does."""

    target: str
    weapon: Weapon
    long_range: bool
    bulletproof: bool


class Volley(NamedTuple):
    """Dice that are thrown together, and the hits that they might score, on the easiest target first."""

    score: int
    dice: int
    shooters: tuple[str, ...]
    choices: tuple[Hit, ...]


def firepower(battle: Battle, weapon: Weapon) -> Firepower:
    if weapon is Weapon.NONE:
        return Firepower(0, 0, 0, 7)
    stats: Firepower = getattr(battle.rules, key_for("weapon", weapon))
    return stats


def fire_hindrance(battle: Battle, stand: Stand) -> str:
    """Why a team can't shoot at all, as the end of a sentence; empty if it can."""
    if stand.team.armament is Weapon.NONE:
        return "is unarmed"
    if stand.progress.doubled and not battle.rules.double_and_shoot:
        return f"moved At the Double{battle.rules.note('double_and_shoot')}"
    return stand.hindrance or "has fired this turn" * stand.progress.fired


def gone_to_ground(stand: Stand) -> bool:
    return not (stand.moved or stand.progress.fired)


def score_to_hit(battle: Battle, target: Stand, distance: float, concealed: bool) -> int:
    rating: int = getattr(battle.rules.to_hit, battle.platoon_of(target).skill)
    return rating + _is_long(battle, distance) + concealed + (concealed and gone_to_ground(target))


def _is_long(battle: Battle, distance: float) -> bool:
    return distance > battle.rules.long_range * battle.inch + TOLERANCE


def _shot(battle: Battle, shooter: Stand, target: Stand, sighting: float | None) -> tuple[int, float, Hit] | Objection:
    """The score, the range and the hit; or what prevents the shot."""
    weapon, distance = shooter.team.armament, battle.base(shooter).distance(battle.base(target))

    def prevented(rule: str, why: str) -> Objection:
        return Objection(rule, f"{shooter.name} {why}.", shapely.linestrings([shooter.at, target.at]), firm=True)

    limits = {f"its {weapon.replace('mg', 'MG')} reaches": firepower(battle, weapon).range * battle.inch}
    if sighting is not None and not target.progress.fired:
        limits["tonight it sees"] = sighting
    for words, limit in limits.items():
        if distance > limit + TOLERANCE:
            return prevented(
                "Range", f"is {battle.show(distance, limit)} from {target.name}; {words} {battle.show(limit)}"
            )
    line: SightLine = team_line(battle, shooter, target)
    if not line.seen:
        return prevented("Line of sight", f"can't see {target.name}, for {line.by} is in the way")
    score = score_to_hit(battle, target, distance, line.concealed)
    if score > 6 and not battle.rules.sixes_always_hit:
        return prevented("Shooting", f"needs {score} to hit {target.name}, and 7 or more cannot hit (assumed)")
    return min(score, 6), distance, Hit(target.name, weapon, _is_long(battle, distance), line.bulletproof)


def volleys(
    battle: Battle,
    shooters: Sequence[Stand],
    targets: Sequence[Stand],
    sighting: float | None = None,
    full_rate: bool = False,
) -> list[Volley]:
    """Each team fires at the score of its easiest target; teams that need the same dice roll together."""
    merged: dict[tuple[int, frozenset[Hit]], Volley] = {}
    for shooter in shooters:
        shots = sorted(
            shot for each in targets if not isinstance(shot := _shot(battle, shooter, each, sighting), Objection)
        )
        if not shots:
            continue
        slowed = shooter.moved or (battle.command(shooter.platoon).pinned and battle.rules.pinned_fire_slowly)
        dice = 1 if slowed and not full_rate else firepower(battle, shooter.team.armament).rate_of_fire
        dice *= battle.rules.double_dice if battle.stand(shots[0][2].target).progress.doubled else 1
        score, choices = shots[0][0], tuple(hit for *_, hit in shots)
        earlier = merged.get(key := (score, frozenset(choices)), Volley(score, 0, (), choices))
        merged[key] = earlier._replace(dice=earlier.dice + dice, shooters=(*earlier.shooters, shooter.name))
    return list(merged.values())


def _hits(volley: Volley, actor: str, dice: Dice) -> int:
    return dice.tally("to hit", actor, at_least(volley.score), volley.dice)[True]


def _spread(volley: Volley, scored: tuple[Hit, ...], count: int) -> tuple[Hit, ...]:
    """Hits added to those already scored, each on whichever of the volley's targets has had fewest."""
    hits, taken = list(scored), Counter(hit.target for hit in scored)
    for _ in range(count):
        hits.append(min(volley.choices, key=lambda choice: taken[choice.target]))
        taken[hits[-1].target] += 1
    return tuple(sorted(hits))


def harm_of(battle: Battle, hit: Hit, dice: Dice) -> Harm | None:
    target, stats = battle.stand(hit.target), firepower(battle, hit.weapon)
    telling = at_least(stats.firepower, battle.rules.note(key_for("weapon", hit.weapon)))
    if target.team.armour is not None:
        return armour_save(target, target.team.armour + hit.long_range, stats.anti_tank, telling, dice)
    if soft_save(battle, target, dice) or (hit.bulletproof and not dice.roll("Firepower test", target.name, telling)):
        return None
    return Harm.DESTROYED


def fire(battle: B, plan: Sequence[Volley], dice: Dice) -> tuple[B, int]:
    """The battle after some volleys, and how many hits they scored."""
    scored: tuple[Hit, ...] = ()
    for volley in plan:
        scored = _spread(volley, scored, _hits(volley, battle.stand(volley.shooters[0]).platoon, dice))
    struck: dict[str, Stand] = {}
    for hit in scored:
        if (target := struck.get(hit.target, battle.stand(hit.target))).on_table:
            struck[hit.target] = harmed(target, harm_of(battle, hit, dice))
    return battle.with_stands(struck.values()), len(scored)


class FireOdds(NamedTuple):
    hits: Odds[int]
    destroyed: Odds[int]
    pinned: Fraction


def _plan_odds(battle: Battle, plan: Sequence[Volley]) -> Odds[tuple[int, int]]:
    """The odds of (hits, teams destroyed). Each small rule is branched alone, and the rest is arithmetic."""
    none: tuple[Hit, ...] = ()
    spreads = Odds({none: 1})
    for volley in plan:
        hits = Odds.of(partial(_hits, volley, ""))
        spreads = spreads.then(lambda scored, volley=volley, hits=hits: hits.map(partial(_spread, volley, scored)))  # type: ignore[misc]
    choices = {hit for volley in plan for hit in volley.choices}
    spared = {hit: 1 - Odds.of(partial(harm_of, battle, hit)).get(Harm.DESTROYED, Fraction(0)) for hit in choices}

    def outcome(scored: tuple[Hit, ...]) -> Odds[tuple[int, int]]:
        survival: dict[str, Fraction] = {}
        for hit in scored:
            survival[hit.target] = survival.get(hit.target, Fraction(1)) * spared[hit]
        losses = reduce(add, (Odds({0: chance, 1: 1 - chance}) for chance in survival.values()), Odds({0: 1}))
        return losses.map(lambda lost: (len(scored), lost))

    return spreads.then(outcome)


@checked
class Shoot(Action[Battle]):
    """A team or a platoon fires at an enemy team or platoon. At night it first rolls to see how far it sees."""

    who: str
    target: str

    def resolved(self, state: Battle) -> "Shoot":
        state.require("Shooting", Phase.SHOOTING)
        if state.own_teams(self.who)[0].side is state.teams(self.target)[0].side:
            raise impossible("Shooting", f"{self.target} is on the same side. Pick an enemy.")
        return Shoot(state.spelling(self.who), state.spelling(self.target))

    def _shooters(self, state: Battle) -> list[Stand]:
        return [stand for stand in state.teams(self.who) if not fire_hindrance(state, stand)]

    def _sighting(self, state: Battle, dice: Dice | None) -> float | None:
        """How far the platoon sees, if it is dark: what it rolled this turn, or rolls now, or with no dice, at best."""
        command = state.command(state.teams(self.who)[0].platoon)
        if not state.night or command.sighting is not None:
            return command.sighting
        return (dice.roll("night sighting", command.name, D6) if dice else 6) * state.rules.night_sight * state.inch

    def plan(self, state: Battle, sighting: float | None) -> list[Volley]:
        return volleys(state, self._shooters(state), state.teams(self.target), sighting)

    def objections(self, state: Battle) -> Iterator[Objection]:
        shooters, sighting = self._shooters(state), self._sighting(state, None)
        if not shooters:
            first = state.teams(self.who)[0]
            raise impossible("Shooting", f"{first.name} {fire_hindrance(state, first)}, so it can't shoot.")
        pairs = [(shooter, target) for shooter in shooters for target in state.teams(self.target)]
        pairs.sort(key=lambda pair: dist(pair[0].at, pair[1].at))
        if all(isinstance(_shot(state, *pair, sighting), Objection) for pair in pairs):
            yield cast(Objection, _shot(state, *pairs[0], sighting))

    def odds(self, state: Battle) -> FireOdds:
        """The exact odds of the hits, the teams destroyed and the pinning."""
        joint = Odds.of(partial(self._sighting, state)).then(lambda sees: _plan_odds(state, self.plan(state, sees)))
        target = state.command(state.teams(self.target)[0].platoon)
        pinned = joint.chance(lambda pair: target.pinned or target.hits + pair[0] >= state.rules.hits_to_pin)
        return FireOdds(joint.map(lambda pair: pair[0]), joint.map(lambda pair: pair[1]), pinned)

    def apply(self, state: B, dice: Dice) -> B:
        mine, theirs = (state.teams(name)[0].platoon for name in (self.who, self.target))
        plan = self.plan(state, sighting := self._sighting(state, dice))
        state, hits = fire(state, plan, dice)
        firers = (state.stand(name) for volley in plan for name in volley.shooters)
        state = state.with_stands(replace(each, progress=replace(each.progress, fired=True)) for each in firers)
        target = state.command(theirs)
        hits += target.hits
        target = replace(target, hits=hits, pinned=target.pinned or hits >= state.rules.hits_to_pin)
        return state.with_commands([replace(state.command(mine), sighting=sighting), target])

    def describe(self, before: Battle, after: Battle) -> str:
        platoon = before.teams(self.target)[0].platoon
        if not any(after.stand(each.name).progress.fired for each in self._shooters(before)):
            return f"{self.who} peers into the dark, and can't see {self.target}."
        hits = after.command(platoon).hits - before.command(platoon).hits
        return f"{self.who} fires at {self.target}: {counted(hits, 'hit')}.{toll(before, after)}"


def toll(before: Battle, after: Battle) -> str:
    """The losses and pinnings between two states, as sentences."""
    pairs = [(was, after.stand(was.name)) for was in before.on_table()]
    outcomes = {
        "Destroyed": [now.name for _, now in pairs if now.fate is Fate.DESTROYED],
        "Bailed out": [now.name for was, now in pairs if now.on_table and now.bailed_out > was.bailed_out],
        "Pinned down": [each.name for each in before.commands if after.command(each.name).pinned > each.pinned],
    }
    return "".join(f" {what}: {listed(names)}." for what, names in outcomes.items() if names)
