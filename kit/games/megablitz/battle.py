"""A game of Megablitz."""

from collections.abc import Sequence
from typing import Any, Self

from kit.draw.scene import Pictured, Scene
from kit.games.megablitz.house_rules import USUAL, HouseRules
from kit.games.megablitz.map.ground import Ground, terrain_of
from kit.games.megablitz.ratings import Phase, Role, Viewer
from kit.games.megablitz.state.stands import Formation, Stand
from kit.games.megablitz.state.state import State
from kit.games.megablitz.turn import mustering
from kit.games.megablitz.turn.air import AirCombat, Fly, Intercept, Land, Strike
from kit.games.megablitz.turn.combat import Fight, TakeHits
from kit.games.megablitz.turn.engineering import FinishWork, Task
from kit.games.megablitz.turn.movement import Intend, Move
from kit.games.megablitz.turn.orders import PlaceOrder
from kit.games.megablitz.turn.overnight import Recover, Resupply, Surrender
from kit.games.megablitz.turn.recce import CounterRecce, Recce
from kit.games.megablitz.turn.sequence import EndPhase, phases_between
from kit.games.megablitz.views.knowledge import News, known_to, noticed
from kit.games.megablitz.views.view import View
from kit.play.actions import Action
from kit.play.checked import checked
from kit.play.game import Game
from kit.play.house_rules import rules_or
from kit.play.objections import Illegal, impossible
from kit.table.table import Table


@checked
class _Scenario:
    """What a battle starts from, checked before anything is built on it."""

    table: Table
    formations: tuple[Formation, ...]
    rules: HouseRules

    def start(self) -> State:
        stands = tuple(mustering.told_apart((), self.formations))
        state = State(table=self.table, rules=self.rules, stands=stands)
        Battle.audit(state)
        if faults := [fault for each in stands if each.at for fault in mustering.footing_faults(state, each, each.at)]:
            raise Illegal(*faults)
        return state


class Battle(Game[State], Pictured):
    """Two sides' formations on a table, with every secret; a `view` holds only one viewer's."""

    kind = "megablitz"
    state_type = State
    actions = (
        *(mustering.Muster, mustering.Enlist, mustering.Disband),
        *(mustering.Deploy, mustering.Correct, mustering.Weather),
        *(PlaceOrder, Task, Move, Intend, Fly, Intercept, AirCombat, Land, Strike, Fight),
        *(TakeHits, FinishWork, Resupply, Surrender, Recover),
        *(Recce, CounterRecce, mustering.ReplaceHQ, EndPhase, News),
    )

    def __init__(
        self,
        table: Table,
        formations: Sequence[Formation] = (),
        *,
        rules: HouseRules | None = None,
        seed: int = 1,
    ) -> None:
        super().__init__(_Scenario(table, formations, rules_or(rules, USUAL)).start(), seed)  # type: ignore[arg-type]

    def view(self, viewer: str) -> View:
        """The battle as it is known now to "blue", "red", the "umpire" or an "onlooker"."""
        return View(known_to(Viewer(viewer), self.state))

    def known_to(self, side: str) -> Self:
        """The battle and its history as "blue", "red" or an "onlooker" knows them, to look through but not to play."""
        if (viewer := Viewer(side)) is self.state.viewer:
            return self
        return self.from_record(noticed(viewer, list(self.history().values())))

    def skip_to(self, phase: str) -> None:
        """End phases until this one next comes round or, if it has nothing to do, the first after it that has."""
        wanted = Phase(phase)
        if wanted is Phase.SET_UP:
            raise impossible("Sequence of play", "The set-up doesn't come round again. Use goto to step back to it.")
        while True:
            before = self.state
            self.do(EndPhase())
            if wanted in phases_between(before, self.state):
                return

    def refought(self, table: Table, *, seed: int = 1) -> "Battle":
        """A new battle on a table, between these formations at full strength, spread over it as they are now."""
        old, ground = self.state.table, Ground(table, self.state.rules.kilometre(table.unit))

        def rested(stand: Stand) -> Stand:
            at = stand.at and (stand.at[0] * (table.width / old.width), stand.at[1] * (table.depth / old.depth))
            at = at if at and mustering.can_stand(ground, stand, at) else None
            kept = {
                key: getattr(stand, key)
                for key in ("quality", "log", "pol", "depot", "amphibious", "heavy", "vision_aids")
            }
            return Stand(stand.name, stand.role, max(stand.sp + stand.lost, 1), stand.mobility, at, **kept)

        formations = self.state.formations.items()
        fresh = [Formation(name, stands[0].side, tuple(map(rested, stands))) for name, stands in formations]
        return Battle(table, fresh, rules=self.state.rules, seed=seed)

    def scene(self) -> Scene:
        """The table as an onlooker sees it, so that showing a game gives nothing away; a side's save shows its own."""
        return self.view(Viewer.ONLOOKER if self.state.viewer is Viewer.UMPIRE else self.state.viewer).scene()

    def _resolve(self, action: Action[Any]) -> Action[State]:
        if self.state.viewer is not Viewer.UMPIRE:
            raise impossible("Saves", "This is one side's save, for looking through. Play goes on in the umpire's.")
        return super()._resolve(action)

    @classmethod
    def audit(cls, state: State) -> None:
        """Refuse a saved state that contradicts itself."""
        for piece in state.table:
            terrain_of(piece)
        if any(state.viewer.knows(stand.side) == (stand.role is Role.UNKNOWN) for stand in state.stands):
            raise impossible("Saves", f"Its stands are not as the {state.viewer} view would know them.")
        if state.viewer is not Viewer.UMPIRE:
            return  # nothing is played from one side's save, which names stands that it doesn't hold
        mustering.require_sound(state)
        if state != mustering.marked(state):
            raise impossible("Saves", "A stand in play has no marker.")
        standing = [
            *(name for plot in state.plots for name in (plot.stand, plot.aboard)),
            *(name for pair in state.disputes for name in pair),
        ]
        named = [
            *(name for each in state.sorties for name in (each.aircraft, each.against, each.cargo)),
            *(name for each in state.attempts for name in (each.scout, each.target, each.counter)),
            *(name for each in state.arrears for name in (each.depot, *each.stands)),
            *(name for each in state.unshared_hits for name in each.stands),
            *(work.engineer for work in state.works),
        ]
        for name in filter(None, named):
            state.stand(name)
        for name in filter(None, standing):
            state.group(name)
