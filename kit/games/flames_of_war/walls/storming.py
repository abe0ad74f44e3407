"""An assault, step by step: the charge, the blows, and a counterattack or breaking off."""

from collections.abc import Iterator
from dataclasses import field, replace
from fractions import Fraction
from functools import lru_cache, partial, reduce
from operator import add

import shapely

from kit.games.flames_of_war.battle import Phase
from kit.games.flames_of_war.gunnery import Volley, fire, hits_of, volleys
from kit.games.flames_of_war.ratings import Arm
from kit.games.flames_of_war.shooting import toll
from kit.games.flames_of_war.troops import Fate, Stand
from kit.games.flames_of_war.walls import contact
from kit.games.flames_of_war.walls.plan import Level
from kit.games.flames_of_war.walls.state import Melee, Walled, holding_news
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds

RULE = "Assault"


def _in_contact(state: Walled, platoon: str, against: str) -> list[Stand]:
    return [stand for stand in state.members(platoon) if contact.foes(state, stand, against)]


@checked
class Assault(Action[Walled]):
    """A platoon charges into contact with another, across a wall or not, and takes its defensive fire."""

    platoon: str
    target: str

    def resolved(self, state: Walled) -> "Assault":
        state.require("An assault", Phase.ASSAULT)
        state.require_no_melee()
        platoons = state.own_teams(self.platoon)[0].platoon, state.teams(self.target)[0].platoon
        if state.command(platoons[1]).side is state.side:
            raise impossible(RULE, f"{platoons[1]} is a friend. Assault a platoon of the other side.")
        return Assault(*platoons)

    def objections(self, state: Walled) -> Iterator[Objection]:
        mine, theirs = state.members(self.platoon), state.members(self.target)
        line = shapely.shortest_line(*(shapely.union_all([state.base(s) for s in side]) for side in (mine, theirs)))
        if not any(contact.may_fight(state, stand, enemy) for stand in mine for enemy in theirs):
            raise impossible(RULE, f"Only infantry assault from outside the fort, and {self.platoon} has none.", line)
        if not _charge(state, self)[1]:
            charge = state.show(state.rules.charge_range * state.inch) + state.rules.note("charge_range")
            apart = f"{self.platoon} is {state.show(line.length)} from {self.target}"
            raise impossible(RULE, f"{apart}, and no team that is free to act can charge {charge} into contact.", line)
        if state.command(self.platoon).pinned:
            yield Objection(RULE, f"{self.platoon} is pinned down, and can't charge (assumed).", line)

    def apply(self, state: Walled, dice: Dice) -> Walled:
        charged, chargers, plan = _charge(state, self)
        after, hits = fire(charged, plan, dice)
        if hits[self.platoon] < state.rules.hits_to_pin and _in_contact(after, self.platoon, self.target):
            return replace(after, melee=Melee(self.platoon, self.target))
        for was in (state.stand(stand.name) for stand in chargers if after.stand(stand.name).on_table):
            after = after.posting([replace(after.stand(was.name), at=was.at, facing=was.facing)], state.level(was))
        return _ended(
            after.pinning(self.platoon) if hits[self.platoon] >= state.rules.hits_to_pin else after, self.platoon
        )

    def describe(self, before: Walled, after: Walled) -> str:
        chargers = counted(len(_charge(before, self)[1]), "team")
        outcome = "gets through the defensive fire" if after.melee else "is stopped by defensive fire"
        return f"{self.platoon} charges {self.target} with {chargers}, and {outcome}.{toll(before, after)}"


def _charge(state: Walled, assault: Assault) -> tuple[Walled, list[Stand], list[Volley]]:
    """The battle with the chargers in contact, who they are, and the fire that meets them."""
    state = contact.closed_in(state, assault.platoon, assault.target)
    chargers = _in_contact(state, assault.platoon, assault.target)
    state = state.stirring(chargers)
    firers = [stand for stand in state.members(assault.target) if not (stand.bogged or stand.bailed_out)]
    return state, chargers, volleys(state, firers, chargers, full_rate=True)


def stop_chance(state: Walled, assault: Assault) -> Fraction:
    """The chance that defensive fire scores enough hits to stop an assault."""
    charged, _, plan = _charge(state, assault)

    def hits(volley: Volley) -> Odds[int]:
        caught = sum(charged.stand(hit.target).platoon == assault.platoon for hit in volley.blast)
        return Odds.of(partial(hits_of, state, volley)).map(lambda count: count * (caught or 1))

    return reduce(add, map(hits, plan), Odds({0: 1})).chance(lambda count: count >= state.rules.hits_to_pin)


def _ended(state: Walled, *platoons: str) -> Walled:
    """The assault over, and the platoon that launched it done for the turn."""
    spent = (stand for name in platoons for stand in state.members(name) if stand.side is state.side)
    return replace(state.with_stands(stand.spending("assaulted") for stand in spent), melee=None)


def _melee(state: Walled, struck: bool) -> Melee:
    if state.melee is None or state.phase is Phase.OVER:
        raise impossible(RULE, "No assault is under way. Launch one in the Assault step.")
    if state.melee.struck != struck:
        due = "counterattack or break off" if state.melee.struck else "strike"
        raise impossible(RULE, f"{state.melee.to_act} must {due} next.")
    return state.melee


def _kills(state: Walled, melee: Melee, dice: Dice) -> dict[Stand, Stand]:
    """Each team in contact takes a Skill test, to destroy an enemy that it touches: on the battlements, for choice."""
    kills: dict[Stand, Stand] = {}
    for stand, foes in _fights(state, melee):
        if (left := [enemy for enemy in foes if enemy not in kills.values()]) and state.skill_test(
            stand, "hit in assault", dice
        ):
            kills[stand] = min(left, key=lambda enemy: state.level(enemy) is not Level.BATTLEMENTS)
    return kills


def kill_odds(state: Walled) -> Odds[int]:
    """The odds of the number of teams that those who have charged home will destroy."""
    melee = _melee(state, struck=False)
    return Odds.of(lambda dice: len(_kills(state, melee, dice)))


@lru_cache(maxsize=8)
def _fights(state: Walled, melee: Melee) -> list[tuple[Stand, list[Stand]]]:
    return [
        (stand, [enemy for enemy in contact.foes(state, stand, melee.against) if enemy.team.arm is not Arm.VEHICLE])
        for stand in state.members(melee.to_act)
    ]


def _blows(state: Walled, melee: Melee, dice: Dice) -> Walled:
    """Pushing in waits for the last blow, as it may take two kills to make room."""
    kills = _kills(state, melee, dice)
    state = state.with_stands(replace(victim, fate=Fate.DESTROYED) for victim in kills.values())
    for stand, victim in kills.items():
        state = contact.pushed_in(state, stand, victim)
    if state.phase is Phase.OVER or not contact.engaged(state, melee.against, melee.to_act):
        return _ended(state, melee.to_act, melee.against)
    return replace(state, melee=Melee(melee.against, melee.to_act, struck=True))


def news(before: Walled, after: Walled) -> str:
    up = [name for name in after.aloft if not before.plan.holds(before.stand(name).at)]
    pushed = f" Up onto the battlements: {listed(up)}." * bool(up)
    ended = " The assault is over." * (after.melee is None)
    return f"{toll(before, after) or ' Nobody falls.'}{pushed}{holding_news(before, after)}{ended}"


@checked
class Strike(Action[Walled]):
    """The teams that have charged home take their Skill tests, and push onto the battlements where they can."""

    def objections(self, state: Walled) -> tuple[()]:
        _melee(state, struck=False)
        return ()

    def apply(self, state: Walled, dice: Dice) -> Walled:
        return _blows(state, _melee(state, struck=False), dice)

    def describe(self, before: Walled, after: Walled) -> str:
        return f"{_melee(before, struck=False).to_act} strikes.{news(before, after)}"


def fled(state: Walled, melee: Melee, leave: bool) -> Walled:
    return _ended(contact.broken_off(state, melee.to_act, melee.against, leave), melee.to_act, melee.against)


def _flight_news(before: Walled, after: Walled, platoon: str) -> str:
    out = [s.name for s in after.members(platoon) if before.post(before.stand(s.name)).inside > after.post(s).inside]
    return f" Out of the fort: {listed(out)}." * bool(out) + news(before, after)


@checked
class Counterattack(Action[Walled]):
    """The platoon that was struck tests its Motivation to close in and strike back, and if it fails, breaks off."""

    def objections(self, state: Walled) -> tuple[()]:
        _melee(state, struck=True)
        return ()

    def apply(self, state: Walled, dice: Dice) -> Walled:
        melee = _melee(state, struck=True)
        if not state.motivation_test(state.command(melee.to_act).platoon, melee.to_act, "counterattack", dice):
            return fled(state, melee, leave=False)
        state = contact.closed_in(state, melee.to_act, melee.against)
        return _blows(state.stirring(_in_contact(state, melee.to_act, melee.against)), melee, dice)

    def describe(self, before: Walled, after: Walled) -> str:
        melee = _melee(before, struck=True)
        if after == fled(before, melee, leave=False):
            return f"{melee.to_act} loses its nerve and breaks off.{_flight_news(before, after, melee.to_act)}"
        return f"{melee.to_act} counterattacks.{news(before, after)}"


@checked
class BreakOff(Action[Walled]):
    """The platoon that was struck gets away, through the walls if need be or if it would rather `leave` the fort."""

    leave: bool = field(default=False, kw_only=True)

    def objections(self, state: Walled) -> tuple[()]:
        _melee(state, struck=True)
        return ()

    def apply(self, state: Walled, dice: Dice) -> Walled:
        return fled(state, _melee(state, struck=True), self.leave)

    def describe(self, before: Walled, after: Walled) -> str:
        platoon = _melee(before, struck=True).to_act
        return f"{platoon} breaks off.{_flight_news(before, after, platoon)}"


def one_round(state: Walled, assault: Assault, dice: Dice) -> Walled:
    """An assault fought straight through, and ended after one blow back or a break-off."""
    state = assault.apply(state, dice)
    for blow in Strike(), Counterattack():
        state = blow.apply(state, dice) if state.melee and state.phase is not Phase.OVER else state
    return _ended(state, assault.platoon)
