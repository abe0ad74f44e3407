"""Any mission as a game."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BeforeValidator

from kit.draw.scene import Pictured, Scene
from kit.files.disk import FilePath
from kit.games.flames_of_war.analysis.odds import Luck, luck_report
from kit.games.flames_of_war.battle.mission import LAST_STAGES, Mission, Stage, Winner
from kit.games.flames_of_war.battle.sight import Shelter, cover, gone_to_ground, team_line
from kit.games.flames_of_war.battle.state import IN_PLAY, Phase, State
from kit.games.flames_of_war.battle.troops import Fate
from kit.games.flames_of_war.bots import reasons
from kit.games.flames_of_war.bots.levels import PLAYERS, Wits
from kit.games.flames_of_war.bots.set_up import next_action
from kit.games.flames_of_war.bots.tactics import turn_orders
from kit.games.flames_of_war.combat.assault import Assault, BreakOff, Counterattack, Strike, stop_chance
from kit.games.flames_of_war.combat.by_hand import Casualty, Pin
from kit.games.flames_of_war.combat.door import BreakDoor, ShootDoor
from kit.games.flames_of_war.combat.fire_odds import FireOdds
from kit.games.flames_of_war.combat.shooting import Bombard, Shoot
from kit.games.flames_of_war.drawing.scenes import battle_scene, choice_marks
from kit.games.flames_of_war.drawing.troops import conditions
from kit.games.flames_of_war.forces.teams import Force, names_in, told_apart
from kit.games.flames_of_war.movement.areas import area_of
from kit.games.flames_of_war.movement.deployment import Deploy
from kit.games.flames_of_war.movement.garrison import post_in_words
from kit.games.flames_of_war.movement.move import DigIn, Escape, Move, PutBack
from kit.games.flames_of_war.movement.transports import Dismount, Mount, SendToRear
from kit.games.flames_of_war.movement.walls import ScaleWall
from kit.games.flames_of_war.rules.house_rules import USUAL, HouseRules
from kit.games.flames_of_war.rules.ratings import Speciality
from kit.games.flames_of_war.scenarios.checks import require_known, require_playable
from kit.games.flames_of_war.scenarios.deployment import Ambush, Assign, Garrison, RandomDeployment
from kit.games.flames_of_war.scenarios.files import found
from kit.games.flames_of_war.scenarios.forces import DeclarePoints, Muster, Rate, RollOff, require_distinct
from kit.games.flames_of_war.scenarios.fort_placing import AttackFrom, ClearSite, MarkOut, PlaceFort
from kit.games.flames_of_war.scenarios.fort_sites import siting_in
from kit.games.flames_of_war.scenarios.hazards import Define, PlaceHazard, PlaceTerrain, Remove, Shift, hazards_among
from kit.games.flames_of_war.scenarios.markers import Attempt, Chart, Enter
from kit.games.flames_of_war.scenarios.objectives import (
    PlaceObjective,
    RemoveObjective,
    markers_placed,
    objectives_adopted,
)
from kit.games.flames_of_war.scenarios.scoring import Score, credit, result_of, score_of
from kit.games.flames_of_war.terrain.features import made_ready
from kit.games.flames_of_war.terrain.fort import FORT, Door, plan_of
from kit.games.flames_of_war.terrain.ground import checked_findings
from kit.games.flames_of_war.terrain.sight import SightLine
from kit.games.flames_of_war.turn.reserves import CallUp
from kit.games.flames_of_war.turn.set_up import ChooseEdge, ChooseTime
from kit.games.flames_of_war.turn.starting import StartTurn
from kit.games.flames_of_war.turn.steps import Concede, EndStep, EndTurn
from kit.play.actions import Action
from kit.play.checked import checked, whole_number
from kit.play.game import Game
from kit.play.history import Record
from kit.play.names import Name, choose, listed
from kit.play.objections import Illegal, impossible
from kit.table.table import OBJECTIVE, Side, Table

if TYPE_CHECKING:
    import pandas as pd


class Source(Name):
    """Where fire comes from."""

    OUTSIDE = "outside"
    INSIDE = "inside"
    BOMBARDMENT = "bombardment"
    AIRCRAFT = "aircraft"


SET_UP_ACTIONS = (
    *(RollOff, DeclarePoints, Rate, PlaceHazard, PlaceTerrain, Shift, Remove, Define, AttackFrom, MarkOut, ClearSite),
    *(PlaceFort, PlaceObjective, RemoveObjective, ChooseEdge, RandomDeployment, Garrison, Assign, Deploy, ChooseTime),
)
TURN_ACTIONS = (
    *(StartTurn, CallUp, Ambush, Attempt, Chart, Enter, Move, Escape, PutBack, Mount, Dismount, SendToRear, ScaleWall),
    *(DigIn, Shoot, Bombard, ShootDoor, BreakDoor, Assault, Strike, Counterattack, BreakOff, Casualty, Pin),
    *(EndStep, EndTurn, Concede),
)

Specialities = Annotated[
    tuple[Speciality, ...], BeforeValidator(lambda given: (given,) if isinstance(given, str) else given)
]


@checked
class Briefing:
    """What a battle starts from, checked before anything is built on it."""

    mission: Mission
    table: Table
    forces: tuple[Force, Force]
    rules: HouseRules
    hazards: tuple[str, ...] | None
    specialists: dict[str, Specialities]

    def start(self) -> State:
        mission, names = self.mission, names_in(told_apart(self.forces))
        if mission.roll_off:
            require_distinct(self.forces)
        # With a roll-off or a budget, the forces that will take each side's part are not known yet.
        known = all(force.platoons for force in self.forces) and not (mission.roll_off or mission.points)
        require_playable(mission, self.table, dict(zip(Side, self.forces, strict=True)) if known else None)
        rules = self.rules.amended(mission.rules) if mission.rules else self.rules
        table = replace(self.table, pieces=tuple(made_ready(self.table, each, rules) for each in self.table))
        rated = {
            (choose(who, names, "platoon or team"), each) for who, all_ in self.specialists.items() for each in all_
        }
        state = State(
            table=table,
            rules=rules,
            mission=mission,
            forces=self.forces,
            stage=mission.stages[0],
            specialists=tuple(sorted(rated)),
            targets=tuple(hazards_among(table, rules, mission.hazards, self.hazards)),
            time_of_day=mission.first_light,
        )
        Battle.audit(state := objectives_adopted(state))
        state = state.after_stage(Stage.FACING) if state.at(Stage.SITE) and state.fort else state
        return state if mission.hazards or (mission.fort and not state.fort) else markers_placed(state)


class Battle(Game[State], Pictured):
    """A mission, from its set-up to its result, on a table and between two forces: the attacker, then the defender.

    `specialists` names the platoons or teams that are "mountaineers", "pioneers" or a "bunker buster". If the mission
    has hazards, the table's first legal ones are its own, unless `hazards` names others.
    """

    kind = "flames_of_war.battle"
    state_type = State
    actions: ClassVar[tuple[type[Action[Any]], ...]] = (Muster, *SET_UP_ACTIONS, *TURN_ACTIONS)

    def __init__(
        self,
        mission: Mission | FilePath,
        table: Table,
        forces: tuple[Force, Force],
        *,
        rules: HouseRules | None = None,
        hazards: Sequence[str] | None = None,
        specialists: Mapping[str, str | Sequence[str]] | None = None,
        seed: int = 1,
    ) -> None:
        briefing = Briefing(found(mission), table, forces, rules or USUAL, hazards, specialists or {})  # type: ignore[arg-type]
        super().__init__(briefing.start(), seed)

    @property
    def mission(self) -> Mission:
        """What is being played."""
        return self.state.mission

    @property
    def table(self) -> Table:
        """The table, with the mission's markers on it."""
        return self.state.table

    @property
    def turn(self) -> int:
        """The turn, which is 0 in the set-up."""
        return self.state.turn

    @property
    def over(self) -> bool:
        """Whether the battle has ended."""
        return self.state.over

    @property
    def winner(self) -> Winner | None:
        """ "attacker", "defender" or "draw"; None until the battle is over."""
        return result_of(self.state).winner if self.over else None

    def score(self, *, if_escaped: bool = False) -> Score:
        """The result and victory points if it ended now; `if_escaped`, as if every team that may got away first."""
        return score_of(self.state, if_escaped)

    @property
    def markers(self) -> "pd.DataFrame":
        """A row for each of the mission's markers: what was found, by whom, its worth and how it stands."""
        import pandas as pd

        lines = [credit(self.state, target) for target in self.state.targets]
        return pd.DataFrame(lines, columns=["marker", "kind", "found", "by", "worth", "status"]).set_index("marker")

    def afresh(self, seed: int = 1, **changes: Any) -> Self:
        """A new game, before its set-up, with the same `mission`, `table`, `forces` and `rules` but for any given."""
        state = self.state
        mission, table = changes.pop("mission", state.mission), changes.pop("table", None)
        if table is None:  # a marker stays where it is, unless its sort has changed or says where it goes
            kept = {
                each.name for each in state.mission.markers if each.hazards or (each in mission.markers and not each.at)
            }
            put_down = {each.name for each in state.targets if each.marker not in kept}
            table = replace(state.table, pieces=tuple(piece for piece in state.table if piece.name not in put_down))
        forces = changes.pop("forces", state.forces)
        names = names_in(told_apart(forces))
        rated = {
            who: [what for name, what in state.specialists if name == who]
            for who, _ in state.specialists
            if who in names
        }
        facts: dict[str, Any] = {"rules": state.rules, "hazards": None, "specialists": rated} | changes
        start = Briefing(mission, table, forces, **facts).start()
        return self.from_record(Record(whole_number(seed, "the seed"), start, (), 0, start))

    def suggestion(self, wits: str = "clever") -> Action[State]:
        """What to do next: in the set-up, a choice at random from the seed; then what the automatic player would do."""
        if self.state.phase is Phase.SET_UP:
            # How the platoons were arranged doesn't count, so a seed gives every level of play the same choices.
            choices = sum(not isinstance(step.action, Deploy) for step in self._steps[: self.position])
            return next_action(self.state, random.Random(f"{self.seed}/{choices}"))
        return next((action for action in self.orders(wits) if not self.objections(action)), EndTurn())

    def hint(self, wits: str = "expert") -> str:
        """What an automatic player would do next in the battle, and why."""
        self.state.require("A hint", *IN_PLAY)
        return reasons.hint(self.state, self.suggestion(wits))

    def set_up(self) -> None:
        """Do the rest of the set-up as `suggestion` would, up to turn 1."""
        while self.state.phase is Phase.SET_UP:
            self.do(self.suggestion())

    def orders(self, wits: str = "clever") -> Iterator[Action[Any]]:
        """The actions that an automatic player would try for the rest of this turn; play or skip each in turn."""
        self.state.require("Automatic play", *IN_PLAY)
        return turn_orders(lambda: self._state, PLAYERS[Wits(wits)])

    def play_turn(self, wits: str = "clever") -> None:
        """Let an automatic player, "naive", "clever" or "expert", finish the present side's turn."""
        side = self.state.side
        for action in self.orders(wits):
            try:
                self.do(action)
            except Illegal:
                continue
        if self.state.side is side and not self.state.over:
            raise Illegal(*self.objections(EndTurn()))

    @property
    def luck(self) -> "pd.DataFrame":
        """Each side's tests passed, against the number expected and the range of nine games in ten."""
        import pandas as pd

        lines = luck_report(self.steps[: self.position], self.state)
        frame = pd.DataFrame(lines, columns=list(Luck._fields)).assign(verdict=[line.verdict for line in lines])
        return frame.set_index(["side", "rolls"])

    @property
    def teams(self) -> "pd.DataFrame":
        """A row for each team: whose it is, where, at what post in a fort, and in what condition."""
        import pandas as pd

        state = self.state
        rows = [
            (
                *(each.name, each.platoon, each.side, each.fate),
                *(each.at if each.on_table else (None, None)),
                post_in_words(state, each) if each.on_table and state.fort else "",
                ", ".join(conditions(state, each)),
            )
            for each in state.stands
        ]
        columns = ["team", "platoon", "side", "fate", "x", "y", "post", "condition"]
        return pd.DataFrame(rows, columns=columns).set_index("team")

    @property
    def door(self) -> Door | None:
        """Whether the fort's door is "open", "shut" or "broken"; None with no fort."""
        return self.state.door if self.state.fort else None

    @property
    def holder(self) -> Side | None:
        """The side that occupies the fort, if either does."""
        return self.state.holder

    def put_back(self, platoon: str) -> PutBack:
        """The action that returns a platoon to where it began this Movement step, and leaves the others as they are."""
        first, when = self.position, attrgetter("turn", "side", "phase")
        while first and when(self.state_at(first - 1)) == when(self.state):
            first -= 1
        return PutBack.to(self.state_at(first), self.state, platoon)

    def sees(self, team: str, target: str) -> SightLine:
        """Whether one team sees another, and whether that one is Concealed or in Bulletproof Cover."""
        return team_line(self.state, self.state.lone_team(team), self.state.lone_team(target))

    def cover(self, team: str, *, against: str = "outside") -> Shelter:
        """A team's shelter from fire from "outside" or "inside" a fort, a "bombardment" or "aircraft"."""
        return cover(self.state, self.state.lone_team(team), Source(against) is Source.INSIDE)

    def gone_to_ground(self, team: str) -> bool:
        """Whether a team is Gone to Ground, which it never is in a wall or tower."""
        return gone_to_ground(self.state, self.state.lone_team(team))

    def fire_odds(self, who: str, target: str, *, bombard: bool = False) -> FireOdds:
        """The exact odds of hits, teams destroyed and pinning, if one team or platoon fired on another now.

        With `bombard`, or if it has no other weapons, they are those of its bombardment.
        """
        state = replace(self.state, phase=Phase.SHOOTING, side=self.state.teams(who)[0].side)
        teams = state.teams(who)
        only_bombards = any(each.team.weapons for each in teams) and not any(each.team.direct_weapons for each in teams)
        shoot = (Bombard if bombard or only_bombards else Shoot)(who, target).resolved(state)
        if objections := list(shoot.objections(state)):
            raise Illegal(*objections)
        return shoot.odds(state)

    def stop_chance(self, platoon: str, target: str) -> Fraction:
        """The chance that an assault that may be launched now is stopped before it strikes a blow."""
        if objections := self.objections(assault := Assault(platoon, target)):
            raise Illegal(*objections)
        return stop_chance(self.state, assault.resolved(self.state))

    def scene(self) -> Scene:
        """The table as it stands, to draw."""
        state = self.state
        return battle_scene(state).plus(choice_marks(siting_in(state), None) if state.at(Stage.SITE) else ())

    @classmethod
    def audit(cls, state: State) -> None:
        if (forts := [piece for piece in state.table if piece.kind == FORT])[1:]:
            raise impossible("The fort", f"{listed(each.name for each in forts)} are all forts. Take off all but one.")
        require_known(state.mission)
        mapped = bool(state.positions or state.table.pieces)
        checked_findings(state.table, dict(state.findings) if mapped else {})
        for target in state.targets:
            state.mission.marker(target.marker)
            if mapped and (target.name not in state.table or state.table[target.name].kind != target.kind):
                raise impossible(
                    "Saves",
                    f"The {'marker' if target.kind == OBJECTIVE else 'hazard'} {target.name!r} is not on the table.",
                )
            if target.platoon:
                state.command(target.platoon)
        if state.decided_by not in (None, *range(len(state.mission.results))):
            raise impossible("Saves", "Its result is not one of its mission's.")
        told_apart(state.forces)
        choose(state.stage, state.stages, "step of the set-up")
        if state.fort or (mapped and state.mission.fort and (state.turn or state.at(*LAST_STAGES))):
            plan_of(state.plan.piece)
        if [(s.name, s.platoon) for s in state.stands] != [(s.name, c.name) for c in state.commands for s in c.stands]:
            raise impossible("Saves", "Its teams are not those of its platoons.")
        for name in (
            *state.aloft,
            *state.stirred,
            *(each.aboard for each in state.stands if each.fate is Fate.MOUNTED),
        ):
            state.stand(name)
        for name in (state.melee.to_act, state.melee.against) if state.melee else ():
            state.command(name)
        for command in state.commands:
            if command.area and mapped:
                area_of(state, command.area)
