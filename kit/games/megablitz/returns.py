"""Staff returns: the tables of what a viewer knows, and the situation report that gathers them."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

from kit.draw.scene import Scene
from kit.games.megablitz.books import Report
from kit.games.megablitz.deeds import place
from kit.games.megablitz.recce import dated, is_stale
from kit.games.megablitz.stands import Stand
from kit.games.megablitz.state import State
from kit.games.megablitz.supply import depot_of, endurance, lines_known
from kit.paper.papers import Section
from kit.paper.report import sections_html, webpage
from kit.table.geometry.paths import length
from kit.table.units import Unit

LOG_LINES = 40


class Return(NamedTuple):
    header: Sequence[str]
    rows: list[Any]


def stands(state: State) -> Return:
    def row(stand: Stand) -> tuple[object, ...]:
        where = place(stand.spot) if stand.on_table else "off the table" if stand.fighting else stand.fate
        orders = (stand.order, stand.next_order or "") if stand.on_table else ("", "")
        return stand.name, stand.formation, stand.marker, stand.role, stand.sp, stand.lost, *orders, where

    header = ("stand", "formation", "marker", "role", "SP", "lost", "order", "next order", "where")
    return Return(header, [row(stand) for stand in state.stands if state.viewer.knows(stand.side)])


def supply(state: State) -> Return:
    rows = []
    for name, (supply_state, depot, route) in lines_known(state).items():
        figures = (round(length(route.path) / state.km, 1), round(route.turns, 2)) if route else (None, None)
        rows.append((name, state.stand(name).formation, supply_state, depot, *figures))
    return Return(("stand", "formation", "supply", "logistic stand", "km", "turns"), rows)


def forecast(state: State) -> Return:
    rows = []
    for formation, nights in endurance(state).items():
        depots = set(filter(None, (depot_of(state, stand) for stand in state.group(formation))))
        stocks = sum(each.log for each in depots), sum(each.pol for each in depots)
        first = min(nights, key=nights.__getitem__)
        rows.append((formation, *stocks, nights[first], first.upper()))
    return Return(("formation", "LOG", "POL", "nights", "runs out of"), rows)


def latest_reports(state: State) -> dict[str, Report]:
    """For each marker, the fullest report of the last turn that gave any."""
    ranked = sorted(state.reports, key=lambda each: (each.turn, each.exact, bool(each.identity), each.sp is not None))
    return {report.target: report for report in ranked}


def contacts(state: State) -> Return:
    latest = {marker: dated(state, report) for marker, report in latest_reports(state).items()}
    enemies = (stand for stand in state.on_table() if not state.viewer.knows(stand.side))
    rows = [(each.marker, place(each.spot), each.order, latest.get(each.marker, "")) for each in enemies]
    return Return(("marker", "where", "order", "latest report"), rows)


def reports(state: State) -> Return:
    rows = [(each.target, each.date, str(each), is_stale(state, each)) for each in reversed(state.reports)]
    return Return(("marker", "when", "report", "stale"), rows)


def log(state: State) -> Return:
    return Return(("when", "what"), [(signal.when, getattr(signal, state.viewer)) for signal in state.signals])


def places(state: State) -> str:
    unit = "inches" if state.table.unit is Unit.INCH else "centimetres"
    return f"Places are in {unit} east and north of the south-west corner."


def situation(state: State) -> list[Section]:
    """Every return that has something in it."""
    tables = {
        "Formations": forecast(state),
        "Stands": stands(state),
        "Supply": supply(state),
        "The enemy": contacts(state),
        "Recce reports": reports(state),
    }
    return [
        Section(name, (), [each[0].upper() + each[1:] for each in header], [tuple(map(_cell, row)) for row in rows])
        for name, (header, rows) in tables.items()
        if rows
    ]


def _cell(value: object) -> str:
    return "" if value is None or value is False else "yes" if value is True else str(value)


def situation_report(state: State, scene: Scene) -> str:
    """One self-contained web page."""
    title = f"Situation report for {state.viewer.title()}"
    top = f"<h1>{title}</h1><p>{escape(state.moment)}. {places(state)}</p>"
    picture = f'<img alt="The map" src="data:image/png;base64,{b64encode(scene._repr_png_()).decode()}">'
    lately = [Section("Latest events", (), ("When", "What"), log(state).rows[-LOG_LINES:])] * bool(state.signals)
    return webpage(title, f"{top}\n{picture}\n{sections_html(situation(state) + lately)}")
