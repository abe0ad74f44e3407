"""The battle as the umpire or one side knows it, and the questions that it can ask."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from shapely import Geometry

from kit.draw.scene import Pictured, Scene
from kit.files.disk import FilePath, write_bytes
from kit.games.megablitz import combat, recce, returns
from kit.games.megablitz.deeds import Deed
from kit.games.megablitz.drawing import battle_scene
from kit.games.megablitz.marching import supply_warnings
from kit.games.megablitz.moves import Move, pace
from kit.games.megablitz.ordering import menus
from kit.games.megablitz.ratings import Order, Side
from kit.games.megablitz.reach import reach_of
from kit.games.megablitz.state import State
from kit.games.megablitz.supply import hopeless
from kit.play.actions import Action
from kit.play.dice import Cup
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, repr=False)
class View(Pictured):
    """One viewer's knowledge at one moment. It holds nothing else, so it is safe to hand to that side."""

    state: State
    _lines: tuple[tuple[str, str], ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_lines", tuple(returns.log(self.state).rows))

    @property
    def stands(self) -> "pd.DataFrame":
        """A row for each of the viewer's own stands."""
        return _frame(*returns.stands(self.state))

    @property
    def supply(self) -> "pd.DataFrame":
        """A row for each of its stands on the table: the state, and the route from its logistic stand."""
        return _frame(*returns.supply(self.state))

    @property
    def forecast(self) -> "pd.DataFrame":
        """A row for each formation: the nights that it can last with no resupply."""
        return _frame(*returns.forecast(self.state))

    @property
    def contacts(self) -> "pd.DataFrame":
        """A row for each enemy stand on the table, with the latest report on it."""
        return _frame(*returns.contacts(self.state))

    @property
    def reports(self) -> "pd.DataFrame":
        """A row for each recce report, the newest first."""
        return _frame(*returns.reports(self.state))

    @property
    def log(self) -> "pd.DataFrame":
        """A row for each thing that the viewer has been told."""
        return _frame(*returns.log(self.state))

    @property
    def combats(self) -> list[combat.Fight]:
        """The combats that could be fought where the stands are now."""
        return combat.combats(self.state)

    @property
    def may_surrender(self) -> list[str]:
        """The stands that are Cut Off or Spent with no open route for supplies."""
        return [stand.name for stand in hopeless(self.state)]

    def objections(self, action: Action[Any]) -> list[Objection]:
        """Why the viewer may not do something now; empty if it may."""
        if not isinstance(action, Deed):
            return [Objection("Command", f"{action!r:.60} is not something that a side can do.", firm=True)]
        try:
            return list(action.resolved(self.state).objections(self.state))
        except Illegal as refusal:
            return list(refusal.objections)

    def orders(self, stand: str) -> dict[Order, str]:
        """Each order, with why the stand may not take it next; "" if it may."""
        own = self.state.group(self.state.own(stand).name)[0]
        return {order: " ".join(map(str, bars)) for order, bars in menus(self.state, own.side)[own.name].items()}

    def reach(self, stand: str) -> Geometry:
        """The region that a stand can reach under its present order, if it meets nobody."""
        own = self.state.own(stand)
        return reach_of(self.state.ground, pace(own), own.spot)

    def warnings(self, move: Move | None = None) -> list[Objection]:
        """The stands that the moves plotted so far, with this one, would leave Low or Isolated."""
        if move and (objections := self.objections(move)):
            raise Illegal(*objections)
        state = move.resolved(self.state).apply(self.state, Cup()) if move else self.state
        return [each for side in Side if state.viewer.knows(side) for each in supply_warnings(state, side)]

    def combat_odds(self, fight: combat.Fight, by: str | None = None) -> Odds[int]:
        """The odds of the hits scored `by` one side: the viewer's own or, for the umpire, the attacker."""
        sides = [stands[0].side for stands in fight.sides(self.state) if self.state.viewer.knows(stands[0].side)]
        if not sides or (by and Side(by) not in sides):
            raise impossible("Secrets", "Those odds depend on strengths that are hidden from this view.")
        return combat.odds_of(fight.volleys(self.state, Side(by) if by else sides[0]))

    def recce_odds(self, scout: str, target: str, counter: int | None = None) -> "pd.DataFrame":
        """The exact chance of each finding at each aggressiveness, with any counter-recce's modifier."""
        calm = replace(recce.Recce(scout, target).attempt(self.state), aggressiveness=0)
        modifier = sum(recce.modifiers(self.state, calm, self.state.attempts).values())
        rows = [(level, *recce.chances(modifier + level, counter).values()) for level in recce.levels(self.state)]
        return _frame(("aggressiveness", *recce.HEADINGS), rows)

    def situation_report(self, path: FilePath | None = None) -> str:
        """A web page of all that the viewer knows, map included, to print or send; written to `path` if given."""
        page = returns.situation_report(self.state, self.scene())
        if path is not None:
            write_bytes(path, page.encode())
        return page

    def scene(self) -> Scene:
        return battle_scene(self.state)

    def __repr__(self) -> str:
        return f"<View for {self.state.viewer}: {self.state.moment}>"


def _frame(header: Sequence[str], rows: Iterable[Sequence[object]]) -> "pd.DataFrame":
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(header)).set_index(header[0])
