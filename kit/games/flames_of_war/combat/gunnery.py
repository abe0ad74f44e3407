"""Direct fire: who may shoot at whom, with which weapons and how many dice, and what the hits do."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from math import dist
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.casualties import Harm, armour_save, harmed, soft_save
from kit.games.flames_of_war.battle.sight import eyes, gone_to_ground, seen_outside, team_line
from kit.games.flames_of_war.battle.state import State
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.forces.teams import Team
from kit.games.flames_of_war.forces.weapons import Weapon, weapon_name
from kit.games.flames_of_war.movement.garrison import garrison_of
from kit.games.flames_of_war.movement.transports import wrecks_left
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Arm, Speciality, Topic, WeaponType
from kit.play.dice import Dice, at_least
from kit.play.frozen import changed
from kit.play.odds import Odds
from kit.table.geometry.shapes import carried
from kit.table.table import Side, Table
from kit.table.units import TOLERANCE


class Hit(NamedTuple):
    """All that decides what one hit does."""

    target: str
    weapon: str
    anti_tank: int
    firepower: int
    armour: int | None  # of the face that it strikes, at that range
    long_range: bool
    bulletproof: bool
    note: str = ""  # if the weapon's figures are assumed


class Volley(NamedTuple):
    """Dice that are thrown together, and the hits that they might score, on the easiest target first."""

    score: int
    dice: int
    shooters: tuple[str, ...]
    choices: tuple[Hit, ...]
    blast: tuple[Hit, ...] = ()  # a Bunker Buster's, which each of its hits becomes


class View(NamedTuple):
    """How one team finds another that it can see."""

    target: Stand
    distance: float  # between centres, to choose between targets that are as easy
    within: Callable[[float], bool]  # so many of the rules' inches, from base to base
    long_range: bool
    concealed: bool
    bulletproof: bool
    gone_to_ground: bool
    from_the_front: bool  # or from anywhere, if it is the same all round


class Prevented(NamedTuple):
    """A rule that stops a shot. Most go unread, so the reason is put into words only when asked for."""

    rule: str
    why: Callable[[], str]


def fire_hindrance(state: State, stand: Stand) -> str:
    """Why a team can't shoot at all, as the end of a sentence; empty if it can."""
    if not stand.team.weapons:
        return "is unarmed"
    if stand.progress.doubled and not state.rules.double_and_shoot:
        return f"moved At the Double{state.rules.note('double_and_shoot')}"
    return stand.hindrance or ("has fired this turn" if stand.progress.fired else "")


def weapon_range(state: State, stand: Stand) -> float:
    """How far a team's direct fire reaches."""
    return state.scenery.armament(stand.team).inches * state.inch


def view_of(state: State, shooter: Stand, target: Stand, sighting: float | None = None) -> View | Prevented:
    """How a team finds a target, or why it can't shoot at it. At night it sees as far as its `sighting`."""
    weapons, inches = state.scenery.armament(shooter.team)
    if not weapons:
        return Prevented("Shooting", lambda: "can only bombard" if shooter.team.weapons else "is unarmed")
    if not state.within(shooter, target, reach := inches * state.inch):
        longest = next(weapon for weapon, _ in weapons if weapon.range == inches)
        return _beyond(state, shooter, target, f"its {weapon_name(longest)} reaches", reach)
    if sighting is not None and not target.progress.fired and not state.within(shooter, target, sighting):
        return _beyond(state, shooter, target, "tonight it sees", sighting)
    if not (line := team_line(state, shooter, target, to_shoot=True)).seen:
        return Prevented("Line of sight", lambda: f"can't see {target.name}, for {line.by} is in the way")
    return View(
        target,
        dist(shooter.at, target.at),
        lambda limit: limit >= inches or state.within(shooter, target, limit * state.inch),
        inches > (long := state.rules.long_range) and not state.within(shooter, target, long * state.inch),
        line.concealed,
        line.bulletproof,
        line.concealed and gone_to_ground(state, target),
        not (target.team.shield or target.team.side_armour is not None) or _in_front(state, shooter, target),
    )


def _in_front(state: State, shooter: Stand, target: Stand) -> bool:
    ahead = carried((shooter.at[0] - target.at[0], shooter.at[1] - target.at[1]), turn=-target.facing)[0]
    return ahead >= state.size(target.team)[1] / 2 - TOLERANCE


def _beyond(state: State, shooter: Stand, target: Stand, words: str, limit: float) -> Prevented:
    def why() -> str:
        return f"is {state.show(state.gap(shooter, target), limit)} from {target.name}; {words} {state.show(limit)}"

    return Prevented("Range", why)


def rate_of_fire(state: State, stand: Stand, weapon: Weapon, defending: bool = False) -> int:
    """A weapon's dice, as its team's move and any pinning leave them."""
    rate, rules = weapon.rof, state.rules
    mounted = stand.team.arm is Arm.VEHICLE and weapon.is_machine_gun and rules.vehicle_mgs_fire_on_the_move
    if stand.moved and not (mounted or defending or weapon.type is WeaponType.SMG):
        rate = 1
    if state.is_pinned(stand) and rules.pinned_fire_slowly and not (defending and rules.pinned_defend_fully):
        rate = min(rate, rules.pinned_heavy_mg if weapon.type is WeaponType.HEAVY_MG else 1)
    return rate


def to_hit(state: State, target: Stand) -> int:
    """The score that a team's rating sets, before range and cover."""
    return int(getattr(state.rules.to_hit, state.platoon_of(target).skill))


def _score(state: State, shooter: Stand, weapon: Weapon, view: View, defending: bool = False) -> int:
    """What a weapon needs to hit a target that is in its range."""
    hurried = weapon.rof == 1 and shooter.moved and state.rules.slow_weapons_miss_moving and not defending
    return to_hit(state, view.target) + view.long_range + view.concealed + view.gone_to_ground + hurried


def _possible(state: State, score: int) -> bool:
    return score <= 6 or state.rules.sixes_always_hit


def best_score(state: State, shooter: Stand, view: View) -> int:
    weapons = state.scenery.armament(shooter.team).weapons
    return min([_score(state, shooter, weapon, view) for weapon, _ in weapons if view.within(weapon.range)])


def can_hit(state: State, shooter: Stand, target: Stand, sighting: float | None) -> bool:
    view = view_of(state, shooter, target, sighting)
    return isinstance(view, View) and _possible(state, best_score(state, shooter, view))


def _hit(weapon: Weapon, note: str, view: View) -> Hit:
    team = view.target.team
    if (armour := team.armour_from(view.from_the_front)) is not None:
        armour += view.long_range
    covered = view.bulletproof or (team.shield and view.from_the_front)
    return Hit(
        view.target.name, weapon.name, weapon.anti_tank, weapon.firepower, armour, view.long_range, covered, note
    )


def _volley(
    state: State, shooter: Stand, weapon: Weapon, note: str, views: Sequence[View], defending: bool
) -> Volley | None:
    """One weapon's fire, at the score of its easiest target."""
    shots = [
        (min(score, 6), view.distance, _hit(weapon, note, view))
        for view in views
        if view.within(weapon.range) and _possible(state, score := _score(state, shooter, weapon, view, defending))
    ]
    if not shots:
        return None
    scores, _, choices = zip(*sorted(shots), strict=True)
    # A Bunker Buster's MGs are only MGs, unless it has nothing else.
    busts = state.has(shooter, Speciality.BUNKER_BUSTER) and (
        not weapon.is_machine_gun or all(each.is_machine_gun for each in shooter.team.weapons)
    )
    dice = rate_of_fire(state, shooter, weapon, defending)
    return Volley(scores[0], dice, (shooter.name,), choices, _blast(state, choices[0]) if busts else ())


def team_volleys(
    state: State, shooter: Stand, views: Sequence[View], defending: bool = False, choice: str | None = None
) -> list[Volley]:
    """What a team fires, with more dice at a target that moved At the Double."""
    able = [
        (weapon, volley)
        for weapon, note in state.scenery.armament(shooter.team).weapons
        if (volley := _volley(state, shooter, weapon, note, views, defending))
    ]
    double = state.rules.double_dice
    return [
        v._replace(dice=v.dice * double) if state.stand(v.choices[0].target).progress.doubled else v
        for _, v in (_chosen(state, shooter, able, choice) if able[1:] else able)
    ]


def _chosen(
    state: State, shooter: Stand, able: list[tuple[Weapon, Volley]], choice: str | None
) -> list[tuple[Weapon, Volley]]:
    """The weapon of a team's `choice` if it has it, or else whatever is likeliest to destroy a target.

    A vehicle's MGs fire beside that weapon, with one die each.
    """

    def led_by(number: int) -> list[tuple[Weapon, Volley]]:
        others = able[:number] + able[number + 1 :] if shooter.team.arm is Arm.VEHICLE else []
        return [able[number], *((gun, volley._replace(dice=1)) for gun, volley in others if gun.is_machine_gun)]

    def appeal(number: int) -> tuple[bool, float]:
        return able[number][0].name == choice, sum(promise(state, volley) for _, volley in led_by(number))

    return led_by(max(range(len(able)), key=appeal))


def promise(state: State, volley: Volley) -> float:
    """A volley's worth: the teams that it should destroy, then those that it should bail out, then its hits."""
    hit = volley.choices[0]
    telling = _telling(state.rules, state.stand(hit.target).team, hit._replace(target=""))
    return volley.dice * (7 - volley.score) / 6 * telling


@lru_cache(maxsize=512)
def _telling(rules: HouseRules, team: Team, hit: Hit) -> float:
    harms = Odds.of(partial(harm_of, State(table=Table(1, 1), rules=rules), Stand("", "", Side.ATTACKER, team), hit))
    return float(harms[Harm.DESTROYED] + harms[Harm.BAILED_OUT] / 3) + 0.001


def together(each: Iterable[Volley]) -> list[Volley]:
    """Weapons that need the same dice roll them together."""
    merged: dict[object, Volley] = {}
    for volley in each:
        if earlier := merged.get(key := (volley.score, frozenset(volley.choices), volley.blast)):
            score, dice, shooters, choices, blast = earlier
            volley = Volley(score, dice + volley.dice, shooters + volley.shooters, choices, blast)
        merged[key] = volley
    return list(merged.values())


def volleys(
    state: State,
    shooters: Sequence[Stand],
    targets: Sequence[Stand],
    sighting: float | None = None,
    defending: bool = False,
    choice: str | None = None,
) -> list[Volley]:
    """The fire of some teams at whichever of some others they can see."""
    plan = []
    for shooter in shooters:
        views = [view for target in targets if isinstance(view := view_of(state, shooter, target, sighting), View)]
        plan += team_volleys(state, shooter, views, defending, choice) if views else []
    return together(plan)


def _blast(state: State, aimed: Hit) -> tuple[Hit, ...]:
    """What a Bunker Buster's hit on a team in a wall or tower becomes: one on every team there, on both levels."""
    section = state.post(state.stand(aimed.target)).section
    caught = (stand for stand in state.on_table() if section and state.post(stand).section is section)
    return tuple(aimed._replace(target=stand.name) for stand in caught)


def hits_of(state: State, volley: Volley, dice: Dice) -> int:
    platoon = state.stand(volley.shooters[0]).platoon
    return dice.tally("to hit", platoon, at_least(volley.score), volley.dice, Topic.HITTING)[True]


def spread(volley: Volley, scored: tuple[Hit, ...], count: int) -> tuple[Hit, ...]:
    """Hits added to those already scored, each on whichever of the volley's targets has had fewest."""
    if volley.blast:
        return scored + volley.blast * count
    hits, taken = list(scored), Counter(hit.target for hit in scored)
    for _ in range(count):
        hits.append(min(volley.choices, key=lambda choice: taken[choice.target]))
        taken[hits[-1].target] += 1
    return tuple(sorted(hits))


def harm_of(state: State, target: Stand, hit: Hit, dice: Dice) -> Harm | None:
    telling = at_least(hit.firepower, hit.note)
    if hit.armour is not None:
        return armour_save(state, target, hit.armour - hit.anti_tank, telling, dice)
    if soft_save(state, target, dice):
        return None
    if hit.bulletproof and not dice.roll("Firepower test", target.name, telling, Topic.FIREPOWER):
        return None
    return Harm.DESTROYED


def harm_odds(state: State, hit: Hit, bailed_out: bool = False) -> Odds[Harm | None]:
    """What one hit may do to its target, as it stands or once it is bailed out."""
    target = state.stand(hit.target)
    return Odds.of(partial(harm_of, state, changed(target, bailed_out=True) if bailed_out else target, hit))


def struck(state: State, hits: Iterable[Hit], dice: Dice) -> State:
    """The state once some hits have been saved, or have told."""
    hurt: dict[str, Stand] = {}
    for hit in hits:
        target = hurt.get(hit.target) or state.stand(hit.target)
        if target.on_table and (harm := harm_of(state, target, hit, dice)):
            hurt[hit.target] = harmed(target, harm)
    return wrecks_left(state.with_stands(hurt.values()), dice) if hurt else state


def fire(state: State, plan: Sequence[Volley], dice: Dice) -> tuple[State, list[str]]:
    """The battle after some volleys, and the platoon that took each of their hits."""
    scored: tuple[Hit, ...] = ()
    for volley in plan:
        scored = spread(volley, scored, hits_of(state, volley, dice))
    return struck(state, scored, dice), [state.stand(hit.target).platoon for hit in scored]


def defensive_fire(state: State, defenders: Sequence[Stand], chargers: Sequence[Stand]) -> list[Volley]:
    return volleys(state, [each for each in defenders if not each.stuck], chargers, defending=True)


def having_fired(state: State, shooters: Iterable[str], hits: Sequence[str]) -> State:
    """The battle with the shooters' turn used, and each platoon's hits counted towards pinning it."""
    firers = map(state.stand, shooters)
    state = state.with_stands([changed(each, progress=changed(each.progress, fired=True)) for each in firers])
    totals = [(c, c.hits + hits.count(c.name)) for c in map(state.command, dict.fromkeys(hits))]
    return state.with_commands([changed(c, hits=n, pinned=c.pinned or state.rules.pins(n)) for c, n in totals])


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
    near = state.plan.square.buffer(state.rules.weapon_rifle.range * state.inch) & state.table.shape
    return near - state.plan.square - field_of_fire(state, garrison_of(state))
