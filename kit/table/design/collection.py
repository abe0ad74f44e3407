"""The pieces that a player owns."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from kit.play.checked import LONGEST_NAME, Title, checked
from kit.play.names import counted, unused
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Size
from kit.table.design.plan import Plan
from kit.table.table import MARKERS, MOST_OWNED, Piece, owned


def numbered(name: str, taken: list[str]) -> str:
    """As `unused`, but with room for the number however long the name."""
    return name if unused(name, taken) == name else unused(name[: LONGEST_NAME - 5], taken)


def _owning(plan: Plan, pieces: Iterable[Piece]) -> Plan:
    kept = list(plan.collection)
    for piece in map(plan.readied, pieces):
        if piece.kind in MARKERS:
            raise impossible("Collection", f"{piece.name} is a marker, not terrain. Place it on the table instead.")
        if len(kept) == MOST_OWNED:
            raise impossible("Collection", f"A collection holds up to {MOST_OWNED} pieces. Leave some out.")
        kept.append(replace(piece, name=numbered(piece.name, [each.name for each in kept])))
    return replace(plan, collection=tuple(kept))


class CollectionEdit(Edit):
    def describe(self, before: Plan, after: Plan) -> str:
        return f"The collection now has {counted(len(after.collection), 'piece')}."


@checked
class Own(CollectionEdit):
    """Add some pieces of one kind to the collection; by default of the usual size."""

    kind: str
    count: Annotated[int, Field(ge=1, le=MOST_OWNED)] = 1
    width: Size | None = None
    depth: Size | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        ready_made, names = plan.palette[kind], [piece.name for piece in plan.collection]
        if not ready_made.fixed:
            ready_made = replace(ready_made, width=self.width or ready_made.width, depth=self.depth or ready_made.depth)
        for _ in range(self.count):
            names.append(unused(kind.capitalize(), names))
        return _owning(plan, (Piece(name, kind, ready_made.outline(name)) for name in names[-self.count :]))


@checked
class Collect(CollectionEdit):
    """Make the collection just these pieces, with their own outlines; by default, the terrain on the table."""

    pieces: tuple[Piece, ...] | None = None

    def edited(self, plan: Plan) -> Plan:
        on_table = (each.at((0, 0), 0).piece for each in plan.placed if each.piece.kind not in MARKERS)
        return _owning(replace(plan, collection=()), on_table if self.pieces is None else self.pieces)


@checked
class Disown(CollectionEdit):
    """Take one piece out of the collection."""

    piece: Title

    def edited(self, plan: Plan) -> Plan:
        gone = owned(self.piece, plan.collection)
        return replace(plan, collection=tuple(piece for piece in plan.collection if piece is not gone))
