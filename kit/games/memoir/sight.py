"""Lines of sight, whatever the light."""

import re
from collections.abc import Iterable

from kit.games.memoir.house_rules import HouseRules
from kit.games.memoir.pieces import Piece, Tile, Unit
from kit.table.geometry.hexes import Grid, Hex, crossings, neighbours

# What stands on these hills is in the way even of those who share the hill.
CROWNED = {"whillforest": "woods", "whillvillage": "town"}


class Sight:
    """What blocks sight on one board under one set of rules."""

    def __init__(self, grid: Grid, pieces: Iterable[Piece], rules: HouseRules) -> None:
        self._rules = rules
        self._screens: dict[Hex, Piece] = {}
        self._slopes: dict[Hex, Piece] = {}  # hills, which block all but their own group
        blocking = {kind for kind, blocks in rules.blocks_sight._asdict().items() if blocks}
        also, never = (
            set(re.split(r"[\s,;]+", names.lower())) - {""} for names in (rules.also_block, rules.never_block)
        )
        hills = set()
        for piece in pieces:
            name = piece.name.strip().lower()
            if isinstance(piece, Tile) and piece.kind == "hill":
                hills.add(piece.at)
            if name in never:
                continue
            if name in also or CROWNED.get(name) in blocking:
                self._screens[piece.at] = piece
            elif (sort := _sort(piece)) in blocking:
                (self._slopes if sort == "hill" else self._screens)[piece.at] = piece
        self._groups = _groups(hills) if rules.see_across_hills else {}
        half_hexes = [(row, col) for row in range(1, grid.rows, 2) for col in (-1, grid.last_col + 1)]
        self._blocking = {*self._screens, *self._slopes, *(half_hexes if rules.board_edge_blocks else ())}

    def blockers(self, start: Hex, end: Hex) -> list[Hex]:
        """The hexes that block the line between two, nearest first."""
        group = self._groups.get(start, frozenset())
        blocking = self._blocking - group.difference(self._screens) if end in group else self._blocking
        met = crossings(start, end)
        edges = (crossing for crossing in met if len(crossing) == 2)
        hemmed_in = not self._rules.edges_pair_up and all(map(blocking.intersection, zip(*edges, strict=True)))
        closed = (crossing for crossing in met if hemmed_in or blocking.issuperset(crossing))
        return [at for crossing in closed for at in crossing if at in blocking]

    def culprit(self, at: Hex) -> str:
        """What it is that blocks in a hex, for a sentence."""
        piece = self._screens.get(at) or self._slopes.get(at)
        return f"the {piece} at {at}" if piece else "the board's edge"


def _sort(piece: Piece) -> str | None:
    if isinstance(piece, Unit):
        return "planes" if piece.flies else "units"
    return piece.kind


def _groups(hills: set[Hex]) -> dict[Hex, frozenset[Hex]]:
    """For each hill, all those joined to it."""
    groups: dict[Hex, frozenset[Hex]] = {}
    while hills:
        group = [hills.pop()]
        for at in group:
            joined = hills.intersection(neighbours(at))
            hills -= joined
            group += joined
        groups |= dict.fromkeys(group, frozenset(group))
    return groups
