"""The Shooting step's actions: the one Shoot, and a bombardment."""

from collections.abc import Callable, Iterator
from dataclasses import field
from functools import partial, reduce
from itertools import product
from math import dist, inf
from operator import add

from shapely import Geometry

from kit.games.flames_of_war.battle.casualties import Harm, toll
from kit.games.flames_of_war.battle.sight import cover, gone_to_ground, may_bombard, team_line
from kit.games.flames_of_war.battle.state import Phase, State, holding_news
from kit.games.flames_of_war.battle.troops import Stand
from kit.games.flames_of_war.combat.fire_odds import FireOdds, volley_odds
from kit.games.flames_of_war.combat.gunnery import (
    Hit,
    View,
    Volley,
    best_score,
    can_hit,
    fire,
    fire_hindrance,
    harm_odds,
    having_fired,
    struck,
    to_hit,
    view_of,
    volleys,
)
from kit.games.flames_of_war.forces.weapons import Weapon
from kit.games.flames_of_war.rules.ratings import Topic
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import D6, Dice, at_least
from kit.play.frozen import changed
from kit.play.names import choose, counted
from kit.play.objections import Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.paths import line_of
from kit.table.geometry.shapes import rectangle

BOMBARDMENT = "Bombardment"
NONE, ONE = Odds({0: 1}), Odds({1: 1})


@checked
class Shoot(Action[State]):
    """A team or a platoon fires at an enemy team or platoon; at night, as far as it rolls to see.

    Each team picks its likeliest weapon, unless it has the one that is named as `weapon`.
    """

    who: str
    target: str
    weapon: str | None = field(default=None, kw_only=True, repr=False)

    def resolved(self, state: State) -> "Shoot":
        state.require("Shooting", Phase.SHOOTING)
        teams = state.own_teams(self.who)
        if state.teams(self.target, state.side.enemy)[0].side is state.side:
            raise impossible("Shooting", f"{self.target} is on the same side. Pick an enemy.")
        weapons = (each.name for stand in teams for each in stand.team.direct_weapons)
        return changed(
            self,
            weapon=self.weapon and choose(self.weapon, sorted(set(weapons)), "weapon"),
            who=state.spelling(self.who, state.side),
            target=state.spelling(self.target, state.side.enemy),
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
        plan = volleys(state, self._shooters(state), state.teams(self.target), sighting, choice=self.weapon)
        return [volley for volley in plan if volley.blast] or plan

    def objections(self, state: State) -> Iterator[Objection]:
        shooters, sighting = self._shooters(state), self._sighting(state, None)
        if not shooters:
            first = state.teams(self.who)[0]
            raise impossible("Shooting", f"{first.name} {fire_hindrance(state, first)}, so it can't shoot.")
        pairs = list(product(shooters, state.teams(self.target)))
        if not any(can_hit(state, shooter, target, sighting) for shooter, target in pairs):
            shooter, target = min(pairs, key=lambda pair: dist(pair[0].at, pair[1].at))
            if isinstance(view := view_of(state, shooter, target, sighting), View):
                score = best_score(state, shooter, view)
                rule, why = "Shooting", f"needs {score} to hit {target.name}, and 7 or more cannot hit (assumed)"
            else:
                rule, why = view.rule, view.why()
            yield Objection(rule, f"{shooter.name} {why}.", line_of([shooter.at, target.at]), firm=True)

    def odds(self, state: State) -> FireOdds:
        """The exact odds of the hits, the teams destroyed and the pinning."""
        plans = Odds.of(partial(self._sighting, state)).map(lambda sees: tuple(self._plan(state, sees)))
        return volley_odds(state, plans, state.teams(self.target)[0].platoon)

    def apply(self, state: State, dice: Dice) -> State:
        mine = state.teams(self.who)[0].platoon
        plan = self._plan(state, sighting := self._sighting(state, dice))
        if sighting is not None:
            state = state.with_commands([changed(state.command(mine), sighting=sighting)])
        state, hits = fire(state, plan, dice)
        return having_fired(state, [name for volley in plan for name in volley.shooters], hits)

    def describe(self, before: State, after: State) -> str:
        platoon = before.teams(self.target)[0].platoon
        if not any(after.stand(each.name).progress.fired for each in self._shooters(before)):
            return f"{self.who} peers into the dark, and can't see {self.target}."
        hits = after.command(platoon).hits - before.command(platoon).hits
        caught = bool(hits and before.specialists) and any(volley.blast for volley in self._plan(before))
        blasted = " A Bunker Buster's hit strikes every team in that wall or tower." if caught else ""
        news = f"{toll(before, after)}{blasted}{holding_news(before, after)}"
        return f"{self.who} fires at {self.target}: {counted(hits, 'hit')}.{news}"


@checked
class Bombard(Action[State]):
    """A platoon's mortars or artillery range in on an enemy team that a friend can see, and fire on a square there.

    `target` may name a platoon, for whichever of its teams puts most of the enemy under the template.
    """

    who: str
    target: str

    def resolved(self, state: State) -> "Bombard":
        state.require("A bombardment", Phase.SHOOTING)
        teams, targets = state.own_teams(self.who), state.teams(self.target, state.side.enemy)
        if targets[0].side is state.side:
            raise impossible(BOMBARDMENT, f"{self.target} is on the same side. Pick an enemy.")
        aims = [Bombard(teams[0].platoon, each.name) for each in targets]
        return max(aims, key=lambda aim: (not any(aim.objections(state)), aim.balance(state))) if aims[1:] else aims[0]

    def template(self, state: State) -> Geometry:
        """The square that it covers."""
        side = state.rules.template * state.inch
        return rectangle(state.stand(self.target).at, side, side)

    def caught(self, state: State) -> list[Stand]:
        """The teams of either side that are under the template."""
        template = self.template(state)
        return [stand for stand in state.on_table() if template.intersects(state.base(stand))]

    def balance(self, state: State) -> int:
        """The enemy teams caught, less any of one's own several times over."""
        return sum(-5 if stand.side is state.side else 1 for stand in self.caught(state))

    def _bar(self, state: State, stand: Stand, weapon: Weapon) -> str:
        """Why a weapon can't join in, as the end of a sentence."""
        target, reach = state.stand(self.target), weapon.range * state.inch
        if why := fire_hindrance(state, stand):
            return why
        if stand.moved or state.is_pinned(stand):
            return f"{'has moved' if stand.moved else 'is pinned down'}, so it can't bombard (assumed)"
        if not may_bombard(state, stand):
            return "can't bombard through a port"
        if not state.within(stand, target, reach):
            gap = state.show(state.gap(stand, target), reach)
            return f"is {gap} from {target.name}; its {weapon.name} reaches {state.show(reach)}"
        return ""

    def _tubes(self, state: State) -> list[tuple[Stand, Weapon]]:
        teams = state.members(self.who)
        return [(stand, weapon) for stand in teams for weapon in stand.team.weapons if weapon.bombards]

    def _firing(self, state: State) -> list[tuple[Stand, Weapon]]:
        return [pair for pair in self._tubes(state) if not self._bar(state, *pair)]

    def _ranging_score(self, state: State) -> int | None:
        """What the best-placed spotter needs, if anyone can see the target."""
        target = state.stand(self.target)
        dark = 6 * state.rules.night_sight * state.inch if state.night and not target.progress.fired else inf
        spotters = (each for each in state.on_table(state.side) if state.within(each, target, dark))
        lines = [line for each in spotters if (line := team_line(state, each, target)).seen]
        if not lines:
            return None
        hidden = all(line.concealed for line in lines)
        return min(to_hit(state, target) + hidden + (hidden and gone_to_ground(state, target)), 6)

    def objections(self, state: State) -> Iterator[Objection]:
        if not (tubes := self._tubes(state)):
            yield Objection(BOMBARDMENT, f"{self.who} has no weapon that bombards.", firm=True)
        elif not self._firing(state):
            message = f"{tubes[0][0].name} {self._bar(state, *tubes[0])}."
            yield Objection(BOMBARDMENT, message, state.base(tubes[0][0]), firm=True)
        elif self._ranging_score(state) is None:
            message = f"No team of the {state.side}'s can see {self.target}, to range in on it."
            yield Objection(BOMBARDMENT, message, self.template(state), firm=True)

    def _ranged_in(self, state: State, dice: Dice) -> int | None:
        """How many tries fail before one succeeds; None if all do."""
        die, tries = at_least(self._ranging_score(state) or 7, " (assumed)"), range(state.rules.ranging_tries)
        return next((failed for failed in tries if dice.roll("range in", self.who, die, Topic.HITTING)), None)

    def _hit(self, state: State, weapons: list[Weapon], stand: Stand, failed: int, dice: Dice) -> Hit | None:
        """The hit on one team under the template, if there is one. It falls on top armour, and behind a gun shield."""
        die = at_least(min(to_hit(state, stand) + failed, 6), " (assumed)")
        purposes = [f"to hit {stand.name}"]
        if len(weapons) < state.rules.full_battery:
            purposes.append(f"to hit {stand.name} again, for too few weapons")
        if not all(dice.roll(purpose, self.who, die, Topic.HITTING) for purpose in purposes):
            return None
        weakest = min(weapons, key=lambda weapon: (weapon.anti_tank, -weapon.firepower))
        armour = None if stand.team.armour is None else stand.team.top_armour
        return Hit(
            stand.name,
            weakest.name,
            weakest.anti_tank,
            weakest.firepower,
            armour,
            False,
            cover(state, stand, False).bulletproof,
        )

    def odds(self, state: State) -> FireOdds:
        """The exact odds for the enemy teams under the template; `pinned` is for the target's platoon."""
        enemies, platoon = [s for s in self.caught(state) if s.side is not state.side], state.stand(self.target).platoon
        strike = partial(self._hit, state, [weapon for _, weapon in self._firing(state)])
        ranging = Odds.of(partial(self._ranged_in, state))

        def hits(failed: int | None, teams: list[Stand]) -> list[Odds[Hit | None]]:
            return [] if failed is None else [Odds.of(partial(strike, stand, failed)) for stand in teams]

        def count(teams: list[Stand], reading: Callable[[Hit], Odds[int]]) -> Odds[int]:
            def given(failed: int | None) -> Odds[int]:
                each = (odds.then(lambda hit: reading(hit) if hit else NONE) for odds in hits(failed, teams))
                return reduce(add, each, NONE)

            return ranging.then(given)

        def harm(sort: Harm) -> Odds[int]:
            return count(enemies, lambda hit: harm_odds(state, hit).map(lambda each: int(each is sort)))

        own = count([stand for stand in enemies if stand.platoon == platoon], lambda _: ONE)
        pinned = own.chance(lambda hit: hit or state.command(platoon).pinned)
        return FireOdds(count(enemies, lambda _: ONE), harm(Harm.DESTROYED), pinned, harm(Harm.BAILED_OUT))

    def apply(self, state: State, dice: Dice) -> State:
        failed, firing = self._ranged_in(state, dice), self._firing(state)
        firers, weapons = [stand.name for stand, _ in firing], [weapon for _, weapon in firing]
        caught = [] if failed is None else [self._hit(state, weapons, s, failed, dice) for s in self.caught(state)]
        hits = [hit for hit in caught if hit]
        taken = [state.stand(hit.target).platoon for hit in hits]
        state = having_fired(struck(state, hits, dice), firers, taken)
        return reduce(State.pinning, taken, state)

    def describe(self, before: State, after: State) -> str:
        hits = sum(after.command(each.name).hits - each.hits for each in before.commands)
        news = toll(before, after) + holding_news(before, after)
        return f"{self.who} bombards {self.target}: {counted(hits, 'hit')}.{news}"
