"""The terrain that a player owns, and which tables it can supply."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Self

from pydantic import AfterValidator, Field

from kit.files.sheets.cells import Source
from kit.files.terrain import parse_terrain
from kit.games.mortem.house_rules import USUAL, Density, HouseRules, Scale, scale_of
from kit.games.mortem.sizing import COMPULSORY, OPTIONAL, Sizing, polygon
from kit.games.mortem.terrain import Going, Terrain, Territory, defenders_one, found_in, slope_of, slot_for
from kit.play.checked import checked
from kit.play.house_rules import rules_or
from kit.play.names import listed, require_unique
from kit.table.table import MOST_OWNED, Piece, owned, scaled_piece
from kit.table.units import Unit

if TYPE_CHECKING:
    import pandas as pd

Owned = Annotated[Piece, AfterValidator(lambda p: replace(p, kind=Terrain(p.kind).value, shape=polygon(p.shape)))]


@checked
class Collection:
    """Pieces at their real size, in cm or inches. Where each lies doesn't matter."""

    pieces: Annotated[tuple[Owned, ...], Field(max_length=MOST_OWNED)] = ()
    unit: Unit = Unit.CM

    def __post_init__(self) -> None:
        require_unique((piece.name for piece in self.pieces), "pieces")

    @classmethod
    def read(cls, path: Source, unit: str = "cm", *, sheet: str | None = None) -> Self:
        """The collection in a CSV, xlsx or GeoJSON file or a DataFrame, whose bare numbers are in `unit`."""
        parsed = parse_terrain(path, Unit(unit), sheet, owned=True)
        parsed.check_each(lambda piece: cls((piece,)))
        parsed.problems.warn()
        return cls(tuple(parsed.pieces), Unit(unit))

    def __iter__(self) -> Iterator[Piece]:
        """The pieces, in centimetres."""
        return (scaled_piece(piece, self.unit.mm / Unit.CM.mm) for piece in self.pieces)

    def __len__(self) -> int:
        return len(self.pieces)

    def __getitem__(self, name: str) -> Piece:
        return owned(name, self)

    def plus(self, piece: Piece) -> Self:
        """The collection with one more piece, measured in centimetres."""
        return type(self)((*self, piece))

    def without(self, name: str) -> Self:
        """The collection with one piece fewer."""
        gone = self[name].name
        return replace(self, pieces=tuple(piece for piece in self.pieces if piece.name != gone))

    def sizes(self, scale: Scale | str = "maximus", *, rules: HouseRules | None = None) -> "pd.DataFrame":
        """A row for each piece: its two squares in BW, and what it can serve as."""
        import pandas as pd

        scale, rules = scale_of(scale), rules_or(rules, USUAL)
        sized = [(piece, Sizing(piece.shape, scale, rules)) for piece in self]
        rows = [
            (piece.name, piece.kind, s.covers.side / scale.bw, s.fits.side / scale.bw, s.compulsory, s.optional)
            for piece, s in sized
        ]
        columns = ["piece", "terrain", "covers", "fits", "compulsory", "optional"]
        return pd.DataFrame(rows, columns=columns).set_index("piece").round(2)

    def supplies(self, scale: Scale | str = "maximus", *, rules: HouseRules | None = None) -> "pd.DataFrame":
        """A row for each territory and density.

        It is `playable` if every compulsory piece can be found, an Open Area needing no model. `missing` is what
        it would take to make every pick, optional ones too, with real terrain.
        """
        import pandas as pd

        rows = []
        for territory in Territory:
            for density in Density:
                short = self.shortfall(territory, density, scale_of(scale), rules_or(rules, USUAL))
                rows.append((territory.value, density.value, not short[Going.DIFFICULT], in_short(short)))
        columns = ["territory", "density", "playable", "missing"]
        return pd.DataFrame(rows, columns=columns).set_index(columns[:2])

    def shortfall(self, territory: Territory, density: Density, scale: Scale, rules: HouseRules) -> Counter[str]:
        """How many picks no piece can meet: compulsory ones by their going, and optional ones."""
        quota = rules.quota(density)
        short = Counter({Going.DIFFICULT: quota.difficult, Going.ROUGH: quota.rough, "optional": 2 * quota.optional})
        sized = [(p, Sizing(p.shape, scale, rules)) for p in self if found_in(Terrain(p.kind), territory, rules)]
        used: set[Terrain] = set()
        # Those that can only be compulsory go first, which keeps the most pieces for optional picks.
        for piece, size in sorted(sized, key=lambda pair: (not pair[1].compulsory, pair[1].optional)):
            kind, slope = Terrain(piece.kind), slope_of(piece)
            if kind in used or (slope and not found_in(slope, territory, rules)):
                continue
            slot = slot_for(kind, slope, rules)
            if use := slot if slot and short[slot] and size.compulsory else size.optional and "optional":
                short[use] -= 1
                used |= {kind} if defenders_one(kind, territory, rules) else set()
        return +short

    def __repr__(self) -> str:
        return f"<Collection: {listed(piece.name for piece in self.pieces) or 'empty'}>"


def in_short(short: Counter[str]) -> str:
    return ", ".join(f"{n} {use}" + (f" {COMPULSORY.name}" if use != OPTIONAL.name else "") for use, n in short.items())
