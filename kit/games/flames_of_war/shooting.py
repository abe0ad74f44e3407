"""The Shoot action."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import dist
from typing import ClassVar, cast

from kit.games.flames_of_war.battle import B, Battle, Phase
from kit.games.flames_of_war.gunnery import (
    FireOdds,
    Gunnery,
    Volley,
    fire,
    fire_hindrance,
    fire_odds,
    having_fired,
    hit_odds,
)
from kit.games.flames_of_war.troops import Fate, Stand
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice
from kit.play.names import counted, listed
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds


@checked
class Shoot(Action[Battle]):
    """A team or a platoon fires at an enemy team or platoon. At night it first rolls to see how far it sees."""

    who: str
    target: str

    gunnery: ClassVar[Gunnery] = Gunnery()

    def resolved(self, state: Battle) -> "Shoot":
        state.require("Shooting", Phase.SHOOTING)
        if state.own_teams(self.who)[0].side is state.teams(self.target)[0].side:
            raise impossible("Shooting", f"{self.target} is on the same side. Pick an enemy.")
        return replace(self, who=state.spelling(self.who), target=state.spelling(self.target))

    def _shooters(self, state: Battle) -> list[Stand]:
        return [stand for stand in state.teams(self.who) if not fire_hindrance(state, stand)]

    def _sighting(self, state: Battle, dice: Dice | None) -> float | None:
        """How far the platoon sees in the dark: what it rolled this turn, or rolls now, or with no dice, at best."""
        command = state.command(state.teams(self.who)[0].platoon)
        if not state.night or command.sighting is not None:
            return command.sighting
        return (dice.roll("night sighting", command.name, D6) if dice else 6) * state.rules.night_sight * state.inch

    def plan(self, state: Battle, sighting: float | None = None) -> list[Volley]:
        return self.gunnery._replace(sighting=sighting).volleys(state, self._shooters(state), state.teams(self.target))

    def objections(self, state: Battle) -> Iterator[Objection]:
        shooters, aim = self._shooters(state), self.gunnery._replace(sighting=self._sighting(state, None))
        if not shooters:
            first = state.teams(self.who)[0]
            raise impossible("Shooting", f"{first.name} {fire_hindrance(state, first)}, so it can't shoot.")
        pairs = [(shooter, target) for shooter in shooters for target in state.teams(self.target)]
        pairs.sort(key=lambda pair: dist(pair[0].at, pair[1].at))
        if all(isinstance(aim.shot(state, *pair), Objection) for pair in pairs):
            yield cast(Objection, aim.shot(state, *pairs[0]))

    def odds(self, state: Battle) -> FireOdds:
        """The exact odds of the hits, the teams destroyed and the pinning."""
        scored = Odds.of(partial(self._sighting, state)).then(lambda sees: hit_odds(state, self.plan(state, sees)))
        return fire_odds(state, scored, state.teams(self.target)[0].platoon)

    def apply(self, state: B, dice: Dice) -> B:
        mine, theirs = (state.teams(name)[0].platoon for name in (self.who, self.target))
        plan = self.plan(state, sighting := self._sighting(state, dice))
        state, hits = fire(state.with_commands([replace(state.command(mine), sighting=sighting)]), plan, dice)
        return having_fired(state, plan, {theirs: hits})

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
