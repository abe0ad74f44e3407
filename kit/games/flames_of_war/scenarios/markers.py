"""What is done to a mission's markers: holding one, and trying to chart or demolish one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, partial
from math import prod

import shapely

from kit.games.flames_of_war.battle.mission import Find, Marker, Mission, Test
from kit.games.flames_of_war.battle.state import Phase, State, Target
from kit.games.flames_of_war.battle.troops import Fate, Stand
from kit.games.flames_of_war.forces.teams import Platoon
from kit.games.flames_of_war.movement.command import escort
from kit.games.flames_of_war.movement.move import movers
from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS, HAZARDS
from kit.games.flames_of_war.rules.house_rules import HouseRules, key_for
from kit.games.flames_of_war.rules.ratings import Topic
from kit.games.flames_of_war.scenarios.charting import discovered, discovery
from kit.games.flames_of_war.scenarios.vocabulary import Task
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice, Die
from kit.play.frozen import changed, remembered
from kit.play.names import choose, listed
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds
from kit.table.table import Side

EVERY_FACE = (1, 2, 3, 4, 5, 6)


class Holding(Task):
    word, does, done, tried = "hold", "holds", "held", False

    def worth(self, state: State, target: Target, side: Side, hoped: bool) -> int:
        marker = state.mission.marker(target.marker)
        return marker.worth if marker.open_to(side) and holder_of(state, target) is side else 0


class Charting(Task):
    word, does, done = "chart", "charts", "charted"


class Demolition(Task):
    word, does, done = "demolish", "demolishes", "demolished"


def task_of(state: State, target: Target) -> Task:
    return Task.named(state.mission.marker(target.marker).action)


def holders(state: State, target: Target) -> list[Stand]:
    """The teams near enough to hold a marker or to contest it. Bailed-out crews and unarmed transports don't."""
    reach = state.mission.marker(target.marker).within * state.inch
    near = state.near(state.on_table(), state.table[target.name], reach)
    return [each for each in near if not each.bailed_out and (each.team.weapons or not each.team.is_transport)]


def holder_of(state: State, target: Target) -> Side | None:
    """The side that has a team near a marker, if the other has none."""
    if not state.positions:
        return target.holder
    sides = {stand.side for stand in holders(state, target)}
    return sides.pop() if len(sides) == 1 else None


def _sorts(mission: Mission, side: Side, tried: bool) -> set[str]:
    """The sorts of marker that a side may try, or else those that it may hold."""
    return {each.name for each in mission.markers if each.open_to(side) and Task.named(each.action).tried is tried}


def to_try(state: State, side: Side) -> list[Target]:
    """The markers that a side may still chart or demolish."""
    sorts, known = _sorts(state.mission, side, True), dict(state.findings)
    return [each for each in state.targets if each.marker in sorts and not (each.platoon or each.name in known)]


def to_hold(state: State, side: Side) -> list[Target]:
    """The markers that score for a side while it holds them."""
    sorts = _sorts(state.mission, side, False)
    return [each for each in state.targets if each.marker in sorts]


def adjacent(state: State, teams: Iterable[Stand], name: str) -> list[Stand]:
    """Those of some teams that are next to a marker."""
    return state.near(teams, state.table[name], state.touch) if state.positions else list(teams)


def credited(state: State, stand: Stand) -> str | None:
    """The platoon that a team's success is credited to. An Independent team's is the one that it is with."""
    if not state.platoon_of(stand).independent:
        return stand.platoon
    host = escort(state, stand) if state.positions else None
    return host.platoon if host and state.in_reach(stand, host) else None


def _hindrance(state: State, stand: Stand) -> str:
    excused = stand.bogged and state.rules.chart_when_bogged
    hindrance = (replace(stand, bogged=False) if excused else stand).hindrance
    return hindrance or ("has moved this turn" if stand.moved else "")


def _objections(state: State, stand: Stand, target: Target) -> Iterator[Objection]:
    task, name, base = task_of(state, target), target.name, state.base(stand)
    rule, verb = task.done.capitalize(), task.word
    if all(each.name != stand.platoon for each in state.force(stand.side).platoons):
        yield Objection(rule, f"{stand.name} is a villager, and villagers don't {verb} (assumed).", base, firm=True)
    elif not adjacent(state, [stand], name):
        line, limit = shapely.shortest_line(base, state.table[name].shape), state.touch
        needed = f"it must begin its move within {state.show(limit, 0)}{state.rules.note('adjacent')}"
        yield Objection(rule, f"{stand.name} is {state.show(line.length, limit)} from {name}; {needed}.", line)
    elif why := _hindrance(state, stand):
        yield Objection(rule, f"{stand.name} {why}, so it can't {verb} until a later turn.", base)
    if (platoon := credited(state, stand)) is None:
        message = (
            f"{stand.name} {task.does} for the platoon that it is with (assumed), and none is in command distance."
        )
        yield Objection(rule, message, base, firm=True)
    elif Fate.ESCAPED in state.fates(platoon):
        yield Objection(rule, f"Part of {platoon} has escaped, and a platoon must {verb} before it leaves.", base)


def crew(state: State, target: Target, by: str | None = None) -> list[Stand]:
    """The teams that may try a marker now: all, one team, or a platoon and those with it."""
    near = adjacent(state, state.on_table(state.side), target.name)
    if by:
        near = [stand for stand in near if by in (stand.name, stand.platoon, credited(state, stand))]
    return [stand for stand in near if not any(_objections(state, stand, target))]


def test_for(rules: HouseRules, marker: Marker, platoon: Platoon) -> Die[bool] | None:
    """The test that a platoon's teams take at a marker, if there is one."""
    rating = platoon.skill if marker.test is Test.SKILL else platoon.motivation
    return None if marker.test is Test.NONE else rules.test(f"{marker.test}_test", rating)


@lru_cache(maxsize=64)
def finds_at(rules: HouseRules, marker: Marker, kind: str) -> Die[Find]:
    """What a success may come to: the marker's own table, a hazard's printed one, or else the marker's worth."""
    if own := [row for row in marker.finds if row.hazard in (None, kind)]:
        return Die(tuple(next(row for row in own if face in row.on) for face in EVERY_FACE))
    if kind not in HAZARDS:
        return Die((Find(Task.named(marker.action).done, EVERY_FACE, marker.worth),))
    printed = rules.die(key_for("faces", kind))
    return Die(tuple(Find(each, EVERY_FACE, HAZARD_ROWS[each].worth, each) for each in printed.outcomes), printed.note)


def attempt(rules: HouseRules, marker: Marker, target: Target, platoon: Platoon, team: str, dice: Dice) -> Find | None:
    """One team's attempt at one marker: its test and then, if that passes, any table."""
    test, purpose = test_for(rules, marker, platoon), f"{marker.test.title()} test to {marker.action} {target.name}"
    if test and not dice.roll(purpose, team, test, Topic.CHARTING):
        return None
    return _found(rules, marker, target, dice)


def _found(rules: HouseRules, marker: Marker, target: Target, dice: Dice) -> Find:
    table = finds_at(rules, marker, target.kind)
    purpose = f"{target.kind if marker.hazards else marker.name} table"
    return dice.roll(purpose, target.name, table) if table.outcomes[1:] else table.outcomes[0]


@lru_cache(maxsize=256)
def one_attempt(rules: HouseRules, marker: Marker, kind: str, platoon: Platoon) -> Odds[int | None]:
    """What one team's attempt at one marker is worth, or None if it fails."""
    found = Odds.of(partial(attempt, rules, marker, Target("a marker", marker.name, kind), platoon, "a team"))
    return found.map(lambda row: row.worth if row else None)


def worth_odds(rules: HouseRules, marker: Marker, kind: str) -> Odds[int]:
    """What a marker is worth, once a team has succeeded."""
    return Odds.of(lambda dice: _found(rules, marker, Target("a marker", marker.name, kind), dice).worth)


def chance_of(state: State, target: Target, teams: Iterable[Stand]) -> Fraction:
    """That one of some teams succeeds at a marker."""
    marker = state.mission.marker(target.marker)
    failures = (one_attempt(state.rules, marker, target.kind, state.platoon_of(each)).get(None, 0) for each in teams)
    return Fraction(1 - prod(failures))


@checked
class Attempt(Action[State]):
    """Do a marker's action: the adjacent teams, or those of `who`, try one after another until one succeeds."""

    marker: str
    who: str | None = None

    def resolved(self, state: State) -> "Attempt | Chart":
        state.require("Trying a marker", Phase.MOVEMENT)
        name = state.table[self.marker].name if state.positions else state.target(self.marker).name
        left = [target.name for target in to_try(state, state.side)]
        if name not in left:
            raise _not_open(state, name, left)
        who = self.who and state.spelling(self.who, state.side)
        return Chart(name, who) if name in state.hazards else Attempt(name, who)

    @remembered
    def _trying(self, state: State) -> list[Stand]:
        """Those that may try or else, so that the refusal says why, the nearest."""
        teams = state.own_teams(self.who) if self.who else state.on_table(state.side)
        if able := crew(state, state.target(self.marker), self.who):
            return able
        if not teams:
            raise impossible("Markers", f"The {state.side} has nobody on the table.")
        return [min(teams, key=lambda s: state.positions and state.base(s).distance(state.table[self.marker].shape))]

    def objections(self, state: State) -> Iterator[Objection]:
        return _objections(state, self._trying(state)[0], state.target(self.marker))

    def apply(self, state: State, dice: Dice) -> State:
        target = state.target(self.marker)
        marker, task = state.mission.marker(target.marker), task_of(state, target)
        trying = [stand.spending(f"tried to {task.word} {target.name}") for stand in self._trying(state)]
        for stand in trying:
            state = state.with_stands([stand] if state.rules.chart_in_turn else trying)
            if found := attempt(state.rules, marker, target, state.platoon_of(stand), stand.name, dice):
                platoon = credited(state, stand) or stand.platoon
                target = changed(target, platoon=platoon, found=found.name, worth=found.worth)
                state = state.with_target(target)
                return task.after(discovered(state, target.name, dice, found.ground), target, dice)
        return state

    def describe(self, before: State, after: State) -> str:
        target, task = after.target(self.marker), task_of(after, after.target(self.marker))
        if not target.platoon:
            return f"{target.name} stays un{task.done}: no luck for {listed(s.name for s in self._trying(before))}."
        deed = f"{target.platoon} {task.does} {target.name}"
        if target.found == after.finding(target.name) and not after.mission.marker(target.marker).finds:
            return f"{deed}: {discovery(before, after, target.name)}"
        if target.found == task.done:
            return f"{deed}."
        ground = f" Its ground: {discovery(before, after, target.name)}" if after.finding(target.name) else ""
        return f"{deed}: {target.found}, worth {target.worth}.{ground}"


def _not_open(state: State, name: str, left: list[str]) -> Illegal:
    if (target := next((each for each in state.targets if each.name == name), None)) is None:
        why = f"is not one of the mission's {'hazards' if state.hazards else 'markers'}"
    elif not (task := task_of(state, target)).tried:
        why = "is held by standing near it"
    elif target.platoon or state.finding(name):
        why = "is already known" if name in state.hazards else f"is already {task.done}"
    else:
        return impossible(
            "Out of turn", f"Only the {state.side.enemy} {task.does}, and this is the {state.side}'s turn."
        )
    return impossible("Markers", f"{name} {why}. Still to do: {listed(left) or 'none'}.")


@checked
class Chart(Action[State]):
    """Try to chart a hazard: the adjacent teams, or those of `who`, try one after another until one succeeds."""

    hazard: str
    who: str | None = None

    def resolved(self, state: State) -> Action[State]:
        state.require("Charting", Phase.MOVEMENT)
        return self._attempt.resolved(state)

    @cached_property
    def _attempt(self) -> Attempt:
        return Attempt(self.hazard, self.who)

    def objections(self, state: State) -> Iterator[Objection]:
        return self._attempt.objections(state)

    def apply(self, state: State, dice: Dice) -> State:
        return self._attempt.apply(state, dice)

    def describe(self, before: State, after: State) -> str:
        return self._attempt.describe(before, after)


@checked
class Enter(Action[State]):
    """Under a house rule, drive on into an uncharted hazard: it is revealed for the next move, and won't score."""

    hazard: str
    who: str

    def resolved(self, state: State) -> "Enter":
        return Enter(choose(self.hazard, state.uncharted, "uncharted hazard"), state.spelling(self.who, state.side))

    def objections(self, state: State) -> Iterator[Objection]:
        shape = state.table[self.hazard].shape
        if all(stand.hindrance for stand in adjacent(state, movers(state, self.who), self.hazard)):
            yield Objection("Uncharted", f"{self.who} must first move up to the edge of {self.hazard}.", shape)
        if not state.rules.enter_uncharted:
            yield Objection("Uncharted", "Teams can't enter an uncharted hazard (assumed; see enter_uncharted).", shape)

    def apply(self, state: State, dice: Dice) -> State:
        target = state.target(self.hazard)
        found = _found(state.rules, state.mission.marker(target.marker), target, dice)
        return discovered(state, self.hazard, dice, found.ground)

    def describe(self, before: State, after: State) -> str:
        return f"{self.who} blunders into {self.hazard}, which won't score: {discovery(before, after, self.hazard)}"
