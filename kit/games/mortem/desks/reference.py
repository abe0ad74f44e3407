"""The Types tab, which is the catalogue, and the Odds tab, which is the forecast."""

from functools import partial
from typing import Any

from kit.desk.form import Form
from kit.draw.scene import Scene
from kit.games.mortem.allowance import offered, small_print, summary
from kit.games.mortem.drawing import sectored_scene
from kit.games.mortem.outlook import GOINGS, Forecast, forecast
from kit.games.mortem.state import State
from kit.games.mortem.terrain import Player, Territory

ALL, EITHER = "any", "either"


def fill_types(form: Form, state: State) -> None:
    with form.row():
        territory = form.choice("In", [ALL, *Territory], state.battlefield.territory)
        role = form.choice("For", [EITHER, *Player])
    lands = list(Territory) if territory == ALL else [Territory(territory)]
    rows = []
    for kind in offered(None if territory == ALL else territory, None if role == EITHER else role, state.rules):
        facts = f"{summary(kind, sign=state.scale.sign)}\n{small_print(kind, lands, state.rules)}"
        rows.append((kind.title().replace(" ", "\N{NO-BREAK SPACE}"), facts))
    form.table(rows)


class Outlook:
    """The latest forecast, which is shown for as long as it answers the desk's question."""

    def __init__(self) -> None:
        self.going = "rough or difficult"
        self._latest: tuple[dict[str, Any], Forecast] | None = None

    def _current(self, state: State, own: bool) -> Forecast | None:
        return self._latest[1] if self._latest and self._latest[0] == _question(state, own) else None

    def scene(self, state: State, own: bool) -> Scene:
        current = self._current(state, own)
        return current.scene(self.going) if current else sectored_scene(state)

    def fill(self, form: Form, state: State, own: bool) -> None:
        def lay() -> None:
            question = _question(state, own)
            self._latest = question, forecast(**question, tables=tables)

        form.heading(f"{state.battlefield.territory.capitalize()}, {state.battlefield.density}")
        tables = form.choice("Tables", (50, 200, 1000))
        form.button("Lay them all", lay, primary=True)
        if current := self._current(state, own):
            form.choice("Shade", GOINGS, self.going, partial(setattr, self, "going"))
            form.say(repr(current))
            form.chart(current.chart(), 150)
        else:
            form.say("Lay many tables to see where bad going tends to fall, and how much open frontage is left.")
            form.say("A hundred take a few seconds.", "faint")


def _question(state: State, own: bool) -> dict[str, Any]:
    collection = state.collection if own else None
    return vars(state.battlefield) | {"collection": collection, "rules": state.rules}
