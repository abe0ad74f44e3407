"""Keeping the score of any mission that is played on a real table: the same rules, with no positions."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice, repeat
from typing import Annotated, Any, Self

from pydantic import Field

from kit.draw.scene import Scene
from kit.files.disk import FilePath
from kit.games.flames_of_war.battle.mission import Mission, Stage
from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State, Target
from kit.games.flames_of_war.battle.troops import FRESH, Fate
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.drawing.scenes import battle_scene
from kit.games.flames_of_war.forces.teams import Force, Platoon, Team, told_apart
from kit.games.flames_of_war.games.battle import Battle
from kit.games.flames_of_war.movement.move import Escape
from kit.games.flames_of_war.rules.hazards import Hazard
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.ratings import Mobility
from kit.games.flames_of_war.scenarios.checks import MOST_HAZARDS, require_playable
from kit.games.flames_of_war.scenarios.deployment import Ambush, Assign, RandomDeployment
from kit.games.flames_of_war.scenarios.files import found
from kit.games.flames_of_war.scenarios.forces import Muster
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart, holder_of, task_of
from kit.games.flames_of_war.scenarios.objectives import markers_placed
from kit.games.flames_of_war.turn import morale, reserves
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import Concede, EndStep, EndTurn
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.dice import Dice
from kit.play.game import Game
from kit.play.names import choose, in_letters, listed, unused
from kit.play.objections import impossible
from kit.table.table import OBJECTIVE, Side, Table

ATTACKERS, DEFENDERS = ("Red", "Blue", "Green"), ("First", "Second", "Third", "Fourth")
USUAL_TEAMS = 3
MODELS = {
    "soft": Team("Team", Mobility.INFANTRY),
    "armour": Team("Armoured car", Mobility.WHEELED, armour=1),
    "tanks": Team("Tank", Mobility.FULLY_TRACKED, armour=1),
}
"""All that a scorekeeper needs to know of a team: when it may come from reserve."""

Troops = Force | Sequence[Platoon | str]


@checked
class NameHazards(Action[State]):
    """Say what kind each of the mission's hazards is."""

    kinds: Annotated[tuple[Hazard, ...], Field(max_length=MOST_HAZARDS)]

    def objections(self, state: State) -> tuple[()]:
        state.require_stage("Naming the hazards", Stage.FORCES)
        if len(self.kinds) != (count := len(state.hazards)) or state.table.pieces:
            raise impossible(
                "Hazards", f"The mission has {in_letters(count)} hazards to name, and {len(self.kinds)} are given."
            )
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return replace(state, targets=_targets(state.mission, self.kinds))

    def describe(self, before: State, after: State) -> str:
        return f"The hazards are {listed(after.hazards)}."


@checked
class Hold(Action[State]):
    """Say which side has a team near a marker while the other has none; None if neither does."""

    marker: str
    side: Side | None

    def resolved(self, state: State) -> "Hold":
        state.require("Holding a marker", *IN_PLAY)
        held = [target.name for target in state.targets if not task_of(state, target).tried]
        return Hold(choose(self.marker, held, "marker to hold"), self.side)

    def apply(self, state: State, dice: Dice) -> State:
        return state.with_target(replace(state.target(self.marker), holder=self.side))

    def describe(self, before: State, after: State) -> str:
        return f"{after.force(self.side).name if self.side else 'Nobody'} holds {self.marker}."


@checked
class CheckMorale(Action[State]):
    """Take the Platoon Morale Checks that are due, which the end of the turn does otherwise."""

    def objections(self, state: State) -> tuple[()]:
        state.require("A Platoon Morale Check", *IN_PLAY)
        if not morale.checks_due(state):
            raise impossible("Morale", "No platoon has just lost a team and is below half strength.")
        return ()

    def apply(self, state: State, dice: Dice) -> State:
        return morale.platoon_morale(state, dice)

    def describe(self, before: State, after: State) -> str:
        held = [each.name for each in morale.checks_due(before) if after.survivors(each.name)]
        return ("".join(f"{name} fights on. " for name in held) + morale.rout_news(before, after).strip()).strip()


class Keeper(Battle):
    """A game with no positions. The players say who tries what, who is lost or escapes, and who holds what."""

    kind = "flames_of_war.keeper"
    actions = (
        *(Muster, NameHazards, ChooseEdge, RandomDeployment, Assign, ChooseTime, StartTurn, CallUp, Ambush, Attempt),
        *(Chart, Hold, Escape, Casualty, Pin, CheckMorale, EndStep, EndTurn, Concede),
    )

    def __init__(self, start: State, seed: int = 1) -> None:
        Game.__init__(self, start, seed)

    def due(self) -> Action[State] | None:
        """What comes next in a Starting step, if it leaves the players no choice."""
        state = self.state
        if state.phase is Phase.STARTING:
            return StartTurn()
        if state.phase is not Phase.RESERVES:
            return None
        if not state.arrivals:
            return EndStep()
        first, *others = reserves.next_up(state)
        return self.call_up(first.name) if len(others) < state.arrivals else None

    def call_up(self, platoon: str) -> CallUp:
        """The action that brings on a platoon, with any Independent teams that are waiting."""
        return CallUp(platoon, tuple(each.name for each in reserves.in_reserve(self.state, independent=True)))

    def next_turn(self) -> None:
        """End this side's turn and roll for the start of the next, stopping if there is a choice of reserves."""
        self.do(EndTurn())
        while action := self.due():
            self.do(action)

    def orders(self, wits: str = "clever") -> Iterator[Action[Any]]:
        raise impossible("Automatic play", "A scorekeeper doesn't know where anything is. Use a game with a map.")

    def suggestion(self, wits: str = "clever") -> Action[State]:
        """The next step of the set-up, or of the Starting step; or else the end of the turn."""
        if self.state.phase is Phase.SET_UP:
            return super().suggestion()
        return self.due() or (self.call_up(reserves.next_up(self.state)[0].name) if self.state.arrivals else EndTurn())

    def afresh(self, seed: int = 1, **changes: Any) -> Self:
        """The same game from its start, with other dice."""
        if changes:
            raise impossible("Keeping score", "A scorekeeper doesn't know where anything is. Use a game with a map.")
        return type(self)(self.state_at(0), seed)

    def scene(self) -> Scene:
        """The table as it was planned, with what has been found on it; and in the first turn, the troops."""
        stands = tuple(s if self.turn <= 1 and any(s.at) else replace(s, fate=Fate.WAITING) for s in self.state.stands)
        return battle_scene(
            replace(self.state, stands=stands, commands=tuple(replace(c, area=None) for c in self.state.commands))
        ).still()

    @classmethod
    def audit(cls, state: State) -> None:
        if state.positions:
            raise impossible("Saves", "It is a scorekeeper's, and yet has positions.")
        super().audit(state)


def _targets(mission: Mission, kinds: Sequence[str]) -> tuple[Target, ...]:
    targets = list[Target]()
    for marker in mission.markers:
        numbered = [f"{marker.name[:74]} {n}" if marker.count > 1 else marker.name for n in range(1, marker.count + 1)]
        for name, kind in (
            ((kind.capitalize(), kind) for kind in kinds) if marker.hazards else zip(numbered, repeat(OBJECTIVE))
        ):
            targets.append(Target(unused(name, (each.name for each in targets)), marker.name, str(kind)))
    return tuple(targets)


def _force(name: str, troops: Troops) -> Force:
    if isinstance(troops, Force):
        return troops
    if isinstance(troops, str) or not isinstance(troops, Iterable):
        raise impossible(
            "Forces", f'Give a force, or a list of platoons\' names such as ["Red", "Blue"], not {troops!r:.40}.'
        )
    usual = (MODELS["soft"],) * USUAL_TEAMS
    return Force(name, tuple(each if isinstance(each, Platoon) else Platoon(each, usual) for each in troops))


def _unplanned(mission: Mission, attackers: Troops, defenders: Troops, rules: HouseRules) -> State:
    require_playable(mission)
    forces = tuple(
        _force(mission.troops(side).capitalize(), troops)
        for side, troops in zip(Side, (attackers, defenders), strict=True)
    )
    told_apart(forces)
    return State(
        table=Table(*mission.table_size),
        rules=rules.amended(mission.rules),
        mission=mission,
        forces=(forces[0], forces[1]),
        positions=False,
        stage=Stage.FORCES,
        targets=_targets(mission, list(islice(cycle(Hazard), mission.hazards.count if mission.hazards else 0))),
        time_of_day=mission.first_light,
    )


def _planned(game: Battle) -> State:
    """A game as it stands, once its table is laid and its forces are in play."""
    game = game.from_record(game.record())
    while not (game.turn or game.state.at(Stage.EDGE, Stage.DEPLOYMENT, Stage.TIME)):
        game.do(game.suggestion())
    state = markers_placed(game.state, by_hand_too=True)
    holders = {
        each.name: holder_of(state, each) for each in state.targets if state.turn and not task_of(state, each).tried
    }
    return replace(
        state,
        positions=False,
        targets=tuple(replace(each, holder=holders.get(each.name)) for each in state.targets),
        stands=tuple(
            replace(
                s,
                fate=Fate.ON_TABLE if s.in_the_battle else s.fate,
                aboard="",
                progress=FRESH,
                at=state.stand(s.aboard or s.name).at,
            )
            for s in state.stands
        ),
        phase=Phase.MOVEMENT if state.phase in (Phase.SHOOTING, Phase.ASSAULT) else state.phase,
        melee=None,
    )


def scorekeeper(
    mission: Battle | Mission | FilePath,
    attackers: Troops = ATTACKERS,
    defenders: Troops = DEFENDERS,
    *,
    rules: HouseRules | None = None,
    seed: int = 1,
) -> Keeper:
    """A game with no positions, of a mission or from a game that was planned on a map.

    Each side is a force, or a list of platoons or their names. A name stands for three confident trained teams.
    """
    if isinstance(mission, Battle):
        return Keeper(_planned(mission), seed)
    return Keeper(_unplanned(found(mission), attackers, defenders, rules or USUAL), seed)
