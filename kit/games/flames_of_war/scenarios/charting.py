"""Charting a hazard, meeting its villagers, and getting away."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import shapely

from kit.games.flames_of_war.battle.state import ChartedHazard, Phase, State
from kit.games.flames_of_war.battle.troops import Around, Command, Fate, Stand
from kit.games.flames_of_war.forces.teams import Platoon, Team
from kit.games.flames_of_war.movement import routes
from kit.games.flames_of_war.movement.command import escort
from kit.games.flames_of_war.movement.deployment import set_down
from kit.games.flames_of_war.movement.move import Move, movers
from kit.games.flames_of_war.rules.hazards import HAZARD_ROWS, Finding, effect_in_words
from kit.games.flames_of_war.rules.house_rules import HouseRules
from kit.games.flames_of_war.rules.ratings import Mobility, Motivation, Skill, Topic
from kit.games.flames_of_war.scenarios.hazards import revealed, roll_finding
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice
from kit.play.names import choose, counted, listed, unused
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.table import Side
from kit.table.units import TOLERANCE

VILLAGER = Team("Villager rifle team", Mobility.INFANTRY)
VILLAGERS_JOIN = {Finding.HOSTILE: Side.DEFENDER, Finding.FRIENDLY: Side.ATTACKER}


def is_adjacent(state: State, stand: Stand, hazard: str) -> bool:
    gap = state.base(stand).distance(state.table[hazard].shape)
    return bool(gap <= state.touch + TOLERANCE)


def charts_for(state: State, stand: Stand) -> str | None:
    """The platoon that a team's charting is credited to. An Independent team's is the one that it is with."""
    if not state.platoon_of(stand).independent:
        return stand.platoon
    host = escort(state, stand)
    return host.platoon if host and state.in_reach(stand, host) else None


def _hindrance(state: State, stand: Stand) -> str:
    excused = stand.bogged and state.rules.chart_when_bogged
    return (replace(stand, bogged=False) if excused else stand).hindrance or (
        "has moved this turn" if stand.moved else ""
    )


def charting_objections(state: State, stand: Stand, hazard: str) -> Iterator[Objection]:
    base = state.base(stand)
    if state.platoon_of(stand) not in state.force(Side.ATTACKER).platoons:
        yield Objection("Charted", f"{stand.name} is no raider, and villagers don't chart (assumed).", base, firm=True)
    elif not is_adjacent(state, stand, hazard):
        line, limit = shapely.shortest_line(base, state.table[hazard].shape), state.touch
        needed = f"it must begin its move within {state.show(limit, 0)}{state.rules.note('adjacent')}"
        yield Objection("Charted", f"{stand.name} is {state.show(line.length, limit)} from {hazard}; {needed}.", line)
    elif why := _hindrance(state, stand):
        yield Objection("Charted", f"{stand.name} {why}, so it can't chart until a later turn.", base)
    if (platoon := charts_for(state, stand)) is None:
        message = f"{stand.name} charts for the platoon that it is with (assumed), and none is in command distance."
        yield Objection("Charted", message, base, firm=True)
    elif state.members(platoon, Fate.ESCAPED):
        yield Objection("Charted", f"Part of {platoon} has escaped, and a platoon must chart before it leaves.", base)


def surveyors(state: State, hazard: str, by: str | None = None) -> list[Stand]:
    """The raiders that may try to chart a hazard now: all, one team, or a platoon and those with it."""
    near = [stand for stand in state.on_table(Side.ATTACKER) if is_adjacent(state, stand, hazard)]
    if by:
        near = [stand for stand in near if by in (stand.name, stand.platoon, charts_for(state, stand))]
    return [stand for stand in near if not any(charting_objections(state, stand, hazard))]


def attempt(rules: HouseRules, skill: Skill, team: str, hazard: str, kind: str, dice: Dice) -> Finding | None:
    """One team's attempt at one hazard: a Skill test and then, if that passes, the hazard's table."""
    passed = dice.roll(f"Skill test to chart {hazard}", team, rules.test("skill_test", skill), Topic.CHARTING)
    return roll_finding(rules, hazard, kind, dice) if passed else None


@lru_cache(maxsize=256)
def one_attempt(kind: str, skill: Skill, rules: HouseRules) -> Odds[int | None]:
    """What one team's attempt at one hazard is worth, or None if it fails."""
    found = Odds.of(partial(attempt, rules, skill, "a team", "a hazard", kind))
    return found.map(lambda finding: HAZARD_ROWS[finding].worth if finding else None)


def worth_odds(kind: str, rules: HouseRules) -> Odds[int]:
    """What a hazard is worth, once it is charted."""
    return Odds.of(lambda dice: HAZARD_ROWS[roll_finding(rules, "a hazard", kind, dice)].worth)


def discovered(state: State, hazard: str, dice: Dice, finding: Finding | None = None) -> State:
    """The state with a hazard's result known, and any villagers up in arms."""
    return up_in_arms(revealed(state, hazard, dice, finding), hazard, dice)


def up_in_arms(state: State, hazard: str, dice: Dice) -> State:
    """Angry Villagers: the state with those of a hostile or friendly village on the table."""
    finding = state.finding(hazard)
    if finding not in VILLAGERS_JOIN:
        return state
    teams = (VILLAGER,) * dice.roll("villager teams", hazard, D6)
    taken = [name for each in state.commands for name in (each.name, each.name.rpartition(" ")[0])]
    name = unused(f"{hazard[:60]} villagers", taken)
    command = Command(
        Platoon(name, teams, 0, Skill.CONSCRIPT, Motivation.CONFIDENT, independent=True), VILLAGERS_JOIN[finding]
    )
    state = state.with_commands([command]).with_stands(stand.spending("took up arms") for stand in command.stands)
    return set_down(state, name, Around(hazard))


def discovery(before: State, after: State, hazard: str) -> str:
    """What was found at a hazard, as sentences."""
    finding = after.finding(hazard)
    words = f"{finding}. {effect_in_words(finding)}" if finding else ""
    for villagers in after.commands[len(before.commands) :]:
        if villagers.area == Around(hazard):
            words += f" The {villagers.side} gains {counted(len(villagers.stands), 'villager team')}."
    return words


@checked
class Chart(Action[State]):
    """Try to chart a hazard: the adjacent teams, or those of `who`, try one after another until one succeeds."""

    hazard: str
    who: str | None = None

    def resolved(self, state: State) -> "Chart":
        state.require("Charting", Phase.MOVEMENT)
        name = state.table[self.hazard].name
        if state.side is not Side.ATTACKER:
            raise impossible("Out of turn", "Only the attacker charts, and this is the defender's turn.")
        if name not in state.uncharted:
            why = "is already known" if name in state.hazards else "is not one of the mission's six hazards"
            raise impossible("Charted", f"{name} {why}. Still uncharted: {listed(state.uncharted) or 'none'}.")
        return Chart(name, self.who and state.spelling(self.who, state.side))

    def _trying(self, state: State) -> list[Stand]:
        """Those that may try or else, so that the refusal says why, the nearest."""
        teams, shape = (
            state.own_teams(self.who) if self.who else state.on_table(Side.ATTACKER),
            state.table[self.hazard].shape,
        )
        nearest = min(teams, key=lambda each: state.base(each).distance(shape))
        return surveyors(state, self.hazard, self.who) or [nearest]

    def objections(self, state: State) -> Iterator[Objection]:
        return charting_objections(state, self._trying(state)[0], self.hazard)

    def apply(self, state: State, dice: Dice) -> State:
        trying = [stand.spending(f"tried to chart {self.hazard}") for stand in self._trying(state)]
        for stand in trying:
            state = state.with_stands([stand] if state.rules.chart_in_turn else trying)
            skill, kind = state.platoon_of(stand).skill, state.table[self.hazard].kind
            if finding := attempt(state.rules, skill, stand.name, self.hazard, kind, dice):
                survey = ChartedHazard(self.hazard, charts_for(state, stand) or stand.platoon)
                return discovered(state.but(surveys=(*state.surveys, survey)), self.hazard, dice, finding)
        return state

    def describe(self, before: State, after: State) -> str:
        if after.finding(self.hazard):
            return f"{after.surveys[-1].platoon} charts {self.hazard}: {discovery(before, after, self.hazard)}"
        return f"{self.hazard} stays uncharted: no luck for {listed(stand.name for stand in self._trying(before))}."


@checked
class Enter(Action[State]):
    """Under a house rule, drive on into an uncharted hazard: it is revealed for the next move, and won't score."""

    hazard: str
    who: str

    def resolved(self, state: State) -> "Enter":
        return Enter(choose(self.hazard, state.uncharted, "uncharted hazard"), state.spelling(self.who, state.side))

    def objections(self, state: State) -> Iterator[Objection]:
        shape = state.table[self.hazard].shape
        if not any(is_adjacent(state, stand, self.hazard) and not stand.hindrance for stand in movers(state, self.who)):
            yield Objection("Uncharted", f"{self.who} must first move up to the edge of {self.hazard}.", shape)
        if not state.rules.enter_uncharted:
            yield Objection("Uncharted", "Teams can't enter an uncharted hazard (assumed; see enter_uncharted).", shape)

    def apply(self, state: State, dice: Dice) -> State:
        return discovered(state, self.hazard, dice)

    def describe(self, before: State, after: State) -> str:
        return f"{self.who} blunders into {self.hazard}, which won't score: {discovery(before, after, self.hazard)}"


@checked
class Escape(Action[State]):
    """Drive a team or a platoon straight off the escape edge; the log keeps it as the Move that it is."""

    who: str

    def resolved(self, state: State) -> Action[Any]:
        teams, edge = movers(state, self.who), state.way_out(state.side)
        if edge is None:
            raise impossible("Escape", "Only the attacker's teams may leave the table.")
        found = routes.towards(state, teams, state.table.edge(edge), (), double=False, short=False)
        return Move(state.spelling(self.who, state.side), edge, routes=found)

    def apply(self, state: State, dice: Dice) -> State:
        after: State = self.resolved(state).apply(state, dice)
        return after

    def describe(self, before: State, after: State) -> str:
        return self.resolved(before).describe(before, after)
