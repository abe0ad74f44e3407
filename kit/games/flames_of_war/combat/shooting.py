"""The Shoot action."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import dist
from typing import cast

from kit.games.flames_of_war.battle.casualties import toll
from kit.games.flames_of_war.battle.state import Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.gunnery import (
    FireOdds,
    Prevented,
    Shot,
    Volley,
    aim,
    fire,
    fire_hindrance,
    fire_odds,
    having_fired,
    hit_odds,
    volleys,
)
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice
from kit.play.frozen import changed
from kit.play.names import counted
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.paths import line_of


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
