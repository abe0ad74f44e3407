"""Asking the finished table about one spot or two."""

from collections.abc import Iterator
from functools import partial

import shapely

from kit.desk.form import Form
from kit.draw.marks import Layer, Mark, Role
from kit.games.mortem.ground import Footing, Spot, Troop, footing
from kit.games.mortem.sight import Encounter, View, encounter, hidden_from
from kit.games.mortem.state import State
from kit.play.checked import Point
from kit.play.names import listed
from kit.table.geometry.shapes import carried
from kit.table.table import Table

NAMES = ("A", "B")
TOKENS = [
    Role(fill=ink, line="paper", width=1.5, layer=Layer.TOKENS, text="paper", inline=True) for ink in ("blue", "red")
]
HIDDEN = Role("hidden from A", fill="violet", opacity=0.3, layer=Layer.OVERLAY)
CLEAR = Role("in sight", line="green", width=2.5, layer=Layer.OVERLAY)
HINDERED = Role("out of sight for one or both", line="alert", width=2, dashed=True, layer=Layer.OVERLAY)


class Lookout:
    """Up to two spots, and the troops on them."""

    def __init__(self) -> None:
        self.spots: list[Point] = []
        self.troops = [Troop.INFANTRY, Troop.INFANTRY]
        self.shading = True

    def add(self, table: Table, at: Point) -> None:
        """The first click is A, and each later one is B."""
        self.spots = [*self.spots[:1], Spot(table, at, Troop.INFANTRY).at]

    def drag(self, table: Table, key: str, by: Point) -> None:
        if key in NAMES[: len(self.spots)]:
            self.spots[NAMES.index(key)] = Spot(table, carried(self.spots[NAMES.index(key)], by), Troop.INFANTRY).at

    def marks(self, state: State) -> Iterator[Mark]:
        # Undo may have led to a smaller table.
        self.spots = [at for at in self.spots if shapely.intersects_xy(state.table.shape, *at)]
        if self.spots and self.shading:
            yield Mark(
                hidden_from(state.table, self.spots[0], self.troops[1], scale=state.scale, rules=state.rules), HIDDEN
            )
        if met := self._encounter(state):
            yield Mark(shapely.LineString(self.spots), CLEAR if met.first.sees and met.second.sees else HINDERED)
        for name, role, at in zip(NAMES, TOKENS, self.spots, strict=False):
            yield Mark(shapely.Point(at).buffer(state.table.width / 75), role, name, key=name, movable=True)

    def _encounter(self, state: State) -> Encounter | None:
        if len(self.spots) < 2:
            return None
        (here, there), (ours, theirs) = self.spots, self.troops
        return encounter(state.table, here, there, troops=(ours, theirs), scale=state.scale, rules=state.rules)

    def fill(self, form: Form, state: State) -> None:
        if not self.spots:
            form.say("Click a spot for its going and cover, then another to find who sees whom.")
            picks = (pick for pick in state.picks if pick.name)
            return form.table((pick.name, pick.duty.player, pick.fate) for pick in picks)
        with form.row():
            for number, name in enumerate(NAMES):
                form.choice(name, Troop, self.troops[number], partial(self.troops.__setitem__, number))
        if met := self._encounter(state):
            form.say(f"{met.distance:.1f}{state.scale.sign} apart. Drag either spot.", "faint")
            _fill_view(form, met.first, *NAMES)
            _fill_view(form, met.second, *NAMES[::-1])
        else:
            _fill_footing(form, footing(state.table, self.spots[0], self.troops[0], scale=state.scale), NAMES[0])
            form.say("Click a second spot to find who sees whom.", "faint")
        with form.row():
            form.tick("Shade what A can't see", self.shading, partial(setattr, self, "shading"))
            return form.button("Clear", self.spots.clear)


def _fill_footing(form: Form, ground: Footing, name: str) -> None:
    form.say(f"{name}: {ground.troop} in {listed(ground.pieces) or 'the open'}", "strong")
    effects = "; ".join(ground.effects)
    form.say(f"{effects[0].upper()}{effects[1:]}.")


def _fill_view(form: Form, view: View, name: str, other: str) -> None:
    _fill_footing(form, view.footing, name)
    claims = f" Has cover from {other}." * view.cover + f" Is uphill of {other}." * view.uphill
    form.say((f"Sees {other}." if view.sees else f"Can't see {other}: {view.hindrance}.") + claims)
