"""The one Shoot: who may fire at whom, with how many dice, what the hits do, and the exact odds of it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from itertools import product
from math import dist
from operator import add
from typing import NamedTuple, cast

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.casualties import Harm, armour_save, harmed, soft_save, toll
from kit.games.flames_of_war.battle.sight import eyes, gone_to_ground, seen_outside, team_line
from kit.games.flames_of_war.battle.state import Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.rules.house_rules import Firepower, key_for
from kit.games.flames_of_war.rules.ratings import Arm, Speciality, Topic, Weapon
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice, at_least
from kit.play.frozen import changed
from kit.play.names import counted
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.paths import line_of

MOST_WAYS = 20_000
MACHINE_GUNS = frozenset({Weapon.MG, Weapon.HEAVY_MG})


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
    blast: tuple[Hit, ...] = ()  # a Bunker Buster's, which each of its hits becomes


def firepower(state: State, weapon: Weapon) -> Firepower:
    if weapon is Weapon.NONE:
        return Firepower(0, 0, 0, 7)
    stats: Firepower = getattr(state.rules, key_for("weapon", weapon))
    return stats


def fire_hindrance(state: State, stand: Stand) -> str:
    """Why a team can't shoot at all, as the end of a sentence; empty if it can."""
    if stand.team.armament is Weapon.NONE:
        return "is unarmed"
    if stand.progress.doubled and not state.rules.double_and_shoot:
        return f"moved At the Double{state.rules.note('double_and_shoot')}"
    return stand.hindrance or ("has fired this turn" if stand.progress.fired else "")


def rate_of_fire(state: State, stand: Stand, full_rate: bool = False) -> int:
    """A team's dice, as its move and any pinning leave them."""
    weapon, rules = stand.team.armament, state.rules
    rate = firepower(state, weapon).rate_of_fire
    mounted = stand.team.arm is Arm.VEHICLE and weapon in MACHINE_GUNS and rules.vehicle_mgs_fire_on_the_move
    if stand.moved and not (mounted or full_rate):
        rate = 1
    if state.is_pinned(stand) and rules.pinned_fire_slowly and not (full_rate and rules.pinned_defend_fully):
        rate = min(rate, rules.pinned_heavy_mg if weapon is Weapon.HEAVY_MG else 1)
    return rate


def weapon_range(state: State, stand: Stand) -> float:
    return firepower(state, stand.team.armament).range * state.inch


class Shot(NamedTuple):
    score: int
    distance: float  # between centres, to choose between targets that are as easy
    hit: Hit


class Prevented(NamedTuple):
    """A rule that stops a shot. Most go unread, so the reason is put into words only when asked for."""

    rule: str
    why: Callable[[], str]


def aim(state: State, shooter: Stand, target: Stand, sighting: float | None = None) -> Shot | Prevented:
    """What one team needs to hit another, or why it can't. At night it sees as far as its `sighting`."""
    weapon, rules = shooter.team.armament, state.rules
    if weapon is Weapon.NONE:
        return Prevented("Shooting", lambda: "is unarmed")
    if not state.within(shooter, target, reach := weapon_range(state, shooter)):
        return _beyond(state, shooter, target, f"its {weapon.replace('mg', 'MG')} reaches", reach)
    if sighting is not None and not target.progress.fired and not state.within(shooter, target, sighting):
        return _beyond(state, shooter, target, "tonight it sees", sighting)
    if not (line := team_line(state, shooter, target, to_shoot=True)).seen:
        return Prevented("Line of sight", lambda: f"can't see {target.name}, for {line.by} is in the way")
    far = not state.within(shooter, target, rules.long_range * state.inch)
    score: int = getattr(rules.to_hit, state.platoon_of(target).skill)
    score += far + line.concealed + (line.concealed and gone_to_ground(state, target))
    if score > 6 and not rules.sixes_always_hit:
        return Prevented("Shooting", lambda: f"needs {score} to hit {target.name}, and 7 or more cannot hit (assumed)")
    return Shot(min(score, 6), dist(shooter.at, target.at), Hit(target.name, weapon, far, line.bulletproof))


def _beyond(state: State, shooter: Stand, target: Stand, words: str, limit: float) -> Prevented:
    def why() -> str:
        return f"is {state.show(state.gap(shooter, target), limit)} from {target.name}; {words} {state.show(limit)}"

    return Prevented("Range", why)


def volleys(
    state: State,
    shooters: Sequence[Stand],
    targets: Sequence[Stand],
    sighting: float | None = None,
    full_rate: bool = False,
) -> list[Volley]:
    """Each team fires at the score of its easiest target; teams that need the same dice roll together."""
    merged: dict[object, Volley] = {}
    for shooter in shooters:
        shots = [shot for target in targets if isinstance(shot := aim(state, shooter, target, sighting), Shot)]
        if not shots:
            continue
        scores, _, choices = zip(*sorted(shots), strict=True)
        score = scores[0]
        dice = rate_of_fire(state, shooter, full_rate)
        dice *= state.rules.double_dice if state.stand(choices[0].target).progress.doubled else 1
        blast = _blast(state, choices[0]) if state.has(shooter, Speciality.BUNKER_BUSTER) else ()
        key = (score, frozenset(choices), blast)
        if earlier := merged.get(key):
            merged[key] = earlier._replace(dice=earlier.dice + dice, shooters=(*earlier.shooters, shooter.name))
        else:
            merged[key] = Volley(score, dice, (shooter.name,), choices, blast)
    return list(merged.values())


def _blast(state: State, aimed: Hit) -> tuple[Hit, ...]:
    """What a Bunker Buster's hit on a team in a wall or tower becomes: one on every team there, on both levels."""
    section = state.post(state.stand(aimed.target)).section
    caught = (stand for stand in state.on_table() if section and state.post(stand).section is section)
    return tuple(aimed._replace(target=stand.name) for stand in caught)


def hits_of(state: State, volley: Volley, dice: Dice) -> int:
    platoon = state.stand(volley.shooters[0]).platoon
    return dice.tally("to hit", platoon, at_least(volley.score), volley.dice, Topic.HITTING)[True]


def _spread(volley: Volley, scored: tuple[Hit, ...], count: int) -> tuple[Hit, ...]:
    """Hits added to those already scored, each on whichever of the volley's targets has had fewest."""
    if volley.blast:
        return scored + volley.blast * count
    hits, taken = list(scored), Counter(hit.target for hit in scored)
    for _ in range(count):
        hits.append(min(volley.choices, key=lambda choice: taken[choice.target]))
        taken[hits[-1].target] += 1
    return tuple(sorted(hits))


def harm_of(state: State, hit: Hit, dice: Dice) -> Harm | None:
    target, stats = state.stand(hit.target), firepower(state, hit.weapon)
    telling = at_least(stats.firepower, state.rules.note(key_for("weapon", hit.weapon)))
    if target.team.armour is not None:
        return armour_save(target, target.team.armour + hit.long_range, stats.anti_tank, telling, dice)
    if soft_save(state, target, dice):
        return None
    if hit.bulletproof and not dice.roll("Firepower test", target.name, telling, Topic.FIREPOWER):
        return None
    return Harm.DESTROYED


def fire(state: State, plan: Sequence[Volley], dice: Dice) -> tuple[State, Counter[str]]:
    """The battle after some volleys, and how many hits they scored on each platoon."""
    scored: tuple[Hit, ...] = ()
    for volley in plan:
        scored = _spread(volley, scored, hits_of(state, volley, dice))
    struck: dict[str, Stand] = {}
    for hit in scored:
        if (target := struck.get(hit.target, state.stand(hit.target))).on_table:
            struck[hit.target] = harmed(target, harm_of(state, hit, dice))
    return state.with_stands(struck.values()), Counter(state.stand(hit.target).platoon for hit in scored)


def defensive_fire(state: State, defenders: Sequence[Stand], chargers: Sequence[Stand]) -> list[Volley]:
    return volleys(state, [each for each in defenders if not each.stuck], chargers, full_rate=True)


def having_fired(state: State, plan: Sequence[Volley], hits: Mapping[str, int]) -> State:
    """The battle with the shooters' turn used, and each platoon's hits counted towards pinning it."""
    firers = (state.stand(name) for volley in plan for name in volley.shooters)
    state = state.with_stands(changed(each, progress=changed(each.progress, fired=True)) for each in firers)
    if not hits:
        return state
    struck = (changed(state.command(name), hits=state.command(name).hits + count) for name, count in hits.items())
    return state.with_commands(changed(c, pinned=c.pinned or c.hits >= state.rules.hits_to_pin) for c in struck)


class FireOdds(NamedTuple):
    """The odds of the number of `hits` and of teams `destroyed`, and the chance that the target ends `pinned`."""

    hits: Odds[int]
    destroyed: Odds[int]
    pinned: Fraction


def hit_odds(state: State, plan: Sequence[Volley]) -> Odds[tuple[Hit, ...]]:
    """The odds of each set of hits that some volleys may score."""
    none: tuple[Hit, ...] = ()
    scored = Odds({none: 1})

    def more(volley: Volley, counts: Odds[int], earlier: tuple[Hit, ...]) -> Odds[tuple[Hit, ...]]:
        return counts.map(partial(_spread, volley, earlier))

    for volley in plan:
        if len(scored) * volley.dice > MOST_WAYS:
            raise impossible("Odds", "So many teams can score in too many ways to count. Ask about fewer at a time.")
        scored = scored.then(partial(more, volley, Odds.of(partial(hits_of, state, volley))))
    return scored


def harm_odds(state: State, hit: Hit) -> Odds[Harm | None]:
    return Odds.of(partial(harm_of, state, hit))


def fire_odds(state: State, scored: Odds[tuple[Hit, ...]], platoon: str) -> FireOdds:
    """What the hits may do. One hit on one team is branched, and the rest is arithmetic."""
    hits = {hit for each in scored for hit in each}
    spared = {hit: 1 - harm_odds(state, hit).get(Harm.DESTROYED, Fraction(0)) for hit in hits}

    def losses(each: tuple[Hit, ...]) -> Odds[int]:
        survival: dict[str, Fraction] = {}
        for hit in each:
            survival[hit.target] = survival.get(hit.target, Fraction(1)) * spared[hit]
        return reduce(add, (Odds({0: chance, 1: 1 - chance}) for chance in survival.values()), Odds({0: 1}))

    target = state.command(platoon)
    own = scored.map(lambda each: sum(state.stand(hit.target).platoon == platoon for hit in each))
    pinned = own.chance(lambda count: target.pinned or target.hits + count >= state.rules.hits_to_pin)
    return FireOdds(scored.map(len), scored.then(losses), pinned)


def field_of_fire(state: State, teams: Sequence[Stand]) -> Geometry:
    """The ground outside the fort that any of some teams can shoot at."""
    armed = (stand for stand in teams if weapon_range(state, stand))
    fields = (
        seen_outside(state, eyes(state, stand, to_shoot=True), stand.team.arm)
        & state.base(stand).buffer(weapon_range(state, stand))
        for stand in armed
    )
    return shapely.union_all([shapely.Polygon(), *fields])


def dead_ground(state: State) -> Geometry:
    """The ground within rifle range of the walls that none of the garrison can shoot at."""
    near = state.plan.square.buffer(firepower(state, Weapon.RIFLE).range * state.inch) & state.table.shape
    return near - state.plan.square - field_of_fire(state, garrison_of(state))


@checked
class Shoot(Action[State]):
    """A team or a platoon fires at an enemy team or platoon; at night, as far as it rolls to see."""

    who: str
    target: str

    def resolved(self, state: State) -> "Shoot":
        state.require("Shooting", Phase.SHOOTING)
        if state.own_teams(self.who)[0].side is state.teams(self.target, state.side.enemy)[0].side:
            raise impossible("Shooting", f"{self.target} is on the same side. Pick an enemy.")
        return changed(
            self, who=state.spelling(self.who, state.side), target=state.spelling(self.target, state.side.enemy)
        )

    def _shooters(self, state: State) -> list[Stand]:
        return [stand for stand in state.teams(self.who) if not fire_hindrance(state, stand)]

    def _sighting(self, state: State, dice: Dice | None) -> float | None:
        """How far the platoon sees in the dark: what it rolled this turn, or rolls now, or with no dice, at best."""
        command = state.command(state.teams(self.who)[0].platoon)
        if not state.night or command.sighting is not None:
            return command.sighting
        return (dice.roll("night sighting", command.name, D6) if dice else 6) * state.rules.night_sight * state.inch

    def _plan(self, state: State, sighting: float | None = None) -> list[Volley]:
        """The dice to be thrown. Bunker Busters fire on a wall first, and the rest of their platoon may follow."""
        plan = volleys(state, self._shooters(state), state.teams(self.target), sighting)
        return [volley for volley in plan if volley.blast] or plan

    def objections(self, state: State) -> Iterator[Objection]:
        shooters, sighting = self._shooters(state), self._sighting(state, None)
        if not shooters:
            first = state.teams(self.who)[0]
            raise impossible("Shooting", f"{first.name} {fire_hindrance(state, first)}, so it can't shoot.")
        pairs = sorted(product(shooters, state.teams(self.target)), key=lambda pair: dist(pair[0].at, pair[1].at))
        if not any(isinstance(aim(state, *pair, sighting), Shot) for pair in pairs):
            (shooter, target), (rule, why) = pairs[0], cast(Prevented, aim(state, *pairs[0], sighting))
            yield Objection(rule, f"{shooter.name} {why()}.", line_of([shooter.at, target.at]), firm=True)

    def odds(self, state: State) -> FireOdds:
        """The exact odds of the hits, the teams destroyed and the pinning."""
        scored = Odds.of(partial(self._sighting, state)).then(lambda sees: hit_odds(state, self._plan(state, sees)))
        return fire_odds(state, scored, state.teams(self.target)[0].platoon)

    def apply(self, state: State, dice: Dice) -> State:
        mine = state.teams(self.who)[0].platoon
        plan = self._plan(state, sighting := self._sighting(state, dice))
        if sighting is not None:
            state = state.with_commands([changed(state.command(mine), sighting=sighting)])
        state, hits = fire(state, plan, dice)
        return having_fired(state, plan, hits)

    def describe(self, before: State, after: State) -> str:
        platoon = before.teams(self.target)[0].platoon
        if not any(after.stand(each.name).progress.fired for each in self._shooters(before)):
            return f"{self.who} peers into the dark, and can't see {self.target}."
        hits = after.command(platoon).hits - before.command(platoon).hits
        caught = bool(hits and before.specialists) and any(volley.blast for volley in self._plan(before))
        blasted = " A Bunker Buster's hit strikes every team in that wall or tower." if caught else ""
        news = f"{toll(before, after)}{blasted}{holding_news(before, after)}"
        return f"{self.who} fires at {self.target}: {counted(hits, 'hit')}.{news}"
