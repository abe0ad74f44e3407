"""The pieces found in a file, each with its place there, so that a later refusal can point to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from shapely import Geometry

from kit.files.problems import Problems
from kit.play.checked import LONGEST_NAME
from kit.play.names import choose, counted, fold
from kit.play.objections import BadFile
from kit.table.table import Part, Piece, Side
from kit.table.units import Unit

NO_KIND = "terrain"


class Entry(NamedTuple):
    """A row or a feature: so many of a piece, or a part of the piece that is its `owner`.

    A part with no shape covers its piece. An entry with no kind is at fault already, and only keeps its name.
    """

    number: int
    place: str
    name: str | None
    kind: str | None
    shape: Geometry | None
    owner: str | None = None
    copies: int = 1
    side: str | None = None  # as typed, and read only for a deployment area


@dataclass
class TerrainFile:
    """`units` are those of its lengths and `size` is its table's, where it says; a `real_map` isn't of a table."""

    problems: Problems
    units: set[str | None] = field(default_factory=set)  # None for bare numbers
    size: tuple[float, float] | None = None
    real_map: bool = False
    kindless: int = 0  # features that were given a kind, having none
    pieces: list[Piece] = field(default_factory=list)
    _origins: list[tuple[Entry, Piece]] = field(default_factory=list)  # once for all of an entry's copies

    @property
    def unit(self) -> Unit | None:
        """The unit of table that it is meant for, if every length says so."""
        if self.units <= {"in", "ft"}:
            return Unit.INCH
        return Unit.CM if self.units <= {"mm", "cm", "m"} else None

    def gather(self, entries: Sequence[Entry], renaming: bool) -> None:
        """Make the pieces, or raise every fault. Namesakes are a fault, unless they are numbered by `renaming`."""
        whole = [entry for entry in entries if entry.owner is None]
        parts = self._parts(entries, [entry.name for entry in whole if entry.name])
        names, first = _Names(whole), dict[str, Entry]()
        for entry in whole:
            twin = first.setdefault(fold(entry.name), entry) if entry.name else entry
            if twin is not entry and not renaming:
                message = f"{entry.name!r} is already the name in {twin.place}. Rename one of them."
                self.problems.fault(entry.number, f"{entry.place}, column name", message)
            if entry.kind is None:
                continue
            with self.problems.checking(entry.number, entry.place):
                own = tuple(
                    Part(p.kind or "", p.shape or entry.shape) for p in parts[fold(entry.name or "")] if entry.name
                )
                piece = Piece(entry.name or entry.kind.capitalize(), entry.kind, entry.shape, parts=own)
                if entry.side and piece.side:
                    piece = replace(piece, side=Side(re.sub("(?i)['’]?s?\\.?$", "", entry.side)))
                for copy in range(entry.copies):
                    keeps = entry.name and twin is entry and not copy
                    self.pieces.append(piece if keeps else replace(piece, name=names.fresh(piece.name)))
                self._origins += [(entry, self.pieces[-1])] if entry.copies else []
        self.problems.raise_faults()

    def note_kindless(self, count: int, kind: str, what: str, lack: str) -> None:
        """So many features or outlines have no kind of their own, and are given this one."""
        self.kindless = count
        if count and kind == NO_KIND:
            some = counted(count, f"{what} has", f"{what}s have")
            self.problems.notes.append(f"{some} no {lack}, so the kind is just {NO_KIND!r}.")

    def check_each(self, check: Callable[[Piece], object]) -> None:
        """Raise `BadFile` with the place of every piece that `check` refuses."""
        problems = Problems(self.problems.name)
        for entry, piece in self._origins:
            with problems.checking(entry.number, entry.place):
                check(piece)
        problems.raise_faults()

    def places_of(self, wanted: Callable[[Piece], bool]) -> list[str]:
        return [entry.place for entry, piece in self._origins if wanted(piece)]

    def remarks(self, unit: Unit) -> str:
        """What a desk says of a file that it has taken."""
        bare = f"Bare numbers are read as {unit.plural}. " if None in self.units else ""
        return (bare + self.problems.remarks).strip()

    def require_at_most(self, most: int, found: int) -> None:
        if found > most:
            raise BadFile(f"{self.problems.name}: it has {found:,} pieces, and the limit is {most:,}. Leave some out.")

    def _parts(self, entries: Sequence[Entry], names: list[str]) -> dict[str, list[Entry]]:
        parts, namesakes = defaultdict(list), Counter(map(fold, names))
        for entry in entries:
            if entry.owner is not None and entry.kind:
                place = f"{entry.place}, part of {entry.owner!r}"
                if namesakes[fold(entry.owner)] > 1:
                    self.problems.fault(entry.number, place, "More than one piece has that name. Rename the others.")
                with self.problems.checking(entry.number, place):
                    owner = entry.owner if fold(entry.owner) in namesakes else choose(entry.owner, names, "piece")
                    parts[fold(owner)].append(entry)
        return parts


class _Names:
    """As `unused`, but at the same small cost for the two-thousandth name as for the first."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._taken = {fold(entry.name) for entry in entries if entry.name}
        self._last: Counter[str] = Counter()

    def fresh(self, stem: str) -> str:
        name = stem
        while fold(name) in self._taken:
            self._last[stem] += 1
            name = f"{stem[: LONGEST_NAME - 6]} {self._last[stem] + 1}"
        self._taken.add(fold(name))
        return name
