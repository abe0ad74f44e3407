"""A page of the designer's panel that may take over the map while it is open."""

from typing import Any, ClassVar, TypeVar

from kit.desk.designer.pen import Pen
from kit.desk.desk import Desk
from kit.desk.form import Form
from kit.desk.live_map import Gesture
from kit.draw.scene import Scene
from kit.draw.terrain import piece_and_part, piece_key
from kit.table.design.design import Design
from kit.table.design.edits import Edit
from kit.table.design.plan import Placed, Plan
from kit.table.table import Kind

D = TypeVar("D", bound=Design[Any])


class PlanDesk(Desk[D]):
    """As much of a designer as its pages use."""

    new_kinds: ClassVar[tuple[str, ...]] = ()
    """What an upload's unknown kinds may be taken as, besides those of the palette."""

    pen: Pen

    @property
    def plan(self) -> Plan:
        plan: Plan = self.game.state
        return plan

    def chosen(self) -> Placed | None:
        """The selected piece, or the one whose part is selected."""
        name = piece_and_part(self.selected)[0]
        return self.plan[name] if name in self.plan.table else None

    def select(self, name: str) -> None:
        self.selected = piece_key(name)
        self.pen.take_up("")

    def add(self, edit: Edit | None) -> None:
        """Add a piece, and select it."""
        if edit and self.do(edit):
            self.select(self.plan.placed[-1].name)

    def adopt(self, kind: Kind) -> None:
        """Add a kind of the player's own, in a game that has `new_kinds`."""


class Page:
    """By default it leaves the map alone."""

    def __init__(self, desk: PlanDesk[Any]) -> None:
        self.desk = desk

    @property
    def sketching(self) -> bool:
        return False

    def fill(self, form: Form) -> None:
        raise NotImplementedError

    def scene(self, usual: Scene) -> Scene:
        """What the map shows in the place of the usual scene."""
        return usual

    def takes(self, gesture: Gesture) -> bool:
        """Act on a gesture, and tell whether that is the end of it."""
        return False
