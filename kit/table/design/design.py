"""A table's design, with every edit kept so that it can be undone."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from kit.play.actions import Action
from kit.play.game import Game
from kit.play.house_rules import Rules
from kit.play.names import require_unique
from kit.play.objections import Objection, impossible
from kit.table.design.corners import AddCorner, FindBends, MoveCorner, RemoveCorner
from kit.table.design.edits import (
    Add,
    Draw,
    Duplicate,
    Lock,
    Mirror,
    Move,
    Place,
    Pull,
    Remove,
    Rename,
    Resize,
    ResizeTable,
    SetSide,
    Shift,
    Snap,
)
from kit.table.design.layout import USUAL_COVER, Collect, Disown, LayOut, Offer, Own, offers
from kit.table.design.plan import Placed, Plan
from kit.table.design.tracing import Trace, Underlay
from kit.table.design.words import Arrow, Describe, Erase, Label, Relabel
from kit.table.table import Cover, Table

if TYPE_CHECKING:
    import pandas as pd

P = TypeVar("P", bound=Plan)


class Design(Game[P]):
    """A game's own design sets `kind`, and `state_type` to its own `Plan`."""

    actions: ClassVar[tuple[type[Action[Any]], ...]] = (
        *(Add, Place, Draw, Duplicate, Move, Shift, Resize, Pull, Rename, SetSide, Lock, Remove),
        *(ResizeTable, Snap, Mirror, Own, Collect, Disown, LayOut),
        *(MoveCorner, AddCorner, RemoveCorner, FindBends, Underlay, Trace, Describe, Label, Arrow, Relabel, Erase),
    )

    def __init__(self, table: Table | None = None, *, rules: Rules | None = None, seed: int = 1) -> None:
        table = Table(72, 48) if table is None else table
        if not isinstance(table, Table):
            raise impossible("Design", f"A design starts from a Table, not {table!r:.60}. Try kit.Table(72, 48).")
        bare = self.state_type(table.width, table.depth, table.unit, **{"rules": rules} if rules else {})
        bare = replace(
            bare.with_kinds(table.kinds), title=table.title, notes=table.notes, annotations=table.annotations
        )
        super().__init__(replace(bare, placed=tuple(Placed.found(bare.readied(piece)) for piece in table)), seed)

    @property
    def table(self) -> Table:
        """The plain table, to play on or to save."""
        return self.state.table

    @property
    def cover(self) -> Cover:
        """Terrain cover in per cent, by table and by quarter."""
        return self.table.cover

    @property
    def faults(self) -> list[Objection]:
        """The objections to the table as it stands."""
        return [fault.objection for fault in self.state.faults]

    def layouts(self, count: int = 4, *, seed: int = 1, cover: float = USUAL_COVER) -> "pd.DataFrame":
        """Some layouts of the collection by their seeds, with how open and how even each is. Nothing is moved."""
        import pandas as pd

        rows = offers(self.state, count, seed, cover).values()
        return pd.DataFrame(list(rows), columns=Offer._fields).set_index("seed").round(1)

    @classmethod
    def audit(cls, state: P) -> None:
        require_unique((piece.name for piece in state.collection), "pieces of the collection")
        for piece in (*state.table, *state.collection):
            if state.readied(piece).kind != piece.kind:
                raise impossible("Saves", f"The kind of {piece.name} should be spelt {state.kind(piece.kind)!r}.")
