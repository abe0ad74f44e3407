"""Direct fire: who may shoot at whom, with how many dice, and the exact odds of it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import dist
from operator import add
from typing import NamedTuple

from kit.games.flames_of_war.battle import B, Battle
from kit.games.flames_of_war.casualties import Harm, armour_save, harmed, soft_save
from kit.games.flames_of_war.core_rules import Firepower, key_for
from kit.games.flames_of_war.ratings import Weapon
from kit.games.flames_of_war.troops import Stand
from kit.games.flames_of_war.walls import views
from kit.games.flames_of_war.walls.state import Speciality, Walled
from kit.play.actions import changed
from kit.play.dice import Dice, at_least
from kit.play.objections import impossible
from kit.play.odds import Odds

MOST_WAYS = 20_000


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


def weapon_range(battle: Battle, stand: Stand) -> float:
    return firepower(battle, stand.team.armament).range * battle.inch


class Shot(NamedTuple):
    score: int
    distance: float  # between centres, to choose between targets that are as easy
    hit: Hit


class Prevented(NamedTuple):
    """A rule that stops a shot. Most go unread, so the reason is put into words only when asked for."""

    rule: str
    why: Callable[[], str]


def aim(battle: Walled, shooter: Stand, target: Stand, sighting: float | None = None) -> Shot | Prevented:
    """What one team needs to hit another, or why it can't. At night it sees as far as its `sighting`."""
    weapon, rules = shooter.team.armament, battle.rules
    if weapon is Weapon.NONE:
        return Prevented("Shooting", lambda: "is unarmed")
    if not battle.within(shooter, target, reach := weapon_range(battle, shooter)):
        return _beyond(battle, shooter, target, f"its {weapon.replace('mg', 'MG')} reaches", reach)
    if sighting is not None and not target.progress.fired and not battle.within(shooter, target, sighting):
        return _beyond(battle, shooter, target, "tonight it sees", sighting)
    if not (line := views.sight_line(battle, shooter, target, to_shoot=True)).seen:
        return Prevented("Line of sight", lambda: f"can't see {target.name}, for {line.by} is in the way")
    far = not battle.within(shooter, target, rules.long_range * battle.inch)
    score: int = getattr(rules.to_hit, battle.platoon_of(target).skill)
    score += far + line.concealed + (line.concealed and views.gone_to_ground(battle, target))
    if score > 6 and not rules.sixes_always_hit:
        return Prevented("Shooting", lambda: f"needs {score} to hit {target.name}, and 7 or more cannot hit (assumed)")
    return Shot(min(score, 6), dist(shooter.at, target.at), Hit(target.name, weapon, far, line.bulletproof))


def _beyond(battle: Battle, shooter: Stand, target: Stand, words: str, limit: float) -> Prevented:
    def why() -> str:
        return f"is {battle.show(battle.gap(shooter, target), limit)} from {target.name}; {words} {battle.show(limit)}"

    return Prevented("Range", why)


def volleys(
    battle: Walled,
    shooters: Sequence[Stand],
    targets: Sequence[Stand],
    sighting: float | None = None,
    full_rate: bool = False,
) -> list[Volley]:
    """Each team fires at the score of its easiest target; teams that need the same dice roll together."""
    merged: dict[object, Volley] = {}
    for shooter in shooters:
        shots = [shot for target in targets if isinstance(shot := aim(battle, shooter, target, sighting), Shot)]
        if not shots:
            continue
        scores, _, choices = zip(*sorted(shots), strict=True)
        score = scores[0]
        slowed = shooter.moved or (battle.command(shooter.platoon).pinned and battle.rules.pinned_fire_slowly)
        dice = 1 if slowed and not full_rate else firepower(battle, shooter.team.armament).rate_of_fire
        dice *= battle.rules.double_dice if battle.stand(choices[0].target).progress.doubled else 1
        blast = _blast(battle, choices[0]) if battle.has(shooter, Speciality.BUNKER_BUSTER) else ()
        key = (score, frozenset(choices), blast)
        if earlier := merged.get(key):
            merged[key] = earlier._replace(dice=earlier.dice + dice, shooters=(*earlier.shooters, shooter.name))
        else:
            merged[key] = Volley(score, dice, (shooter.name,), choices, blast)
    return list(merged.values())


def _blast(battle: Walled, aimed: Hit) -> tuple[Hit, ...]:
    """What a Bunker Buster's hit on a team in a wall or tower becomes: one on every team there, on both levels."""
    section = battle.post(battle.stand(aimed.target)).section
    caught = (stand for stand in battle.on_table() if section and battle.post(stand).section is section)
    return tuple(aimed._replace(target=stand.name) for stand in caught)


def hits_of(battle: Battle, volley: Volley, dice: Dice) -> int:
    return dice.tally("to hit", battle.stand(volley.shooters[0]).platoon, at_least(volley.score), volley.dice)[True]


def _spread(volley: Volley, scored: tuple[Hit, ...], count: int) -> tuple[Hit, ...]:
    """Hits added to those already scored, each on whichever of the volley's targets has had fewest."""
    if volley.blast:
        return scored + volley.blast * count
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


def fire(battle: B, plan: Sequence[Volley], dice: Dice) -> tuple[B, Counter[str]]:
    """The battle after some volleys, and how many hits they scored on each platoon."""
    scored: tuple[Hit, ...] = ()
    for volley in plan:
        scored = _spread(volley, scored, hits_of(battle, volley, dice))
    struck: dict[str, Stand] = {}
    for hit in scored:
        if (target := struck.get(hit.target, battle.stand(hit.target))).on_table:
            struck[hit.target] = harmed(target, harm_of(battle, hit, dice))
    return battle.with_stands(struck.values()), Counter(battle.stand(hit.target).platoon for hit in scored)


def having_fired(battle: B, plan: Sequence[Volley], hits: Mapping[str, int]) -> B:
    """The battle with the shooters' turn used, and each platoon's hits counted towards pinning it."""
    firers = (battle.stand(name) for volley in plan for name in volley.shooters)
    battle = battle.with_stands(changed(each, progress=changed(each.progress, fired=True)) for each in firers)
    if not hits:
        return battle
    struck = (changed(battle.command(name), hits=battle.command(name).hits + count) for name, count in hits.items())
    return battle.with_commands(changed(c, pinned=c.pinned or c.hits >= battle.rules.hits_to_pin) for c in struck)


class FireOdds(NamedTuple):
    """The odds of the number of `hits` and of teams `destroyed`, and the chance that the target ends `pinned`."""

    hits: Odds[int]
    destroyed: Odds[int]
    pinned: Fraction


def hit_odds(battle: Battle, plan: Sequence[Volley]) -> Odds[tuple[Hit, ...]]:
    """The odds of each set of hits that some volleys may score."""
    none: tuple[Hit, ...] = ()
    scored = Odds({none: 1})

    def more(volley: Volley, counts: Odds[int], earlier: tuple[Hit, ...]) -> Odds[tuple[Hit, ...]]:
        return counts.map(partial(_spread, volley, earlier))

    for volley in plan:
        if len(scored) * volley.dice > MOST_WAYS:
            raise impossible("Odds", "So many teams can score in too many ways to count. Ask about fewer at a time.")
        scored = scored.then(partial(more, volley, Odds.of(partial(hits_of, battle, volley))))
    return scored


def fire_odds(battle: Battle, scored: Odds[tuple[Hit, ...]], platoon: str) -> FireOdds:
    """What the hits may do. One hit on one team is branched, and the rest is arithmetic."""
    hits = {hit for each in scored for hit in each}
    spared = {hit: 1 - Odds.of(partial(harm_of, battle, hit)).get(Harm.DESTROYED, Fraction(0)) for hit in hits}

    def losses(each: tuple[Hit, ...]) -> Odds[int]:
        survival: dict[str, Fraction] = {}
        for hit in each:
            survival[hit.target] = survival.get(hit.target, Fraction(1)) * spared[hit]
        return reduce(add, (Odds({0: chance, 1: 1 - chance}) for chance in survival.values()), Odds({0: 1}))

    target = battle.command(platoon)
    own = scored.map(lambda each: sum(battle.stand(hit.target).platoon == platoon for hit in each))
    pinned = own.chance(lambda count: target.pinned or target.hits + count >= battle.rules.hits_to_pin)
    return FireOdds(scored.map(len), scored.then(losses), pinned)
