"""The battle as the umpire or one side knows it, and the questions that it can ask."""

from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from shapely import Geometry

from kit.draw.scene import Pictured, Scene
from kit.files.disk import FilePath, write_bytes
from kit.games.megablitz.ratings import Order, Side
from kit.games.megablitz.state.stands import Stand
from kit.games.megablitz.state.state import State, place
from kit.games.megablitz.state.supply import depot_of, endurance, hopeless, lines_known
from kit.games.megablitz.turn import recce
from kit.games.megablitz.turn.action import PhaseAction
from kit.games.megablitz.turn.combat import Fight, combats, odds_of
from kit.games.megablitz.turn.movement import Move, pace, supply_warnings
from kit.games.megablitz.turn.orders import menus
from kit.games.megablitz.turn.recce import dated, is_stale, latest_reports
from kit.games.megablitz.views.drawing import battle_scene
from kit.paper.papers import Section
from kit.paper.report import sections_html, webpage
from kit.play.actions import Action
from kit.play.dice import Cup
from kit.play.objections import Illegal, Objection, impossible
from kit.play.odds import Odds
from kit.table.geometry.paths import length

if TYPE_CHECKING:
    import pandas as pd


LOG_LINES = 40  # in a situation report


@dataclass(frozen=True, repr=False)
class View(Pictured):
    """One viewer's knowledge at one moment. It holds nothing else, so it is safe to hand to that side."""

    state: State
    # States are compared without their logs, and views with them.
    _lines: tuple[tuple[str, str], ...] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_lines", tuple(log_rows(self.state).rows))

    @property
    def stands(self) -> "pd.DataFrame":
        """A row for each of the viewer's own stands."""
        return stand_rows(self.state).to_frame()

    @property
    def supply(self) -> "pd.DataFrame":
        """A row for each of its stands on the table: the state, and the route from its logistic stand."""
        return supply_rows(self.state).to_frame()

    @property
    def forecast(self) -> "pd.DataFrame":
        """A row for each formation: the nights that it can last with no resupply."""
        return forecast_rows(self.state).to_frame()

    @property
    def contacts(self) -> "pd.DataFrame":
        """A row for each enemy stand on the table, with the latest report on it."""
        return contact_rows(self.state).to_frame()

    @property
    def reports(self) -> "pd.DataFrame":
        """A row for each recce report, the newest first."""
        return report_rows(self.state).to_frame()

    @property
    def log(self) -> "pd.DataFrame":
        """A row for each thing that the viewer has been told."""
        return log_rows(self.state).to_frame()

    @property
    def combats(self) -> list[Fight]:
        """The combats that could be fought where the stands are now."""
        return combats(self.state)

    @property
    def may_surrender(self) -> list[str]:
        """The stands that are Cut Off or Spent with no open route for supplies."""
        return [stand.name for stand in hopeless(self.state)]

    def objections(self, action: Action[Any]) -> list[Objection]:
        """Why the viewer may not do something now; empty if it may."""
        if not isinstance(action, PhaseAction):
            return [Objection("Command", f"{action!r:.60} is not something that a side can do.", firm=True)]
        try:
            return list(action.resolved(self.state).objections(self.state))
        except Illegal as refusal:
            return list(refusal.objections)

    def orders(self, stand: str) -> dict[Order, str]:
        """Each order, with why the stand may not take it next; "" if it may."""
        own = self.state.present(stand)
        return {order: " ".join(map(str, bars)) for order, bars in menus(self.state, own.side)[own.name].items()}

    def reach(self, stand: str) -> Geometry:
        """The region that a stand can reach under its present order, if it meets nobody."""
        own = self.state.own(stand)
        return self.state.router.reach(pace(own), own.spot)

    def warnings(self, move: Move | None = None) -> list[Objection]:
        """The stands that the moves plotted so far, with this one, would leave Low or Isolated."""
        if move and (objections := self.objections(move)):
            raise Illegal(*objections)
        state = move.resolved(self.state).apply(self.state, Cup()) if move else self.state
        return [each for side in Side if state.viewer.knows(side) for each in supply_warnings(state, side)]

    def combat_odds(self, fight: Fight, by: str | None = None) -> Odds[int]:
        """The odds of the hits scored `by` one side: the viewer's own or, for the umpire, the attacker."""
        sides = [stands[0].side for stands in fight.sides(self.state) if self.state.viewer.knows(stands[0].side)]
        if not sides or (by and Side(by) not in sides):
            raise impossible("Secrets", "Those odds depend on strengths that are hidden from this view.")
        return odds_of(fight.volleys(self.state, Side(by) if by else sides[0]))

    def recce_odds(self, scout: str, target: str, counter: int | None = None) -> "pd.DataFrame":
        """The exact chance of each finding at each aggressiveness, with any counter-recce's modifier."""
        calm = replace(recce.Recce(scout, target).attempt(self.state), aggressiveness=0)
        modifier = sum(recce.modifiers(self.state, calm, self.state.attempts).values())
        rows = [(level, *recce.chances(modifier + level, counter).values()) for level in recce.levels(self.state)]
        return Rows(("aggressiveness", *recce.HEADINGS), rows).to_frame()

    def situation_report(self, path: FilePath | None = None) -> str:
        """A web page of all that the viewer knows, map included, to print or send; written to `path` if given."""
        state, title = self.state, f"Situation report for {self.state.viewer.title()}"
        top = f"<h1>{title}</h1><p>{escape(state.moment)}. {places(state)}</p>"
        picture = f'<img alt="The map" src="data:image/png;base64,{b64encode(self._repr_png_()).decode()}">'
        lately = [Section("Latest events", (), ("When", "What"), self._lines[-LOG_LINES:])] if self._lines else []
        page = webpage(title, f"{top}\n{picture}\n{sections_html(situation(state) + lately)}")
        if path is not None:
            write_bytes(path, page.encode())
        return page

    def scene(self) -> Scene:
        return battle_scene(self.state)

    def __repr__(self) -> str:
        return f"<View for {self.state.viewer}: {self.state.moment}>"


class Rows(NamedTuple):
    header: Sequence[str]
    rows: list[Any]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows, columns=list(self.header)).set_index(self.header[0])


def stand_rows(state: State) -> Rows:
    def row(stand: Stand) -> tuple[object, ...]:
        where = place(stand.spot) if stand.on_table else "off the table" if stand.fighting else stand.fate
        orders = (stand.order, stand.next_order or "") if stand.on_table else ("", "")
        return stand.name, stand.formation, stand.marker, stand.role, stand.sp, stand.lost, *orders, where

    header = ("stand", "formation", "marker", "role", "SP", "lost", "order", "next order", "where")
    return Rows(header, [row(stand) for stand in state.stands if state.viewer.knows(stand.side)])


def supply_rows(state: State) -> Rows:
    rows = []
    for name, (supply_state, depot, route) in lines_known(state).items():
        figures = (round(length(route.path) / state.km, 1), round(route.turns, 2)) if route else (None, None)
        rows.append((name, state.stand(name).formation, supply_state, depot, *figures))
    return Rows(("stand", "formation", "supply", "logistic stand", "km", "turns"), rows)


def forecast_rows(state: State) -> Rows:
    rows = []
    for formation, nights in endurance(state).items():
        depots = set(filter(None, (depot_of(state, stand) for stand in state.group(formation))))
        stocks = sum(each.log for each in depots), sum(each.pol for each in depots)
        first = min(nights, key=nights.__getitem__)
        rows.append((formation, *stocks, nights[first], first.upper()))
    return Rows(("formation", "LOG", "POL", "nights", "runs out of"), rows)


def contact_rows(state: State) -> Rows:
    latest = {marker: dated(state, report) for marker, report in latest_reports(state).items()}
    enemies = (stand for stand in state.on_table() if not state.viewer.knows(stand.side))
    rows = [(each.marker, place(each.spot), each.order, latest.get(each.marker, "")) for each in enemies]
    return Rows(("marker", "where", "order", "latest report"), rows)


def report_rows(state: State) -> Rows:
    rows = [(each.target, each.date, str(each), is_stale(state, each)) for each in reversed(state.reports)]
    return Rows(("marker", "when", "report", "stale"), rows)


def log_rows(state: State) -> Rows:
    return Rows(("when", "what"), [(signal.when, getattr(signal, state.viewer)) for signal in state.signals])


def places(state: State) -> str:
    return f"Places are in {state.table.unit.plural} east and north of the south-west corner."


def situation(state: State) -> list[Section]:
    """Every table that has something in it."""
    tables = {
        "Formations": forecast_rows(state),
        "Stands": stand_rows(state),
        "Supply": supply_rows(state),
        "The enemy": contact_rows(state),
        "Recce reports": report_rows(state),
    }
    return [
        Section(name, (), [each[0].upper() + each[1:] for each in header], [tuple(map(_cell, row)) for row in rows])
        for name, (header, rows) in tables.items()
        if rows
    ]


def _cell(value: object) -> str:
    return "" if value is None or value is False else "yes" if value is True else str(value)
