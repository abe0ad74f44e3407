"""The pieces that a player owns, and laying out a table from them."""

from collections.abc import Iterable
from dataclasses import replace
from math import isclose
from typing import Annotated

from pydantic import Field

from kit.play.checked import LONGEST_NAME, Title, checked
from kit.play.names import choose, counted, listed, unused
from kit.play.objections import impossible
from kit.table.design.edits import Edit, Length
from kit.table.design.layout import Spot, spread
from kit.table.design.placed import Placed
from kit.table.design.plan import MOST_OWNED, Plan
from kit.table.markers import MARKERS
from kit.table.table import DEPLOYMENT_AREA, Piece


def _unused(name: str, taken: list[str]) -> str:
    """As `unused`, but with room for the number however long the name."""
    return name if unused(name, taken) == name else unused(name[: LONGEST_NAME - 5], taken)


def _owning(plan: Plan, pieces: Iterable[Piece]) -> Plan:
    owned = list(plan.collection)
    for piece in map(plan.readied, pieces):
        if piece.kind in MARKERS:
            raise impossible("Collection", f"{piece.name} is a marker, not terrain. Place it on the table instead.")
        if len(owned) == MOST_OWNED:
            raise impossible("Collection", f"A collection holds up to {MOST_OWNED} pieces. Leave some out.")
        owned.append(replace(piece, name=_unused(piece.name, [each.name for each in owned])))
    return replace(plan, collection=tuple(owned))


class Stocktaking(Edit):
    def describe(self, before: Plan, after: Plan) -> str:
        return f"The collection now has {counted(len(after.collection), 'piece')}."


@checked
class Own(Stocktaking):
    """Add some pieces of one kind to the collection; by default of the usual size."""

    kind: str
    count: Annotated[int, Field(ge=1, le=MOST_OWNED)] = 1
    width: Length | None = None
    depth: Length | None = None

    def edited(self, plan: Plan) -> Plan:
        kind = plan.kind(self.kind)
        stock, names = plan.palette[kind], [piece.name for piece in plan.collection]
        if not stock.fixed:
            stock = replace(stock, width=self.width or stock.width, depth=self.depth or stock.depth)
        for _ in range(self.count):
            names.append(unused(kind.capitalize(), names))
        return _owning(plan, (Piece(name, kind, stock.outline(name)) for name in names[-self.count :]))


@checked
class Collect(Stocktaking):
    """Make the collection just these pieces, with their own outlines; by default, the terrain on the table."""

    pieces: tuple[Piece, ...] | None = None

    def edited(self, plan: Plan) -> Plan:
        on_table = (each.at((0, 0), 0).piece for each in plan.placed if each.piece.kind not in MARKERS)
        return _owning(replace(plan, collection=()), on_table if self.pieces is None else self.pieces)


@checked
class Disown(Stocktaking):
    """Take one piece out of the collection."""

    piece: Title

    def edited(self, plan: Plan) -> Plan:
        name = choose(self.piece, [piece.name for piece in plan.collection], "piece in the collection")
        return replace(plan, collection=tuple(piece for piece in plan.collection if piece.name != name))


@checked
class LayOut(Edit):
    """Clear the table of unlocked terrain, and spread the collection over it. The kit fills in the `spots`."""

    seed: Annotated[int, Field(ge=0)] = 1
    spots: tuple[Spot, ...] | None = None

    def resolved(self, state: Plan) -> "LayOut":
        cleared, pieces = _cleared(state), _still_boxed(state)
        in_the_way = tuple(piece for piece in cleared.table if piece.kind != DEPLOYMENT_AREA)
        margins = state.margins([*cleared.table, *pieces])
        spots = spread(replace(cleared.table, pieces=in_the_way), pieces, self.seed, margins, state.angle_step)
        return LayOut(self.seed, tuple(spots))

    def edited(self, plan: Plan) -> Plan:
        pieces, spots = _still_boxed(plan), self.spots or ()
        if len(pieces) != len(spots):
            raise impossible("Laying out", f"There are {len(spots)} spots for {len(pieces)} pieces.")
        laid = (Placed(piece).at(*spot) for piece, spot in zip(pieces, spots, strict=True))
        return replace(plan, placed=(*_cleared(plan).placed, *laid))

    def describe(self, before: Plan, after: Plan) -> str:
        locked = [each.name for each in before.placed if each.locked]
        around = f", around {listed(locked) if len(locked) < 4 else f'{len(locked)} locked pieces'}" * bool(locked)
        return f"Layout {self.seed} spreads {counted(len(self.spots or ()), 'piece')} over the table{around}."


def _cleared(plan: Plan) -> Plan:
    return replace(plan, placed=tuple(each for each in plan.placed if each.locked or each.piece.kind in MARKERS))


def _still_boxed(plan: Plan) -> list[Piece]:
    """The collection under free names, less each piece that is locked on the table: one of its kind and area."""
    if not plan.collection:
        raise impossible("Laying out", "The collection is empty. Add the pieces that you own first.")
    boxed, staying = list(plan.collection), _cleared(plan).table
    for piece in staying:
        twins = [each for each in boxed if each.kind == piece.kind and isclose(each.shape.area, piece.shape.area)]
        if twins:
            boxed.remove(min(twins, key=lambda twin: twin.name != piece.name))
    names = [piece.name for piece in staying]
    for number, piece in enumerate(boxed):
        if unused(piece.name, names) != piece.name:
            boxed[number] = replace(piece, name=_unused(piece.name, [*names, *(each.name for each in boxed)]))
    return boxed
