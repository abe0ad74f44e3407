"""The one assault: the charge, the blows, and a counterattack or breaking off, in the open or across a wall."""

from collections.abc import Container, Iterator
from dataclasses import field, replace
from fractions import Fraction
from functools import partial
from math import prod
from typing import NamedTuple

import shapely
from shapely import Geometry

from kit.games.flames_of_war.battle.casualties import Harm, armour_save, harmed, toll
from kit.games.flames_of_war.battle.state import Melee, Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat import contact
from kit.games.flames_of_war.combat.fire_odds import hit_odds
from kit.games.flames_of_war.combat.gunnery import Hit, Volley, defensive_fire, fire, harm_odds
from kit.games.flames_of_war.movement.limits import risks
from kit.games.flames_of_war.movement.transports import wrecks_left
from kit.games.flames_of_war.rules.ratings import Arm, Topic
from kit.games.flames_of_war.terrain.fort import Level
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds

RULE = "Assault"
MOST_BLOWS = 10  # after which an assault that is fought straight through dies down


def _chargers(state: State, platoon: str, against: str) -> list[Stand]:
    """The teams that have charged home."""
    able = (stand for stand in state.members(platoon) if not contact.why_not_charge(state, stand.team))
    return [stand for stand in able if contact.foes(state, stand, against)]


@checked
class Assault(Action[State]):
    """A platoon charges into contact with another, across a wall or not, and takes its defensive fire.

    If it is `blow_by_blow`, as in a siege, the players go on with `Strike`, `Counterattack` and `BreakOff`.
    Otherwise, as in a raid, it is fought to the end, and each platoon counterattacks for as long as it dares.
    """

    platoon: str
    target: str
    blow_by_blow: bool | None = field(default=None, kw_only=True, repr=False)

    def resolved(self, state: State) -> "Assault":
        state.require("An assault", Phase.ASSAULT)
        state.require_no_melee()
        platoons = state.own_teams(self.platoon)[0].platoon, state.teams(self.target, state.side.enemy)[0].platoon
        if state.command(platoons[1]).side is state.side:
            raise impossible(RULE, f"{platoons[1]} is a friend. Assault a platoon of the other side.")
        return replace(self, platoon=platoons[0], target=platoons[1])

    def objections(self, state: State) -> Iterator[Objection]:
        mine, theirs = state.members(self.platoon), state.members(self.target)

        def line() -> Geometry:
            return shapely.shortest_line(*(shapely.multipolygons([*map(state.base, side)]) for side in (mine, theirs)))

        if not any(contact.may_fight(state, stand, enemy) for stand in mine for enemy in theirs):
            raise impossible(RULE, f"Only infantry assault from outside the fort, and {self.platoon} has none.", line())
        if all(bars := [contact.why_not_charge(state, stand.team) for stand in mine]):
            raise impossible(RULE, f"{bars[0]}, and {self.platoon} has no team that can.", line())
        closed = contact.closed_in(state, self.platoon, self.target)
        if not (chargers := _chargers(closed, self.platoon, self.target)):
            charge = state.show(state.rules.charge_range * state.inch) + state.rules.note("charge_range")
            apart = f"{self.platoon} is {state.show(line().length)} from {self.target}"
            message = f"{apart}, and no team that is free to act can charge {charge} into contact."
            raise impossible(RULE, message, line())
        if any(map(state.is_pinned, chargers)):
            yield Objection(RULE, f"{self.platoon} is pinned down, and can't charge.", line())

    def apply(self, state: State, dice: Dice) -> State:
        state = self._charged_home(state, dice)
        if self._pauses(state):
            return state
        for _ in range(MOST_BLOWS):
            if state.melee and not state.over:
                state = next_blow(state, state.melee).apply(state, dice)
        return _ended(state, self.platoon)

    def _charged_home(self, state: State, dice: Dice) -> State:
        charged, chargers, plan = _charge(state, self, dice)
        after, hits = fire(charged, plan, dice)
        pinned = state.rules.pins(hits.count(self.platoon))
        if not pinned and _chargers(after, self.platoon, self.target):
            return after.but(melee=Melee(self.platoon, self.target))
        for was in (state.stand(stand.name) for stand in chargers if after.stand(stand.name).on_table):
            after = after.posting([replace(after.stand(was.name), at=was.at, facing=was.facing)], state.level(was))
        return _ended(after.pinning(self.platoon) if pinned else after, self.platoon)

    def _pauses(self, state: State) -> bool:
        return state.mission.blow_by_blow if self.blow_by_blow is None else self.blow_by_blow

    def describe(self, before: State, after: State) -> str:
        charged, chargers, _ = _charge(before, self, None)
        if not self._pauses(before):
            sides = ((self.platoon, self.target), (self.target, self.platoon))
            gone = "".join(f" {name} breaks off." for name, foe in sides if _has_left(charged, after, name, foe))
            return f"{self.platoon} assaults {self.target}.{gone}{_losses(before, after)}"
        outcome = "gets through the defensive fire" if after.melee else "is stopped by defensive fire"
        if not after.melee and any(_had_risks(before, stand) for stand in chargers):
            outcome = "is stopped on the way in"
        size = counted(len(chargers), "team")
        return f"{self.platoon} charges {self.target} with {size}, and {outcome}.{toll(before, after)}"


def _charge(state: State, assault: Assault, dice: Dice | None) -> tuple[State, list[Stand], list[Volley]]:
    """The state with the chargers in contact, who they are, and the fire that meets them."""
    state = contact.closed_in(state, assault.platoon, assault.target, dice)
    chargers = _chargers(state, assault.platoon, assault.target)
    state = state.stirring(chargers)
    return state, chargers, defensive_fire(state, state.members(assault.target), chargers)


def _had_risks(before: State, charger: Stand) -> bool:
    was = before.stand(charger.name)
    return was.at != charger.at and bool(risks(before, was, before.footing(was).passage((was.at, charger.at))))


def _has_left(charged: State, after: State, platoon: str, enemy: str) -> bool:
    """Whether a platoon has moved right away from where its enemy was when they met."""
    moved = any(stand.at != charged.stand(stand.name).at for stand in after.members(platoon))
    return moved and not contact.engaged(charged.with_stands(after.roll_call(platoon)), platoon, enemy)


def stop_chance(state: State, assault: Assault) -> Fraction:
    """The chance that a charge never strikes a blow: it is stuck on the way, pinned, or shot to pieces."""

    def stopped(charged: State) -> Odds[bool]:
        chargers = _chargers(charged, assault.platoon, assault.target)
        charged = charged.stirring(chargers)
        scored = hit_odds(charged, defensive_fire(charged, charged.members(assault.target), chargers))
        unharmed = {hit: harm_odds(charged, hit).get(None, 0) for hit in set().union(*scored)}

        def by(hits: tuple[Hit, ...]) -> Odds[bool]:
            if state.rules.pins(sum(charged.stand(hit.target).platoon == assault.platoon for hit in hits)):
                return Odds({True: 1})
            all_fall = prod(1 - prod(unharmed[hit] for hit in hits if hit.target == each.name) for each in chargers)
            return Odds({True: Fraction(all_fall), False: 1 - Fraction(all_fall)})

        return scored.then(by)

    return Odds.of(partial(contact.closed_in, state, assault.platoon, assault.target)).then(stopped).chance(bool)


def _ended(state: State, *platoons: str) -> State:
    """The assault over, and the platoon that launched it done for the turn."""
    spent = (stand for name in platoons for stand in state.members(name) if stand.side is state.side)
    return state.with_stands(stand.spending("assaulted") for stand in spent).but(melee=None)


def _melee(state: State, struck: bool) -> Melee:
    if state.melee is None or state.over:
        raise impossible(RULE, "No assault is under way. Launch one in the Assault step.")
    if state.melee.struck != struck:
        due = "counterattack or break off" if state.melee.struck else "strike"
        raise impossible(RULE, f"{state.melee.to_act} must {due} next.")
    return state.melee


class Blow(NamedTuple):
    """A hit in an assault, and what it does."""

    victim: Stand
    harm: Harm | None


def _fights(state: State, melee: Melee) -> list[tuple[Stand, list[Stand]]]:
    """Each team that may strike, with its foes: for choice in contact, on the battlements and unarmoured."""
    reach, fights = state.rules.assault_reach * state.inch, []

    def rank(stand: Stand, foe: Stand) -> tuple[bool, ...]:
        return not contact.in_contact(state, stand, foe), state.level(foe) is Level.GROUND, foe.team.armour is not None

    for stand in state.members(melee.to_act):
        foes = contact.foes(state, stand, melee.against, reach) if contact.strikes(state, stand.team) else []
        foes.sort(key=partial(rank, stand))
        if foes := [foe for foe in foes if state.rules.blows_hurt_vehicles or foe.team.arm is not Arm.VEHICLE]:
            fights.append((stand, foes))
    return fights


def _blow(state: State, stand: Stand, foes: list[Stand], fallen: Container[Stand], dice: Dice) -> Blow | None:
    """A Skill test to hit the first foe that is left. Only armour saves."""
    victim = next((foe for foe in foes if foe not in fallen), None)
    if victim is None or not state.skill_test(stand, "hit in assault", Topic.HITTING, dice):
        return None
    if victim.team.armour is None:
        return Blow(victim, Harm.DESTROYED)
    anti_tank, firepower = state.rules.assault_anti_tank, state.rules.test("assault_firepower")
    return Blow(
        victim, armour_save(state, state.stand(victim.name), victim.team.top_armour - anti_tank, firepower, dice)
    )


def kill_odds(state: State) -> Odds[int]:
    """The odds of the number of teams that those who have charged home will destroy."""

    def one_more(stand: Stand, foes: list[Stand], fallen: frozenset[Stand]) -> Odds[frozenset[Stand]]:
        blows = Odds.of(partial(_blow, state, stand, foes, fallen))
        return blows.map(lambda blow: fallen | {blow.victim} if blow and blow.harm is Harm.DESTROYED else fallen)

    odds = Odds({frozenset[Stand](): 1})
    for fight in _fights(state, _melee(state, struck=False)):
        odds = odds.then(partial(one_more, *fight))
    return odds.map(len)


def _blows(state: State, melee: Melee, dice: Dice) -> State:
    """Pushing in waits for the last blow, as it may take two kills to make room."""
    fights, killers, was_hit = _fights(state, melee), dict[Stand, Stand](), False
    state = state.stirring(stand for stand, _ in fights)
    for stand, foes in fights:
        if blow := _blow(state, stand, foes, killers, dice):
            state, was_hit = state.with_stands([harmed(state.stand(blow.victim.name), blow.harm)]), True
            if blow.harm is Harm.DESTROYED:
                killers[blow.victim] = stand
    for victim, stand in killers.items():
        state = contact.pushed_in(state, stand, victim)
    state = wrecks_left(state, dice)
    if state.over or not contact.engaged(state, melee.against, melee.to_act):
        return _ended(state, melee.to_act, melee.against)
    must_test = was_hit or not state.rules.unhit_strike_back
    return state.but(melee=Melee(melee.against, melee.to_act, struck=True, must_test=must_test))


def _losses(before: State, after: State) -> str:
    up = [name for name in after.aloft if not before.inside(before.stand(name))]
    pushed = f" Up onto the battlements: {listed(up)}." if up else ""
    return f"{toll(before, after) or ' Nobody falls.'}{pushed}{holding_news(before, after)}"


def _news(before: State, after: State) -> str:
    return _losses(before, after) if after.melee else f"{_losses(before, after)} The assault is over."


@checked
class Strike(Action[State]):
    """The teams that have charged home take their Skill tests, and push onto the battlements where they can."""

    def objections(self, state: State) -> tuple[()]:
        _melee(state, struck=False)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return _blows(state, _melee(state, struck=False), dice)

    def describe(self, before: State, after: State) -> str:
        return f"{_melee(before, struck=False).to_act} strikes.{_news(before, after)}"


def fled(state: State, melee: Melee, leave: bool, dice: Dice | None = None) -> State:
    state = contact.broken_off(state, melee.to_act, melee.against, leave, dice)
    return _ended(wrecks_left(state, dice) if dice else state, melee.to_act, melee.against)


def _flight_news(before: State, after: State, platoon: str) -> str:
    out = [s.name for s in after.members(platoon) if before.post(before.stand(s.name)).inside > after.post(s).inside]
    return (f" Out of the fort: {listed(out)}." if out else "") + _news(before, after)


@checked
class Counterattack(Action[State]):
    """The other platoon closes in and strikes back. If it was hit it must pass a Motivation test, or break off."""

    def objections(self, state: State) -> tuple[()]:
        _melee(state, struck=True)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        melee = _melee(state, struck=True)
        platoon = state.command(melee.to_act).platoon
        if melee.must_test and not state.motivation_test(platoon, platoon.name, "counterattack", dice):
            return fled(state, melee, False, dice)
        state = contact.closed_in(state, melee.to_act, melee.against, dice)
        return _blows(state.stirring(_chargers(state, melee.to_act, melee.against)), melee, dice)

    def describe(self, before: State, after: State) -> str:
        melee = _melee(before, struck=True)
        if not after.melee and len(after.members(melee.against)) == len(before.members(melee.against)):
            return f"{melee.to_act} loses its nerve and breaks off.{_flight_news(before, after, melee.to_act)}"
        return f"{melee.to_act} counterattacks.{_news(before, after)}"


@checked
class BreakOff(Action[State]):
    """The platoon that was struck gets away, through the walls if need be or if it would rather `leave` the fort."""

    leave: bool = field(default=False, kw_only=True)

    def objections(self, state: State) -> tuple[()]:
        _melee(state, struck=True)
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return fled(state, _melee(state, struck=True), self.leave, dice)

    def describe(self, before: State, after: State) -> str:
        platoon = _melee(before, struck=True).to_act
        return f"{platoon} breaks off.{_flight_news(before, after, platoon)}"


def next_blow(state: State, melee: Melee) -> Action[State]:
    """What a platoon does when nobody chooses for it: it fights on, unless it has nothing to fight with."""
    if not melee.struck:
        return Strike()
    willing = any(contact.strikes(state, stand.team) and not stand.stuck for stand in state.members(melee.to_act))
    return Counterattack() if willing else BreakOff()
